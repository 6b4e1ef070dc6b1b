"""Score settings on held-out parts of the training rows, and choose each class's own."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from conceptbag.arrays.matrices import Booleans, Floats, Integers
from conceptbag.io.progress import progress
from conceptbag.learn.class_model import ClassModel, constant_model
from conceptbag.learn.measures import Confusion, best_cut
from conceptbag.learn.sampling import row_weights
from conceptbag.learn.trainer import Trainer
from conceptbag.learn.tuning.grids import Point
from conceptbag.settings.learner import Learner
from conceptbag.splitting.by_time import used_and_held_out
from conceptbag.splitting.stratified import NEVER_HELD_OUT

Trace = list[tuple[int, Point, float]]  # each stage and point, with the F-measure at zero


@dataclass
class Choice:
    """One class's point, its held-out scores there, and all that it has tried."""

    point: Point = Point()
    scores: Floats = field(default_factory=lambda: np.zeros(0, np.float32))
    trace: Trace = field(default_factory=list)
    merit: tuple[float, float] = (-1.0, -1.0)


@dataclass(frozen=True)
class Search:
    """Tries a learner's settings on the inner folds of one matrix of training rows."""

    trainer: Trainer
    learner: Learner
    labels: Booleans
    fold_of: Integers
    beta: float
    seed: int
    inner_trainers: Sequence[Trainer] = ()  # for each inner fold, if it has features of its own
    dates: Integers | None = None  # if the inner folds are by time

    def choose(self, classes: list[int]) -> dict[int, Choice]:
        """For each class, the point with its best F-measure at zero (Täckström 2005, §6.4)."""
        choices = {label: Choice() for label in classes}
        self._try(0, {label: self.trainer.coarse_grid() for label in classes}, choices)
        self._try(1, {c: self.trainer.fine_grid(choices[c].point) for c in classes}, choices)
        return choices

    def with_first_folds(self, enough: int) -> Self:
        """The search on only as many inner folds as it takes to hold out `enough` documents."""
        sizes = np.bincount(self.fold_of[self.fold_of != NEVER_HELD_OUT])
        last = np.searchsorted(np.cumsum(sizes), enough)
        return replace(self, fold_of=np.where(self.fold_of <= last, self.fold_of, NEVER_HELD_OUT))

    def fit(self, label: int, point: Point) -> ClassModel:
        positive = self.labels[:, label]
        if positive.all() or not positive.any():
            return constant_model(1.0 if positive.any() else -1.0)
        weights = row_weights(positive, np.ones_like(positive), self.learner, [self.seed, label])
        return self.trainer.fit(positive, weights, point)

    def held_out(
        self, grids: Mapping[int, list[Point]]
    ) -> Iterator[tuple[int, list[Point], Floats, list[float]]]:
        """Each class and path along C, with each point's held-out scores and F-measure at zero.

        It goes by γ first, so that each kernel matrix is made once for all classes.
        """
        paths = defaultdict(list)
        for label, points in grids.items():
            for point in points:
                paths[point.gamma, point.J, label].append(point)
        validated = np.flatnonzero(self.fold_of != NEVER_HELD_OUT)
        for (_, _, label), path in progress(sorted(paths.items()), self.learner.name):
            scores = self._held_out_scores(label, path).take(validated, axis=1)
            f = Confusion.of(self.truth[:, [label]], scores.T > 0).f(self.beta)
            yield label, path, scores, f.tolist()

    def _try(self, stage: int, grids: dict[int, list[Point]], choices: dict[int, Choice]) -> None:
        for label, path, path_scores, path_f in self.held_out(grids):
            truth, choice = self.truth[:, label], choices[label]
            for point, scores, f in zip(path, path_scores, path_f, strict=True):
                choice.trace.append((stage, point, f))
                if f < max(choice.merit[0], *path_f):
                    continue
                # Rare classes often tie, even at zero. The better ranking then wins.
                if (merit := (f, best_cut(truth, scores, self.beta)[1])) > choice.merit:
                    choice.point, choice.merit, choice.scores = point, merit, scores.copy()

    @cached_property
    def truth(self) -> Booleans:
        """The labels of the held-out documents."""
        return np.asfortranarray(self.labels[self.fold_of != NEVER_HELD_OUT])

    @cached_property
    def _parts(self) -> list[tuple[Booleans, Booleans]]:
        return list(used_and_held_out(self.fold_of, self.dates))

    def _held_out_scores(self, label: int, path: list[Point]) -> Floats:
        positive = np.ascontiguousarray(self.labels[:, label])
        scores = np.zeros((len(path), len(positive)), np.float32)
        for fold, (seen, held_out) in enumerate(self._parts, 1):
            positives = np.count_nonzero(positive & seen)
            if positives in (0, np.count_nonzero(seen)):
                scores[:, held_out] = 1 if positives else -1
                continue
            weights = row_weights(positive, seen, self.learner, [self.seed, label, fold])
            trainer = self.inner_trainers[fold - 1] if self.inner_trainers else self.trainer
            best_of = partial(self._best_point, positive, held_out)
            scores += trainer.scores(positive, weights, path, best_of) * held_out
        return scores

    def _best_point(self, positive: Booleans, held_out: Booleans, scores: Floats) -> int:
        """The place of the best F-measure on a path. In a tie it is the last, which may yet win."""
        f = Confusion.of(positive[held_out, None], scores.T[held_out] > 0).f(self.beta)
        return int(np.flatnonzero(f == f.max())[-1])
