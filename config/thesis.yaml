# The study of Täckström (2005), chapter 6: 85 representations, 4 learners and 3 folds.
# For one corpus alone, name its report: results/thesis-20ng/report.html
corpora:
  newsgroups-3000:
    archive: 20news-19997.tar.gz
    sample: {per_class: 150, unlabelled_per_class: 150, seed: 0}

  # NCBI asks for your e-mail address: set NCBI_EMAIL, and NCBI_API_KEY if you have a key.
  cardiomyopathies:
    format: pubmed
    query: >-
      "cardiomyopathies"[MeSH Major Topic] AND hasabstract[text] AND English[Lang] AND
      medline[sb] AND "humans"[MeSH Terms] AND ("2000/01/01"[PDAT] : "2004/12/31"[PDAT])
    headings: &cardiomyopathies
      - Cardiomyopathies
      - Cardiomyopathy, Alcoholic
      - Cardiomyopathy, Dilated
      - Cardiomyopathy, Hypertrophic
      - Cardiomyopathy, Hypertrophic, Familial
      - Cardiomyopathy, Restrictive
      - Chagas Cardiomyopathy
      - Endocardial Fibroelastosis
      - Endomyocardial Fibrosis
      - Kearns-Sayre Syndrome
      - Myocardial Reperfusion Injury
      - Myocarditis
  cardiomyopathies-earlier:
    format: pubmed
    query: >-
      "cardiomyopathies"[MeSH Major Topic] AND hasabstract[text] AND English[Lang] AND
      medline[sb] AND "humans"[MeSH Terms] AND ("1995/01/01"[PDAT] : "1999/12/31"[PDAT])
    headings: *cardiomyopathies
    others: unlabelled

studies:
  thesis-20ng:
    corpus: newsgroups-3000
    # The thesis's protocol.
    preprocessing: &preprocessing {language: english, mask: false, min_words: 5, min_documents: 3}
    evaluation: &evaluation {keep_related: false}
    representations: &representations
      - {kind: bow}
      - kind: boc
        context: [dor, tcor-doc, tcor-sw]
        unit_concepts: false
        prebuild: [false, true]
        reduce: [random, gain-ratio]
        k: [30, 60, 90, 120, 150]
        e: [k/10, k/3]
        xi: [0.01, 0.05, 0.1, 0.15]
    learners: &learners
      - {kind: [svm-linear, svm-rbf], tuning: per-class}
      - adaboost
      - stump

  thesis-cardiomyopathies:
    corpus: cardiomyopathies
    prebuild_from: cardiomyopathies-earlier
    preprocessing: *preprocessing
    evaluation: *evaluation
    representations: *representations
    learners: *learners
