"""Words, a mapped DOR and the automatic model on a million short texts, with the default search.

Each text joins the halves of two Ohsumed sentences from abstracts of one class, which is its label.
The run goes from the CSV file to summary.csv, with a fifth of the texts held out. The peer is one
fit of a tf-idf LinearSVC.
"""

from benchmarks.shared import corpora, harness, peers, resampled
from conceptbag.io.jobs import logged_cost


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--texts", type=int, default=1_000_000)
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    folder.mkdir(parents=True)  # an old folder would hold finished work
    ohsumed = corpora.read(resampled.CORPUS, arguments.corpora_dir)
    table = resampled.short_texts(ohsumed, arguments.texts)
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
    ours = harness.run_workflow(config, folder, "s/summary.csv")
    logs = sorted((folder / "results").glob("*/logs/**/*.log"))
    harness.show([{"job": log.relative_to(folder)} | logged_cost(log) for log in logs])
    theirs, peak = peers.svm_seconds(table), harness.peak_megabytes(folder)
    harness.show([{"seconds": ours, "peak_mb": peak, "peer": theirs, "ratio": ours / theirs}])


if __name__ == "__main__":
    main()
