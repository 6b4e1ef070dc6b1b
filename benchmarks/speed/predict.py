"""`conceptbag predict` from CSV to CSV, start-up included, beside a scikit-learn pipeline.

Both are trained on Ohsumed's training abstracts, and label its test abstracts several times over.
They take turns, and the median of each one's runs counts.
"""

import time
from itertools import cycle, islice
from statistics import median

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.shared import corpora, harness
from conceptbag import AutoClassifier

CORPUS, ABSTRACTS, RUNS = "ohsumed-multi", 40_000, 5


def main() -> None:
    arguments = harness.parser(__doc__).parse_args()
    folder = arguments.folder
    folder.mkdir(parents=True, exist_ok=True)
    labelled, test = corpora.split(CORPUS, arguments.corpora_dir)
    training = labelled.texts, labelled.matrix()
    AutoClassifier().fit(*training).save(folder / "model")
    peer = make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2), min_df=2), OneVsRestClassifier(LinearSVC())
    ).fit(*training)
    texts = list(islice(cycle(test.texts), ABSTRACTS))
    pd.DataFrame({"text": texts}).to_csv(folder / "new.csv", index=False)

    flags = f"predict model new.csv --text text -o ours.csv --cores={harness.CORES}"
    command = [*harness.CONCEPTBAG, *flags.split()]

    def peer_seconds() -> float:
        started = time.perf_counter()
        labels = peer.predict(pd.read_csv(folder / "new.csv")["text"])
        pd.DataFrame(labels).to_csv(folder / "theirs.csv")
        return time.perf_counter() - started

    runs = [(harness.timed(command, folder), peer_seconds()) for _ in range(RUNS)]
    harness.show([{"ours_seconds": a, "scikit_learn_seconds": b} for a, b in runs])
    ours, theirs = map(median, zip(*runs, strict=True))
    harness.show(
        [
            {
                "abstracts": len(texts),
                "ours_a_second": len(texts) / ours,
                "scikit_learn_a_second": len(texts) / theirs,
                "ratio": theirs / ours,
            }
        ]
    )


if __name__ == "__main__":
    main()
