"""The members' held-out scores, on which the stack is fitted."""

from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from conceptbag.arrays.matrices import Booleans, Floats, Integers
from conceptbag.auto.inner_folds import random_parts
from conceptbag.auto.pool import members as pool
from conceptbag.auto.stacking.by_name import widened
from conceptbag.auto.stacking.members import MEMBERS
from conceptbag.auto.stacking.stack import Stack, fit_stack

_PARTS = 5
_MOST_SCORES = 1_000_000  # documents times classes; past that, two halves are as fair and quicker


@dataclass(frozen=True)
class MemberScores:
    """The members' scores for training documents that they were not fitted on."""

    members: list[str]
    rows: Integers  # which of the training documents
    scores: Floats  # members by documents by classes
    labels: Booleans  # documents by classes
    known: Booleans  # documents by classes: whether the members had an example of the class
    weights: Floats  # of each document
    pool_share: float = 0.0  # of the vote, for the members that learn from unlabelled texts
    by_name: int = 0  # so many of the last classes have a name and no example

    def take(self, chosen: Booleans) -> Self:
        """Only the chosen documents."""
        return replace(
            self,
            rows=self.rows[chosen],
            scores=self.scores[:, chosen],
            labels=self.labels[chosen],
            known=self.known[chosen],
            weights=self.weights[chosen],
        )

    def of_labelled_classes(self) -> Self:
        own = np.s_[..., : self.labels.shape[1] - self.by_name]
        scores, labels, known = self.scores[own], self.labels[own], self.known[own]
        return replace(self, scores=scores, labels=labels, known=known, by_name=0)

    def _shares(self, in_pool: bool) -> Floats:
        usual = pool.SHARES if in_pool else {name: own.share for name, own in MEMBERS.items()}
        shares = np.array([usual.get(name, 0) for name in self.members], float)
        return shares / (shares.sum() or 1)

    def mean(self, in_pool: bool) -> Floats:
        """Documents by classes: the weighted mean score of the usual members, or of the pool's."""
        return np.tensordot(self._shares(in_pool).astype(np.float32), self.scores, 1)

    def fit_stack(self, exclusive: bool) -> Stack:
        if self.by_name:
            stack = self.of_labelled_classes().fit_stack(exclusive)
            return widened(stack, self._shares(True), self.scores)
        shares = (1 - self.pool_share) * self._shares(False) + self.pool_share * self._shares(True)
        return fit_stack(self.scores, self.labels, self.known, shares, exclusive, self.weights)

    def fair_probabilities(self, stack: Stack, units: Integers, workers: Executor) -> Floats:
        """Each document's probabilities, from a stack that was fitted without its unit.

        `stack` was fitted on these very scores and would flatter them. It serves only where the
        units are too few to hold some out.
        """
        fair = stack.probabilities(self.scores)

        def judge(own: Booleans) -> None:
            without = self.take(~own).fit_stack(stack.exclusive)
            fair[own] = without.probabilities(self.scores[:, own])

        list(workers.map(judge, random_parts(units, _PARTS if fair.size <= _MOST_SCORES else 2)))
        return fair
