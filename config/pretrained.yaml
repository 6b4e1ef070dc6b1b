# Words, the thesis's concepts and today's word vectors, on the 3,000 posts of thesis.yaml.
# This needs the extra "encoder", and downloads the model that it names (90 MB).
corpora:
  newsgroups-3000:
    archive: 20news-19997.tar.gz
    sample: {per_class: 150, unlabelled_per_class: 150, seed: 0}

studies:
  pretrained:
    corpus: newsgroups-3000
    # The thesis's protocol.
    preprocessing: {language: english, mask: false, min_words: 5, min_documents: 3}
    evaluation: {keep_related: false}
    learners: [{kind: svm-linear, tuning: per-class}]
    representations:
      - {kind: bow}
      - {kind: boc, context: [dor, pretrained], model: Xenova/all-MiniLM-L6-v2}
      - {kind: boc, context: dor, reduce: random, k: 384}  # as many dimensions as the model has
