"""From scores to labels."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Booleans, Floats, Matrix, is_sparse, with_values
from conceptbag.arrays.shortlists import keeping, marking, ranks, row_maxima, row_numbers, values_at
from conceptbag.artifacts import Artifact


@dataclass(frozen=True)
class DecisionRule(Artifact):
    """A threshold for each class, and bounds on which labels a document gets together.

    A class whose threshold is infinite is never given, unless the rule gives the likeliest class.
    """

    thresholds: Floats
    at_least_one: bool = False
    at_most_one: bool = False
    exclusions: Matrix | None = None  # classes by classes: the pairs that no document gets
    # Where one label is given: what each class's lead over its threshold is worth.
    stakes: Floats | None = None
    # The classes that no held-out text could check. Their labels are never accepted at a precision.
    unchecked: Booleans | None = None
    # The errors to expect for each held-out one, as texts of those classes are taken for others.
    error_factor: float = 1.0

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
        if self.gives_one:
            return _best(self._worth(scores))
        if self.at_most_one:
            return _best(scores, passed)
        if self.exclusions is not None:
            passed = self._without_conflicts(passed, scores)
        if not self.at_least_one:
            return passed
        lacks_label, is_given = passed.sum(axis=1) == 0, np.isfinite(self.thresholds)
        if is_sparse(scores):
            among = marking(scores, lacks_label[row_numbers(scores)] & is_given[scores.indices])
            return passed + _best(scores, among)
        return passed | _best(scores, np.outer(lacks_label, is_given))

    def _worth(self, scores: Matrix) -> Matrix:
        if self.stakes is None:
            return scores
        if not is_sparse(scores):
            return self.stakes * (scores - self.thresholds)
        columns = scores.indices
        return with_values(scores, self.stakes[columns] * (scores.data - self.thresholds[columns]))

    def _without_conflicts(self, passed: Matrix, scores: Matrix) -> Matrix:
        """Of two classes that exclude each other, the one with the higher score stays."""
        assert self.exclusions is not None
        given = csr_array(passed)
        kept, values = np.ones(given.nnz, bool), values_at(scores, given)
        for row in np.unique(row_numbers(given * (given @ self.exclusions))).tolist():
            entries = np.arange(given.indptr[row], given.indptr[row + 1])
            entries = entries[np.argsort(-values[entries], kind="stable")]
            classes = given.indices[entries]
            for place, excluded in enumerate(self.exclusions[classes][:, classes].toarray()):
                kept[entries[place]] = not (excluded & kept[entries])[:place].any()
        given = marking(given, kept)
        return given if is_sparse(passed) else given.toarray()


def _best(scores: Matrix, among: Matrix | None = None) -> Matrix:
    """A mark on each document's best class, out of all or out of the marked ones."""
    if is_sparse(scores):
        scores = scores if among is None else keeping(scores, values_at(among, scores))
        scores = keeping(scores, scores.data == row_maxima(scores, scores.data))  # fewer to sort
        return marking(scores, ranks(scores) == 0)
    among = np.ones(scores.shape, bool) if among is None else among
    best = np.zeros_like(among)
    best[np.arange(len(scores)), np.where(among, scores, -np.inf).argmax(axis=1)] = True
    return best & among
