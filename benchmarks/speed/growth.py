"""How time and memory grow with ten times the abstracts, beside a tf-idf LinearSVC.

The texts are made by resampling Ohsumed: each keeps one abstract's title and labels, and draws its
sentences from abstracts that share a class with it. The vocabulary therefore stops growing. The
part words-and-dor has the default search for C. The others have one C, to show their own stages.
The jobs that fit models are also summed on their own, from their logs. A run on a few abstracts
comes first, so that neither size pays for compiling.
"""

from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.shared import corpora, harness, peers, resampled
from conceptbag.io.jobs import logged_cost

PEER, FEW = "scikit-learn", 500
TO_COMPILE = {
    "evaluation": {"split": "holdout"},
    "learners": [{"kind": "svm-linear", "solver": "liblinear"}],  # as for many documents
}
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


def run(study: dict[str, Any], table: pd.DataFrame, folder: Path) -> tuple[float, float]:
    """The seconds of the whole study, and those of its jobs that fit models, summed."""
    folder.mkdir()
    table.to_csv(folder / "texts.csv", index=False)
    columns = {"title": "title", "text": "text", "labels": "labels", "label_separator": ";"}
    corpus = {"path": "texts.csv"} | columns
    config = {"corpora": {"c": corpus}, "studies": {"s": {"corpus": "c"} | study}}
    seconds = harness.run_workflow(config, folder, "s/summary.csv")
    logs = folder.glob("results/s/logs/fold-*/models/*/*.log")
    return seconds, sum(logged_cost(log)["seconds"] for log in logs)


def main() -> None:
    parser, parts = harness.parser(__doc__), [PEER, *PARTS]
    parser.add_argument("--small", type=int, default=20_000, help="the smaller number of abstracts")
    parser.add_argument("--parts", nargs="*", choices=parts, default=parts)
    arguments = parser.parse_args()
    folder, sizes = arguments.folder.resolve(), (arguments.small, 10 * arguments.small)
    folder.mkdir(parents=True)  # an old folder would hold finished work
    table = resampled.abstracts(corpora.read(resampled.CORPUS, arguments.corpora_dir), sizes[1])

    def row(work: str, small: float, large: float) -> dict[str, Any]:
        times = {f"seconds_{sizes[0]}": small, f"seconds_{sizes[1]}": large}
        return {"work": work} | times | {"ratio": large / small}

    for part in arguments.parts:
        if part == PEER:
            harness.show([row(part, *(peers.svm_seconds(table[:size]) for size in sizes))])
            continue
        run(PARTS[part] | TO_COMPILE, table[:FEW], folder / f"{part}-compiling")
        small, large = (run(PARTS[part], table[:n], folder / f"{part}-{n}") for n in sizes)
        peak = harness.peak_megabytes(folder / f"{part}-{sizes[1]}")
        whole = row(part, small[0], large[0]) | {"peak_mb": peak}
        harness.show([whole, row("its jobs that fit models", small[1], large[1])])


if __name__ == "__main__":
    main()
