"""What the default search for C adds to a run: words on all 18,846 posts of 20NG bydate.

Both runs go from the archive to summary.csv, in 3 folds, whose training parts are past the Gram
limit. The first run only lets numba compile.
"""

import pandas as pd

from benchmarks.shared import harness

CORPUS = "20ng-bydate"
ONE_C = {"kind": "svm-linear", "C": [1]}
RUNS = {"compiling": "svm-linear", "one C": ONE_C, "default search": "svm-linear"}


def main() -> None:
    arguments = harness.parser(__doc__).parse_args()
    arguments.folder.mkdir(parents=True)  # an old folder would hold finished work
    config, rows = harness.shipped_config("benchmarks.yaml", arguments.corpora_dir), []
    for name, learner in RUNS.items():
        study = {"corpus": CORPUS, "representations": "bow", "learners": [learner]}
        config["studies"] = {"s": study | {"preprocessing": {"min_documents": 3}}}
        seconds = harness.run_workflow(config, arguments.folder / name, "s/summary.csv")
        best = pd.read_csv(arguments.folder / name / "results/s/summary.csv")["micro_f1"].max()
        rows.append({"run": name, "seconds": seconds, "micro_f1": best})
    harness.show([row | {"ratio": row["seconds"] / rows[1]["seconds"]} for row in rows[1:]])


if __name__ == "__main__":
    main()
