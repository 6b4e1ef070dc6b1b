"""Choose each class's parameters and threshold on held-out parts of the training rows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from conceptbag.learn.class_model import ClassModel, constant_model
from conceptbag.learn.grids import Point
from conceptbag.learn.sampling import row_weights
from conceptbag.learn.trainer import Trainer
from conceptbag.matrices import Booleans, Floats, Integers
from conceptbag.measures import Confusion, best_cut
from conceptbag.progress import progress
from conceptbag.settings.learner import Learner
from conceptbag.splits import NEVER_HELD_OUT
from conceptbag.time_splits import used_and_held_out

# A cut this poor accepts a great many documents for a few hits, so zero is kept (Yang 2001).
_LEAST_USEFUL_F = 0.1


@dataclass
class Choice:
    """The best point that one class has met, and all that it has tried."""

    point: Point = Point()
    threshold: float = 0.0
    merit: tuple[float, float] = (-1.0, -1.0)
    scores: Floats | None = None
    trace: list[tuple[int, Point, float]] = field(default_factory=list)


@dataclass(frozen=True)
class Search:
    trainer: Trainer
    learner: Learner
    labels: Booleans
    fold_of: Integers
    beta: float
    seed: int
    inner_trainers: Sequence[Trainer] = ()  # for each inner fold, if it has features of its own
    dates: Integers | None = None  # if the inner folds are by time

    def choose(self, classes: list[int]) -> dict[int, Choice]:
        choices = {label: Choice() for label in classes}
        self._try(0, {label: self.trainer.coarse_grid() for label in classes}, choices)
        self._try(1, {c: self.trainer.fine_grid(choices[c].point) for c in classes}, choices)
        return choices

    def fit(self, label: int, point: Point) -> ClassModel:
        positive = self.labels[:, label]
        if positive.all() or not positive.any():
            return constant_model(1.0 if positive.any() else -1.0)
        weights = row_weights(positive, np.ones_like(positive), self.learner, [self.seed, label])
        return self.trainer.fit(positive, weights, point)

    def _try(self, stage: int, grids: dict[int, list[Point]], choices: dict[int, Choice]) -> None:
        """Go by γ first, so that each kernel matrix is made once for all classes."""
        paths = defaultdict(list)
        for label, points in grids.items():
            for point in points:
                paths[point.gamma, point.J, label].append(point)
        validated = np.flatnonzero(self.fold_of != NEVER_HELD_OUT)
        for (_, _, label), path in progress(sorted(paths.items()), self.learner.name):
            truth, choice = self.labels[validated, label], choices[label]
            path_scores = self._held_out_scores(label, path).take(validated, axis=1)
            path_f = Confusion.of(truth[:, None], path_scores.T > 0).f(self.beta).tolist()
            for point, scores, f in zip(path, path_scores, path_f, strict=True):
                choice.trace.append((stage, point, f))
                if f < max(choice.merit[0], *path_f):
                    continue
                # Rare classes often tie, even at zero. The better ranking then wins.
                cut, f_at_cut = best_cut(truth, scores, self.beta)
                if (f, f_at_cut) > choice.merit:
                    choice.point, choice.merit, choice.scores = point, (f, f_at_cut), scores.copy()
                    choice.threshold = cut if f_at_cut > max(f, _LEAST_USEFUL_F) else 0.0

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
        """The last of those with the best F-measure, since a tie may yet be broken."""
        f = Confusion.of(positive[held_out, None], scores.T[held_out] > 0).f(self.beta)
        return int(np.flatnonzero(f == f.max())[-1])
