"""From scores to labels."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from conceptbag.artifacts import Artifact
from conceptbag.matrices import Floats, Matrix, is_sparse
from conceptbag.shortlists import keeping, marking, ranks, row_numbers, values_at


@dataclass(frozen=True)
class DecisionRule(Artifact):
    """A threshold for each class, and bounds on how many labels a document gets."""

    thresholds: Floats
    at_least_one: bool = False
    at_most_one: bool = False

    @classmethod
    def named(cls, threshold: str, tuned: Floats) -> Self:
        """The rule that one of a study's `thresholds` stands for."""
        thresholds = np.zeros_like(tuned) if threshold == "zero" else tuned
        return cls(thresholds, threshold in ("top", "tuned-or-top"), threshold == "top")

    @property
    def gives_one(self) -> bool:
        return self.at_least_one and self.at_most_one

    def __call__(self, scores: Matrix) -> Matrix:
        """Dense decisions for dense scores, and sparse ones for a shortlist."""
        if is_sparse(scores):
            passed = marking(scores, scores.data > self.thresholds[scores.indices])
            return self.bounded(passed, scores)
        return self.bounded(scores > self.thresholds, scores)

    def bounded(self, passed: Matrix, scores: Matrix) -> Matrix:
        """The classes that passed their thresholds, made as few or as many as the rule says."""
        if not (self.at_least_one or self.at_most_one):
            return passed
        if is_sparse(scores):
            return self._bounded_shortlist(passed, scores)
        # The best of the classes that pass, or of all if one must be chosen anyway.
        among = np.ones_like(passed) if self.at_least_one else passed
        best = np.zeros_like(passed)
        best[np.arange(len(scores)), np.where(among, scores, -np.inf).argmax(axis=1)] = True
        if self.at_most_one:
            return best & among
        return passed | (best & ~passed.any(axis=1, keepdims=True))

    def _bounded_shortlist(self, passed: Matrix, scores: Matrix) -> Matrix:
        if not self.at_least_one:
            among = keeping(scores, values_at(passed, scores))
        elif self.at_most_one:
            among = scores
        else:
            among = keeping(scores, (passed.sum(axis=1) == 0)[row_numbers(scores)])
        best = marking(among, ranks(among) == 0)
        return best if self.at_most_one else passed + best
