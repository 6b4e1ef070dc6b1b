"""The automatic model on config/benchmarks.yaml, beside a tuned scikit-learn model.

The peer is a LinearSVC on tf-idf. Its n-grams, C, class weights and (with several labels a
document) threshold are chosen on a quarter of the training set, and it gives at least one label.
"""

import time
from typing import Any

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import ParameterGrid, train_test_split
from sklearn.utils.parallel import Parallel, delayed

from benchmarks.shared import corpora, harness, peers
from conceptbag.arrays.labels import classes_of
from conceptbag.io.jobs import logged_cost

GRID = ParameterGrid({"C": [0.3, 1, 3, 10], "class_weight": [None, "balanced"]})


def vectorised(ngrams: int, training: list[str], test: list[str]) -> tuple[Any, Any]:
    words = TfidfVectorizer(
        sublinear_tf=True, ngram_range=(1, ngrams), min_df=ngrams, stop_words="english"
    )
    return words.fit_transform(training), words.transform(test)


def tuned_peer(texts: list[str], labels: Any, test_texts: list[str]) -> Any:
    thresholds = peers.thresholds(labels.sum(axis=1).max())
    fitting, judging, fitting_labels, truth = train_test_split(texts, labels, random_state=0)
    trials = []
    for ngrams in (1, 2):
        rows, validation = vectorised(ngrams, fitting, judging)
        runs = Parallel(harness.CORES)(
            delayed(peers.svm_scores)(s, rows, fitting_labels, validation) for s in GRID
        )
        trials += [
            (f1_score(truth, peers.decisions(scores, cut), average="micro"), ngrams, cut, settings)
            for settings, scores in zip(GRID, runs, strict=True)
            for cut in thresholds
        ]
    _, ngrams, cut, settings = max(trials, key=lambda trial: trial[0])
    rows, test = vectorised(ngrams, texts, test_texts)
    return peers.decisions(peers.svm_scores(settings, rows, labels, test), cut)


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--encoder", help="a sentence model, as one more member")
    parser.add_argument("--studies", nargs="*", help="all by default")
    arguments = parser.parse_args()
    config, rows = harness.shipped_config("benchmarks.yaml", arguments.corpora_dir), []
    for name in arguments.studies or config["studies"]:
        if arguments.encoder:
            config["studies"][name]["auto"] = {"encoder": arguments.encoder}
            config["studies"][name]["representations"] = [
                {"kind": "encoder", "model": arguments.encoder}
            ]
        harness.run_workflow(config, arguments.folder, f"{name}/summary.csv")
        results = arguments.folder / "results" / name
        for ours in pd.read_csv(results / "summary.csv").query("threshold == 'tuned'").itertuples():
            cost = logged_cost(
                results / f"logs/fold-0/models/{ours.representation}/{ours.learner}.log"
            )
            rows.append(
                {
                    "study": name,
                    "model": ours.representation,
                    "micro_f1": ours.micro_f1,
                    "macro_f1": ours.macro_f1,
                    "accuracy": ours.accuracy,
                }
                | cost
            )
        training, test = corpora.split(name, arguments.corpora_dir)
        classes, started = classes_of(training.labels + test.labels), time.perf_counter()
        found = tuned_peer(training.texts, training.matrix(classes), test.texts)
        truth = test.matrix(classes)
        averages = {
            f"{a}_f1": f1_score(truth, found, average=a, zero_division=0)
            for a in ("micro", "macro")
        }
        rows.append(
            {"study": name, "model": "tuned scikit-learn", "seconds": time.perf_counter() - started}
            | averages
        )
    print("With one label a document, micro-F1 is the accuracy.")
    harness.show(rows)


if __name__ == "__main__":
    main()
