# The automatic model on four public corpora, each with its usual split into training and test.
corpora:
  ohsumed-single: {archive: ohsumed-first-20000-docs.tar.gz, single_label: true}
  ohsumed-multi: {archive: ohsumed-first-20000-docs.tar.gz}
  reuters-90: {archive: reuters21578.tar.gz, subset: ninety}
  20ng-bydate: {archive: 20news-bydate.tar.gz}

studies:
  ohsumed-single: &benchmark
    corpus: ohsumed-single
    evaluation: {split: given}
    representations: []
    auto: true
  ohsumed-multi: {<<: *benchmark, corpus: ohsumed-multi}
  reuters-90: {<<: *benchmark, corpus: reuters-90}
  20ng-bydate: {<<: *benchmark, corpus: 20ng-bydate}
