"""Soft-margin SVMs (Täckström 2005, §4.3), with SVMlight's cost ratio J on the positives."""

from typing import Any

import numpy as np

from conceptbag.arrays.matrices import (
    Booleans,
    Floats,
    Matrix,
    dense,
    is_sparse,
    squared_lengths,
)
from conceptbag.errors import LimitError
from conceptbag.learn.class_model import (
    ClassModel,
    kernel_model,
    linear_model,
)
from conceptbag.learn.trainer import BestOf, Trainer
from conceptbag.learn.tuning.grids import Point, SvmGrid
from conceptbag.limits import MAX_GRAM_DOCUMENTS
from conceptbag.settings.learner import Learner

_WORTH_DENSE = 0.03  # above this share of non-zeros, a dense product is the faster one
# Held-out scores only choose among points, so they need not be as exact as the model's. This is
# their tolerance, as a share of their standard deviation.
_SEARCH_SLACK = 0.02
_DESCENT_SLACK = 0.01  # the same for coordinate descent, as the support vectors' mean violation


def trainer(rows: Matrix, learner: Learner, seed: int) -> Trainer:
    check_gram_size(learner, rows.shape[0])
    if learner.solver == "liblinear" or rows.shape[0] > MAX_GRAM_DOCUMENTS:
        return DescentSvm(rows, learner)
    return GramSvm(rows, learner)


def check_gram_size(learner: Learner, documents: int) -> None:
    if learner.needs_gram_matrix and documents > MAX_GRAM_DOCUMENTS:
        raise LimitError(
            f"{learner.name} would need {8 * documents**2 / 1e9:.1f} GB for the Gram matrices of "
            f"{documents:,} training documents, and the limit is {MAX_GRAM_DOCUMENTS:,} documents. "
            "Use svm-linear, which has no such limit, or give the corpus a sample."
        )


class _Svm:
    def __init__(self, rows: Matrix, learner: Learner) -> None:
        squares = squared_lengths(rows)
        # Rounded, so that unit rows get exactly the thesis's grid.
        self._mean_square = float(f"{squares[squares > 0].mean():.3g}") if squares.any() else 1.0
        grid = SvmGrid(learner, self._mean_square)
        self.coarse_grid, self.fine_grid, self.default_point = grid.coarse, grid.fine, grid.default


class GramSvm(_Svm):
    """One Gram matrix serves every class, inner fold and C, and gives the distances for every γ."""

    def __init__(self, rows: Matrix, learner: Learner) -> None:
        from conceptbag.learn.svm.gram import GramMatrices
        from conceptbag.learn.svm.smo import Smo

        super().__init__(rows, learner)
        self._learner = learner
        if is_sparse(rows) and rows.nnz > _WORTH_DENSE * np.prod(rows.shape):
            rows = dense(rows)
        self._rows = rows
        # Moving the origin changes neither a linear nor an RBF model. It keeps the differences
        # between nearly collinear rows within reach of float32.
        movable = not is_sparse(rows) and learner.kind != "svm-poly"
        self._origin = rows.mean(axis=0) if movable else np.zeros(rows.shape[1], np.float32)
        moved = (rows - self._origin if movable else rows).astype(np.float32, copy=False)
        self._grams = GramMatrices(moved, of_distances=learner.kind == "svm-rbf")
        self._smo = Smo(rows.shape[0])

    def _kernel(self, point: Point) -> dict[str, Any]:
        if self._learner.kind == "svm-poly":
            return {"gamma": 1 / self._mean_square, "degree": self._learner.degree}
        return {"gamma": point.gamma} if self._learner.kind == "svm-rbf" else {}

    def _solve(
        self,
        positive: Booleans,
        weights: Floats,
        point: Point,
        costs: list[float],
        slack: float = 0.0,
    ) -> tuple[Floats, float, Floats]:
        y, bounds = np.where(positive, 1.0, -1.0), weights * np.where(positive, point.J, 1.0)
        gram = self._grams.of(self._kernel(point))
        return self._smo.solve_path(gram, y, bounds, [float(cost) for cost in costs], slack)

    def scores(
        self, positive: Booleans, weights: Floats, path: list[Point], best_of: BestOf | None = None
    ) -> Floats:
        return self._solve(positive, weights, path[0], [p.C for p in path], _SEARCH_SLACK)[2]

    def fit(self, positive: Booleans, weights: Floats, point: Point) -> ClassModel:
        coef, bias, _ = self._solve(positive, weights, point, [point.C])
        support = np.flatnonzero(coef)
        if kernel := self._kernel(point):
            return kernel_model(kernel, support, coef[support], bias)
        normal = (self._rows[support].T @ coef[support]).astype(np.float32)
        return linear_model(normal, bias - normal.astype(float) @ self._origin)


class DescentSvm(_Svm):
    """For more documents than a Gram matrix can hold. As in LIBLINEAR, the bias is penalised."""

    def __init__(self, rows: Matrix, learner: Learner) -> None:
        from conceptbag.learn.svm.hinge_path import HingePath

        super().__init__(rows, learner)
        self._path = HingePath(rows)

    def scores(
        self, positive: Booleans, weights: Floats, path: list[Point], best_of: BestOf | None = None
    ) -> Floats:
        bounds = weights * np.where(positive, path[0].J, 1.0)
        costs = [point.C for point in path]
        return self._path.scores(positive, bounds, costs, _DESCENT_SLACK, best_of)

    def fit(self, positive: Booleans, weights: Floats, point: Point) -> ClassModel:
        bounds = weights * np.where(positive, point.J, 1.0)
        return linear_model(*self._path.fit(positive, bounds, point.C))
