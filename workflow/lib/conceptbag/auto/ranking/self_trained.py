"""The members that learn from unlabelled texts, as the ranking model holds and reads them."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.special import log_softmax

from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix
from conceptbag.arrays.shortlists import ranks, renumbered, row_numbers, values_at
from conceptbag.artifacts import Artifact
from conceptbag.auto.parts import Parts
from conceptbag.auto.pool.members import ENCODER, PoolMembers
from conceptbag.auto.pool.pool import Trial
from conceptbag.auto.views import View, term_frequencies
from conceptbag.learn.class_model import ClassModel, decide
from conceptbag.learn.tree.products import largest

MOST_CLASSES = 1_000  # that have examples; each takes a weight for every term
_PROPOSED = 10


def taught_classes(labels: Matrix) -> Integers:
    """All classes if they are few enough, since a name teaches too. Else those with examples."""
    return np.flatnonzero(labels.sum(axis=0) + (labels.shape[1] <= MOST_CLASSES))


class PoolScores(NamedTuple):
    scores: Floats  # members by texts by the taught classes
    classes: Integers  # which those are

    def proposals(self, all_classes: int) -> Matrix:
        return renumbered(largest(self.scores[-1], _PROPOSED), self.classes, all_classes)

    def columns(self, pairs: Matrix) -> list[Floats]:
        """The evidence on each pair of a text and a class. A class with no text gets the least."""
        place = np.searchsorted(self.classes, pairs.indices).clip(max=len(self.classes) - 1)
        rows, is_taught = row_numbers(pairs), self.classes[place] == pairs.indices
        shares = log_softmax(2 * self.scores, axis=2)
        return [
            np.where(is_taught, own[rows, place], least).clip(least)
            for values, least in ((self.scores, -1), (shares, -10), (np.exp(shares), 0))
            for own in values
        ]


@dataclass(frozen=True)
class SelfTrained(Artifact):
    views: list[View]
    models: dict[str, ClassModel]
    classes: Integers

    @classmethod
    def fit(cls, members: PoolMembers, labels: Matrix, used: Booleans) -> Self:
        classes = taught_classes(labels)
        models = members.fit(labels[:, classes].toarray(), used)
        return cls(list(members.space.views.values()), models, classes)

    def __call__(self, parts: Parts, embeddings: Floats | None) -> PoolScores:
        rows = term_frequencies(self.views, parts)
        scores = [
            decide(model, embeddings if name == ENCODER else rows)
            for name, model in self.models.items()
        ]
        return PoolScores(np.array(scores), self.classes)


def compare_shortlists(without: Matrix, pooled: Matrix, labels: Matrix) -> Trial:
    """Judge the pool by two rankers' log odds for the same pairs. Its share is one or zero."""
    truth = values_at(labels, without)
    losses, right = [], []
    for log_odds in (without, pooled):
        losses.append(np.sum(np.logaddexp(0, log_odds.data) - truth * log_odds.data, dtype=float))
        right.append(int(truth[ranks(log_odds) == 0].sum()))
    is_better = losses[1] < losses[0] and right[1] >= right[0]
    return Trial(float(is_better), int(np.count_nonzero(labels.sum(axis=1))), *right)
