# German news: the test file of 10kGNAD (Timo Block, CC BY-NC-SA 4.0), 1,028 articles in 9 classes.
# Save test.csv from https://github.com/tblock/10kGNAD as 10kgnad-test.csv in the working folder.
corpora:
  gnad:
    path: 10kgnad-test.csv
    header: false
    quote: "'"
    labels: "1"
    text: "2"

studies:
  german-news:
    corpus: gnad
    preprocessing: {language: german}
    representations:
      - {kind: bow}
      - {kind: bow, char_ngrams: 3-5}
      - {kind: boc, context: [dor, tcor-sw], reduce: random, k: 150}
      - {kind: ib, k: 100, weighting: tf-idf}
    auto: true
