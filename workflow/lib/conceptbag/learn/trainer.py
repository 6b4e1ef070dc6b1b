"""What the search asks of a learning algorithm, and where each one is found."""

import importlib
from collections.abc import Callable
from typing import Any, Protocol

from conceptbag.arrays.matrices import Booleans, Floats, Matrix
from conceptbag.learn.class_model import ClassModel
from conceptbag.learn.tuning.grids import Point
from conceptbag.settings.learner import Learner

# Imported by name, so that a job loads only its own learner and depends only on that source.
TRAINER_MODULES = {
    "svm-linear": "conceptbag.learn.svm.trainer",
    "svm-rbf": "conceptbag.learn.svm.trainer",
    "svm-poly": "conceptbag.learn.svm.trainer",
    "adaboost": "conceptbag.learn.boosting",
    "stump": "conceptbag.learn.boosting",
    "label-tree": "conceptbag.learn.tree.learner",
    "sklearn": "conceptbag.learn.own_learner",
}

# From every row's score at each point of a path, to the place of the best point.
BestOf = Callable[[Floats], int]


class Trainer(Protocol):
    """Holds what all classes, inner folds and parameters share for one matrix of training rows.

    `weights` says how often each row counts. A row of weight zero is not learned from.
    """

    def coarse_grid(self) -> list[Point]: ...

    def default_point(self) -> Point:
        """The point of the coarse grid that stays unless another is clearly better."""
        ...

    def fine_grid(self, best: Point) -> list[Point]: ...

    def scores(
        self, positive: Booleans, weights: Floats, path: list[Point], best_of: BestOf | None = None
    ) -> Floats:
        """Every row's score at each of some points, which differ only in a rising C.

        With `best_of`, the points past the best one may be solved only roughly.
        """
        ...

    def fit(self, positive: Booleans, weights: Floats, point: Point) -> ClassModel: ...


def learner_module(learner: Learner) -> Any:
    return importlib.import_module(TRAINER_MODULES[learner.kind])


def make_trainer(rows: Matrix, learner: Learner, seed: int) -> Trainer:
    return learner_module(learner).trainer(rows, learner, seed)
