# What Täckström (2005) left open, on the 3,000 posts of thesis.yaml. See docs/results.md.
corpora:
  newsgroups-3000:
    archive: 20news-19997.tar.gz
    sample: {per_class: 150, unlabelled_per_class: 150, seed: 0}

studies:
  # Does e matter, beyond the variation between random matrices?
  density:
    corpus: newsgroups-3000
    # The thesis's protocol.
    preprocessing: &preprocessing {language: english, mask: false, min_words: 5, min_documents: 3}
    evaluation: &evaluation {keep_related: false}
    learners: &learners [{kind: svm-linear, tuning: per-class}]
    representations:
      - {kind: boc, unit_concepts: false, reduce: random, k: [30, 150], e: [k/10, k/3], seed: [0, 1, 2, 3, 4]}

  # Do concepts gain over words when nothing is lost to a reduction?
  unreduced:
    corpus: newsgroups-3000
    preprocessing: *preprocessing
    evaluation: *evaluation
    learners: *learners
    representations:
      - {kind: bow}
      - {kind: boc, context: [dor, tcor-doc, tcor-sw], unit_concepts: [false, true]}

  # Would the thesis's figures differ if its concept vectors had seen the test texts?
  whole-corpus:
    corpus: newsgroups-3000
    preprocessing: *preprocessing
    evaluation: *evaluation
    learners: *learners
    fit_on: corpus
    representations:
      - {kind: bow}
      - {kind: boc, context: [dor, tcor-doc], unit_concepts: false, reduce: gain-ratio, xi: 0.1}
