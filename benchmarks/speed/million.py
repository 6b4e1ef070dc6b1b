"""Words, a mapped DOR and the automatic model on a million short texts, with the default search.

Each text joins the halves of two Ohsumed sentences from abstracts of one class, which is its label.
The run goes from the CSV file to summary.csv, with a fifth of the texts held out. The peer is one
fit of a tf-idf LinearSVC on all texts.
"""

import resource
import time
from pathlib import Path

import pandas as pd

from benchmarks.shared import corpora, harness, peers, resampled
from conceptbag.io.jobs import logged_cost
from conceptbag.models.fitting.auto import fit_auto

FEW, TESTED = 1000, 50_000


def whole_study(table: pd.DataFrame, folder: Path) -> dict[str, float]:
    folder.mkdir(parents=True)  # an old folder would hold finished work
    table.to_csv(folder / "texts.csv", index=False)
    study = {
        "corpus": "texts",
        "preprocessing": {"min_documents": 3},
        "evaluation": {"split": "holdout"},
        "representations": [{"kind": "bow"}, {"kind": "boc", "reduce": "random", "k": 150}],
        "thresholds": "top",
        "auto": True,
    }
    corpus = {"path": "texts.csv", "text": "text", "labels": "labels"}
    config = {"corpora": {"texts": corpus}, "studies": {"s": study}}
    seconds = harness.run_workflow(config, folder, "s/summary.csv")
    logs = sorted((folder / "results").glob("*/logs/**/*.log"))
    harness.show([{"job": log.relative_to(folder)} | logged_cost(log) for log in logs])
    auto = logged_cost(folder / "results/s/logs/fold-0/models/auto/auto.log")["seconds"]
    return {"study": seconds, "peak_mb": harness.peak_megabytes(folder), "auto": auto}


def only_auto(table: pd.DataFrame) -> dict[str, float]:
    """The call that the study's job makes. A small fit comes first, to compile its loops."""
    texts, labels = table["text"].tolist(), pd.get_dummies(table["labels"])
    matrix, classes = labels.to_numpy(), list(labels.columns)
    for count in (FEW, len(table) * 4 // 5):
        started = time.perf_counter()
        model = fit_auto(
            texts[:count], matrix[:count], classes, language="english", threads=harness.CORES
        )
    seconds, tested = time.perf_counter() - started, slice(count, count + TESTED)
    given = model.score_and_recognise(texts[tested], None)[0].argmax(axis=1)
    return {
        "accuracy": (given == matrix[tested].argmax(axis=1)).mean(),
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 // 10**6,
        "auto": seconds,
    }


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--texts", type=int, default=1_000_000)
    parser.add_argument("--only-auto", action="store_true", help="fit it alone, with no study")
    arguments = parser.parse_args()
    ohsumed = corpora.read(resampled.CORPUS, arguments.corpora_dir)
    table = resampled.short_texts(ohsumed, arguments.texts)
    folder = arguments.folder.resolve()
    ours = only_auto(table) if arguments.only_auto else whole_study(table, folder)
    peer = peers.svm_seconds(table)
    harness.show([ours | {"peer": peer, "auto_in_fits_of_the_peer": ours["auto"] / peer}])


if __name__ == "__main__":
    main()
