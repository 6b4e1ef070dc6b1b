"""Any scikit-learn classifier as a learner: one for each class, against the rest."""

import pickle
import zlib
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.utils import get_tags
from threadpoolctl import threadpool_limits

from conceptbag.arrays.matrices import Booleans, Floats, Matrix, check_dense_size, dense, is_sparse
from conceptbag.errors import InputError
from conceptbag.learn.class_model import ClassModel, decide, foreign_model, linear_model
from conceptbag.learn.estimator_classes import (
    default_place,
    estimator_class,
    make_estimator,
    parameter_grid,
)
from conceptbag.learn.trainer import BestOf
from conceptbag.learn.tuning.grids import Point
from conceptbag.settings.learner import Learner

_MOST_LOG_ODDS = 1000  # stands for a probability of 0 or 1


@dataclass(frozen=True)
class _Interface:
    """How an estimator takes its rows and gives its scores."""

    name: str
    takes_sparse: bool = True
    splits_signs: bool = False

    def prepare(self, rows: Matrix) -> Matrix:
        """A learner of counts gets each feature's positive and negative part as two."""
        if is_sparse(rows) and not self.takes_sparse:
            advice = f"{self.name} takes no sparse features. Give it a reduction, such as lsi."
            check_dense_size(rows.shape[0], rows.shape[1], advice)
            rows = dense(rows)
        if self.splits_signs:
            parts = [abs(rows) + rows, abs(rows) - rows]
            rows = (hstack(parts, format="csr") if is_sparse(rows) else np.hstack(parts)) / 2
        if not is_sparse(rows):
            return rows
        arrays = (rows.data, rows.indices.astype(np.int32), rows.indptr.astype(np.int32))
        return csr_array(arrays, rows.shape)

    def score(self, fitted: Any, rows: Matrix) -> Floats:
        """The margin, or else the log odds, or else 1 for yes and -1 for no."""
        if not rows.shape[0]:
            return np.zeros(0)
        try:
            with np.errstate(divide="ignore"):
                if hasattr(fitted, "decision_function"):
                    scores = np.ravel(fitted.decision_function(rows))
                elif hasattr(fitted, "predict_log_proba"):
                    scores = np.diff(fitted.predict_log_proba(rows)).ravel()
                elif hasattr(fitted, "predict_proba"):
                    scores = np.diff(np.log(fitted.predict_proba(rows))).ravel()
                else:
                    scores = 2.0 * np.ravel(fitted.predict(rows)) - 1
        except Exception as error:
            raise InputError(f"{self.name} cannot score the documents: {error}") from None
        if scores.shape != rows.shape[:1] or np.isnan(scores).any():
            raise InputError(f"{self.name} does not give one number for each document.")
        return np.nan_to_num(scores, posinf=_MOST_LOG_ODDS, neginf=-_MOST_LOG_ODDS)

    def score_features(self, fitted: Any, rows: Matrix) -> Floats:
        return self.score(fitted, self.prepare(rows))


class EstimatorTrainer:
    """A point's C is its place in the grid, from 1."""

    def __init__(self, rows: Matrix, learner: Learner, seed: int) -> None:
        self._rows, self._grid = rows, parameter_grid(learner.params)
        self._make = partial(make_estimator, learner.estimator, seed=seed)
        first = self._make(self._grid[0])
        self._default = default_place(learner.params, learner.estimator)
        self._interface = _Interface(type(first).__name__)
        if hasattr(first, "__sklearn_tags__"):
            tags = get_tags(first).input_tags
            splits_signs = bool(tags.positive_only and rows.min() < 0)
            self._interface = _Interface(type(first).__name__, tags.sparse, splits_signs)
        self._prepared = self._interface.prepare(rows)

    def coarse_grid(self) -> list[Point]:
        return [Point(C=place) for place in range(1, len(self._grid) + 1)]

    def default_point(self) -> Point:
        return Point(C=1 + self._default)

    def fine_grid(self, best: Point) -> list[Point]:
        return []

    def scores(
        self, positive: Booleans, weights: Floats, path: list[Point], best_of: BestOf | None = None
    ) -> Floats:
        scores, unseen = np.zeros((len(path), len(positive))), np.flatnonzero(weights == 0)
        for own, point in zip(scores, path, strict=True):
            fitted = self._fit(positive, weights, point)
            own[unseen] = self._interface.score(fitted, self._prepared[unseen])
        return scores

    def fit(self, positive: Booleans, weights: Floats, point: Point) -> ClassModel:
        """In our own form if that gives the same scores, so that it can be saved."""
        fitted = self._fit(positive, weights, point)
        if not self._interface.splits_signs and (linear := _as_linear(fitted, self._rows.shape[1])):
            theirs = self._interface.score(fitted, self._prepared[:1000])
            if np.allclose(decide(linear, self._rows[:1000]), theirs, rtol=1e-3, atol=1e-3):
                return linear
        return foreign_model(self._interface.name, partial(self._interface.score_features, fitted))

    def _fit(self, positive: Booleans, weights: Floats, point: Point) -> Any:
        setting = self._grid[int(point.C) - 1]
        estimator = self._make(setting)
        chosen = np.repeat(np.arange(len(weights)), weights.astype(int))
        try:
            estimator.fit(self._prepared[chosen], positive[chosen].astype(int))
        except Exception as error:  # the code is the user's
            name = self._interface.name
            raise InputError(f"{name} with {setting} cannot be fitted: {error}") from None
        return estimator


def _as_linear(fitted: Any, features: int) -> ClassModel | None:
    """From the weights of a linear model or of naive Bayes, if it has any."""
    if hasattr(fitted, "feature_log_prob_"):
        weights = np.diff(fitted.feature_log_prob_, axis=0)
        bias = np.diff(fitted.predict_log_proba(np.zeros((1, features))))
    elif hasattr(fitted, "coef_") and hasattr(fitted, "intercept_"):
        weights, bias = dense(fitted.coef_), fitted.intercept_
    else:
        return None
    return linear_model(np.ravel(weights), np.ravel(bias)[0]) if weights.size == features else None


def trainer(rows: Matrix, learner: Learner, seed: int) -> EstimatorTrainer:
    threadpool_limits(1)  # the job has one core
    return EstimatorTrainer(rows, learner, seed)


def pickled(model: ClassModel) -> ClassModel:
    """Keep a foreign model among a study's files, until the job that scores the test part."""
    try:
        data = zlib.compress(pickle.dumps(model["score"]), 1)
    except Exception as error:  # the code is the user's
        raise InputError(
            f"{model['estimator']} cannot be pickled, as a scikit-learn classifier must: {error}"
        ) from None
    return model | {"score": np.frombuffer(data, np.uint8)}


def unpickled(model: ClassModel, learner: Learner) -> ClassModel:
    """Only for a learner that the config names, whose code the study runs anyway."""
    if model["form"] != "foreign":
        return model
    estimator_class(learner.estimator)  # finds its module
    return model | {"score": lambda rows: pickle.loads(zlib.decompress(model["score"]))(rows)}
