"""The thesis's DOR sweep in the workflow, against GridSearchCV on the same grids and folds.

The work is 3,000 posts, 10 random mappings, 4 learners and 3 folds. The workflow does all of it,
from the archive on. scikit-learn is given the finished features, and does a sample of the 30
(mapping, fold) cells in full, one on each core; its time is scaled up from those.
"""

import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import AdaBoostClassifier
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.parallel import Parallel, delayed

from benchmarks.shared import harness
from conceptbag.io.layout import fill
from conceptbag.learn.tuning.grids import Point, SvmGrid
from conceptbag.represent.representation import Representation
from conceptbag.represent.steps import Fitted, Step
from conceptbag.settings.config import parse_config
from conceptbag.settings.learner import Learner
from conceptbag.splitting.parts import TestPart, TrainingPart

STUDY = "thesis-20ng"
LEARNERS = ("svm-linear", "svm-rbf", "adaboost", "stump")


def plain_model(kind: Any, rows: Any, positive: Any, inner: PredefinedSplit) -> Any:
    stump = DecisionTreeClassifier(max_depth=1, criterion="entropy", random_state=0)
    if not kind.startswith("svm"):
        return (stump if kind == "stump" else AdaBoostClassifier(stump, n_estimators=10)).fit(
            rows, positive
        )
    svm, grid = SVC(kernel=kind.removeprefix("svm-")), SvmGrid(Learner(kind))

    def search(points: list[Point]) -> tuple[float, Point]:
        settings = [{"C": [point.C], "gamma": [point.gamma or 1]} for point in points]
        found = GridSearchCV(svm, settings, scoring="f1", cv=inner, refit=False).fit(rows, positive)
        return found.best_score_, points[found.best_index_]

    coarse = search(grid.coarse())
    best = max(coarse, search(grid.fine(coarse[1])), key=lambda found: found[0])[1]
    return svm.set_params(C=best.C, gamma=best.gamma or 1).fit(rows, positive)


def plain_cell(
    results: Path, representation: Representation, fold: int, kind: str
) -> dict[str, Any]:
    folder = results / f"fold-{fold}"
    part, tested = TrainingPart.load(folder / "training.npz"), TestPart.load(folder / "test.npz")
    needs = (representation, *representation.transform_needs)
    paths = (
        fill(need.artifact, study=STUDY, fold=fold) for need in needs if isinstance(need, Step)
    )
    files = {
        need.key: [str(results.parents[1] / path)] for need, path in zip(needs, paths, strict=True)
    }
    fitted = Fitted(files=files)
    training, test = (
        fitted[representation].matrix,
        representation.transform(tested.documents, fitted),
    )
    started, inner = time.perf_counter(), PredefinedSplit(part.inner_fold)
    decisions = [plain_model(kind, training, y, inner).predict(test) for y in part.labels.T]
    return {
        "representation": representation.name,
        "fold": fold,
        "learner": kind,
        "plain_seconds": time.perf_counter() - started,
        "plain_micro_f1": f1_score(tested.labels, np.transpose(decisions), average="micro"),
    }


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--cells", type=int, default=5, help="of 30, for scikit-learn")
    arguments = parser.parse_args()
    config = harness.shipped_config("thesis.yaml", arguments.corpora_dir)
    study = config["studies"][STUDY]
    sweep = study["representations"][1] | {"context": "dor", "prebuild": False, "reduce": "random"}
    del sweep["xi"]
    config["studies"] = {STUDY: study | {"representations": [sweep]}}
    arguments.folder.mkdir(parents=True)  # an old folder would hold finished work
    ours = harness.run_workflow(config, arguments.folder, f"{STUDY}/summary.csv")

    results = arguments.folder / "results" / STUDY
    cells = [
        (r, fold) for r in parse_config(config).studies[STUDY].representations for fold in range(3)
    ]
    sample = [
        cells[int((i + 0.5) * len(cells) / arguments.cells + i % 3 - 1) % len(cells)]
        for i in range(arguments.cells)
    ]
    jobs = (delayed(plain_cell)(results, *cell, kind) for kind in LEARNERS for cell in sample)
    plain = pd.DataFrame(Parallel(harness.CORES)(jobs))
    both = plain.merge(pd.read_csv(results / "fold_scores.csv").query("threshold == 'zero'"))
    theirs = plain["plain_seconds"].sum() * len(cells) / len(sample) / harness.CORES

    print(f"scikit-learn ran {len(sample)} of {len(cells)}: {[(r.name, at) for r, at in sample]}")
    by_learner = both.groupby("learner")[["plain_seconds", "plain_micro_f1", "micro_f1"]].mean()
    harness.show(by_learner.reset_index().to_dict("records"))
    harness.show(
        [
            {
                "workflow_s": ours,
                "scikit_learn_s": theirs,
                "times_faster": theirs / ours,
                "peak_mb": harness.peak_megabytes(arguments.folder),
            }
        ]
    )


if __name__ == "__main__":
    main()
