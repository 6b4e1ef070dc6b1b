"""How time and memory grow with ten times the abstracts, beside a tf-idf LinearSVC.

The texts are made by resampling Ohsumed: each keeps one abstract's title and labels, and draws its
sentences from abstracts that share a class with it. The vocabulary therefore stops growing. The
first part has the default search for C. The others have one C, to show their own stages.
"""

from typing import Any

from benchmarks.shared import corpora, harness, peers, resampled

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


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--small", type=int, default=20_000, help="the smaller number of abstracts")
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    folder, sizes = arguments.folder.resolve(), (arguments.small, 10 * arguments.small)
    folder.mkdir(parents=True)  # an old folder would hold finished work
    table = resampled.abstracts(corpora.read(resampled.CORPUS, arguments.corpora_dir), sizes[1])

    def show(part: str, seconds: list[float], **more: float) -> None:
        times = {f"seconds_{size}": taken for size, taken in zip(sizes, seconds, strict=True)}
        harness.show([{"part": part} | times | {"ratio": seconds[1] / seconds[0]} | more])

    show("scikit-learn", [peers.svm_seconds(table[:size]) for size in sizes])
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
