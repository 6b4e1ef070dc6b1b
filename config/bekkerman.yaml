# The experiments of Bekkerman, El-Yaniv, Tishby and Winter (2001): word clusters against words.
corpora:
  newsgroups:
    archive: 20news-19997.tar.gz
    drop_binary_lines: true
  reuters-top10:
    archive: reuters21578.tar.gz
    subset: top10

studies:
  bekkerman-20ng:
    corpus: newsgroups
    preprocessing: &preprocessing {language: none, mask: false, min_documents: 1}
    evaluation: &evaluation {folds: 4, validation: 0.25, keep_related: false}
    representations:
      - {kind: ib, k: [10, 30, 100, 300]}
      - {kind: bow, reduce: mutual-information, k: [3, 30, 300, 15000]}
    learners: &learners
      - kind: svm-linear
        C: &C [0.00003, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3]
        J: &J [0.5, 1, 3, 10, 30]
        tuning: per-class
    thresholds: [zero]
    # The slides tuned these on the test set. That goes to upper_bounds.csv alone.
    upper_bound: [bow_mi-k300, bow_mi-k15000]

  # The slides' uni-labelled setting, on the same folds: a post gets the class that scores highest.
  bekkerman-20ng-top:
    corpus: newsgroups
    preprocessing: *preprocessing
    evaluation: *evaluation
    representations:
      - {kind: ib, k: 300}
      - {kind: bow, reduce: mutual-information, k: [300, 15000]}
    learners: [{kind: svm-linear, C: *C, J: *J}]
    thresholds: [top]
    upper_bound: [bow_mi-k300, bow_mi-k15000]

  bekkerman-reuters:
    corpus: reuters-top10
    # On the training stories, clusters do five points better without the rarest words.
    preprocessing: {language: none, mask: false, min_documents: 5}
    evaluation: {split: given, validation: 0.25, keep_related: false}
    representations:
      - {kind: ib, k: [10, 30, 100, 300]}
      # This way to count finds most of the best words that the slides list for Reuters.
      - {kind: bow, reduce: mutual-information-of-occurrences, k: [3, 30, 300, 15000]}
      - {kind: bow, reduce: mutual-information, k: 300}
    learners: *learners
    thresholds: [zero]
    upper_bound: [ib-k300]
