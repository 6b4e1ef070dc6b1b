"""The labels that a decision rule gives, with how sure each is."""

from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Booleans, Floats, Matrix, is_sparse, with_values
from conceptbag.arrays.shortlists import best_first, best_in_rows, row_numbers, values_at
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.rules.held_out_scores import LIKELIEST_KEPT


class Answers(NamedTuple):
    """The labels of some texts, and how sure each is.

    Where scores are probabilities, so is sureness. Otherwise it is a score's lead over its
    threshold, or over the next class.
    """

    labels: Matrix  # sparse, texts by classes: the sureness of each given label
    sureness: Floats  # of a text's least sure label; with none, minus that of its best class

    @classmethod
    def of(cls, scores: Matrix, rule: DecisionRule, calibrated: bool, lifts: Floats) -> Self:
        """`lifts` reweights the classes to an even mix. A label may be less sure in that mix."""
        given = csr_array(rule(scores))
        if not (calibrated or rule.gives_one):
            scores = _less(scores, rule.thresholds)
        first, second = best_two(scores).T
        rows = row_numbers(given)
        # In single precision, as held-out scores are kept.
        own = values_at(scores, given).astype(np.float32)
        if rule.gives_one and not calibrated:
            own -= second[rows]
        elif rule.gives_one:
            own = np.minimum(own, _if_even(scores, given, own, lifts))
        if rule.unchecked is not None:
            own[rule.unchecked[given.indices]] = -np.inf
        sureness = np.where(np.diff(given.indptr), np.inf, -first).astype(np.float32)
        np.minimum.at(sureness, rows, own)
        return cls(with_values(given, own), sureness)

    @property
    def has_label(self) -> Booleans:
        return np.diff(self.labels.indptr) > 0


def best_two(scores: Matrix) -> Floats:
    """Each text's highest score and its next. Where a shortlist has too few, its lowest stands."""
    classes, best = best_first(scores, 2)
    two = np.full((len(best), 2), best.min(initial=0, where=classes >= 0), np.float32)
    np.copyto(two[:, : best.shape[1]], best, where=classes >= 0)
    return two


def _if_even(scores: Matrix, given: Matrix, own: Floats, lifts: Floats) -> Floats:
    """Each given label's probability in another mix of classes (Saerens et al. 2002)."""
    best = best_in_rows(scores, LIKELIEST_KEPT)
    best = with_values(best, best.data.astype(np.float32).astype(float))
    rows, own_lifts = row_numbers(given), lifts[given.indices]
    # The classes that are not listed weigh as the label's own.
    more = (best @ lifts[:-1])[rows] / own_lifts - best.sum(axis=1)[rows]
    return (own / np.maximum(1 + more, 1)).astype(np.float32)


def _less(scores: Matrix, thresholds: Floats) -> Matrix:
    if is_sparse(scores):
        return with_values(scores, scores.data - thresholds[scores.indices])
    return scores - thresholds
