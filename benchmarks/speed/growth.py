"""How time and memory grow with ten times the abstracts, beside a tf-idf LinearSVC.

The texts are made by resampling Ohsumed: each keeps one abstract's title and labels, and draws its
sentences from abstracts that share a class with it. The vocabulary therefore stops growing. The
first part has the default search for C. The others have one C, to show their own stages.
"""

import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import LinearSVC

from benchmarks.shared import harness
from conceptbag.corpora.corpus import read_corpus

CORPUS = "ohsumed-multi"
RANDOM = {"kind": "boc", "reduce": "random", "k": 150}
SELECTED: dict[str, Any] = {"kind": "boc", "reduce": "gain-ratio"}
ONE_FIT: dict[str, Any] = {
    "evaluation": {"split": "holdout"},
    "learners": [{"kind": "svm-linear", "C": [1]}],
}
PARTS: dict[str, dict[str, Any]] = {
    "words-and-dor": {"representations": [{"kind": "bow"}, RANDOM]},
    "tcor-doc": {"representations": [RANDOM | {"context": "tcor-doc"}]} | ONE_FIT,
    "word-selection": {"representations": [SELECTED | {"kind": "bow", "xi": 0.05}]} | ONE_FIT,
    "concept-selection": {"representations": [SELECTED | {"context": "tcor-doc", "k": 50}]}
    | ONE_FIT,
    "auto": {"representations": [], "auto": True} | ONE_FIT,
}


def sentences_by_class(corpus_file: Path) -> dict[str, list[str]]:
    corpus = read_corpus(corpus_file)
    pools: dict[str, list[str]] = {}
    for names, text in zip(corpus.labels, corpus.texts, strict=True):
        for name in names or ():
            pools.setdefault(name, []).extend(text.split("\n"))
    return pools


def resampled(corpus_file: Path, count: int) -> pd.DataFrame:
    corpus, rng = read_corpus(corpus_file), np.random.default_rng(0)
    sentences = [text.split("\n") for text in corpus.texts]
    labels = [names or [] for names in corpus.labels]
    pools, rows = sentences_by_class(corpus_file), []
    for row in rng.integers(len(labels), size=count):
        sources = (pools[labels[row][i % len(labels[row])]] for i in range(len(sentences[row])))
        text = " ".join(pool[rng.integers(len(pool))] for pool in sources)
        rows.append({"title": corpus.titles[row], "text": text, "labels": ";".join(labels[row])})
    return pd.DataFrame(rows)


def peer_seconds(table: pd.DataFrame) -> float:
    labels, started = table["labels"].str.get_dummies(";"), time.perf_counter()
    rows = TfidfVectorizer(min_df=3, stop_words="english").fit_transform(
        table["title"] + " " + table["text"]
    )
    OneVsRestClassifier(LinearSVC(loss="hinge", tol=0.1), n_jobs=harness.CORES).fit(rows, labels)
    return time.perf_counter() - started


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--small", type=int, default=20_000, help="the smaller number of abstracts")
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    folder, sizes = arguments.folder.resolve(), (arguments.small, 10 * arguments.small)
    folder.mkdir(parents=True)  # an old folder would hold finished work
    harness.run_workflow(
        harness.shipped_config("benchmarks.yaml", arguments.corpora_dir),
        folder,
        f"corpora/{CORPUS}.parquet",
    )
    table = resampled(folder / f"results/corpora/{CORPUS}.parquet", sizes[1])

    def show(part: str, seconds: list[float], **more: float) -> None:
        times = {f"seconds_{size}": taken for size, taken in zip(sizes, seconds, strict=True)}
        harness.show([{"part": part} | times | {"ratio": seconds[1] / seconds[0]} | more])

    show("scikit-learn", [peer_seconds(table[:size]) for size in sizes])
    for size in sizes:
        table[:size].to_csv(folder / f"{size}.csv", index=False)
    for part in arguments.parts:
        seconds = []
        for size in sizes:
            corpus = {
                "path": str(folder / f"{size}.csv"),
                "title": "title",
                "text": "text",
                "labels": "labels",
                "label_separator": ";",
            }
            config = {
                "corpora": {"c": corpus},
                "studies": {"s": {"corpus": "c"} | PARTS[part]},
            }
            seconds.append(harness.run_workflow(config, folder / f"{part}-{size}", "s/summary.csv"))
        show(part, seconds, peak_mb=harness.peak_megabytes(folder / f"{part}-{sizes[1]}"))


if __name__ == "__main__":
    main()
