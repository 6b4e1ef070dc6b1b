# The example: MEDLINE abstracts whose major topics include one of 48 neoplasm headings.
# The records are the U.S. National Library of Medicine's, and come with the extra "example".
# docs/reference/config.md explains every key.
corpora:
  neoplasms:
    format: medline
    package: pubmed-parser
    path: data/pubmed20n0014.xml.gz
    languages: [eng]
    major_only: true
    headings:
      - "Adenocarcinoma"
      - "Adenoma"
      - "Bone Neoplasms"
      - "Brain Neoplasms"
      - "Breast Neoplasms"
      - "Carcinoma"
      - "Carcinoma, Squamous Cell"
      - "Carcinoma, Transitional Cell"
      - "Cell Transformation, Neoplastic"
      - "Colonic Neoplasms"
      - "Cysts"
      - "Eye Neoplasms"
      - "Fibroma"
      - "Head and Neck Neoplasms"
      - "Hemangioma"
      - "Hodgkin Disease"
      - "Kidney Neoplasms"
      - "Leukemia"
      - "Leukemia, Experimental"
      - "Leukemia, Lymphoid"
      - "Leukemia, Myeloid, Acute"
      - "Liver Neoplasms"
      - "Liver Neoplasms, Experimental"
      - "Lung Neoplasms"
      - "Lymphoma"
      - "Mammary Neoplasms, Experimental"
      - "Mast-Cell Sarcoma"
      - "Melanoma"
      - "Mouth Neoplasms"
      - "Multiple Myeloma"
      - "Neoplasms"
      - "Neoplasms, Experimental"
      - "Neoplasms, Multiple Primary"
      - "Neurofibromatosis 1"
      - "Orbital Neoplasms"
      - "Ovarian Neoplasms"
      - "Pancreatic Neoplasms"
      - "Pituitary Neoplasms"
      - "Prostatic Neoplasms"
      - "Rectal Neoplasms"
      - "Sarcoma, Experimental"
      - "Skin Neoplasms"
      - "Stomach Neoplasms"
      - "Thyroid Neoplasms"
      - "Urinary Bladder Neoplasms"
      - "Uterine Cervical Neoplasms"
      - "Uterine Neoplasms"
      - "Waldenstrom Macroglobulinemia"

studies:
  example:
    corpus: neoplasms
    preprocessing: {min_documents: 3}  # as in the thesis; by default each fold chooses
    representations:
      - {kind: bow}
      - {kind: boc, context: dor}
      - {kind: boc, context: [dor, tcor-doc, tcor-sw], reduce: random, k: 150, e: k/10}
      - {kind: boc, context: [dor, tcor-doc, tcor-sw], reduce: gain-ratio, xi: 0.05}
    learners: [svm-linear, adaboost]
    thresholds: [zero, tuned, tuned-or-top]
    auto: true
    learning_curve: true
