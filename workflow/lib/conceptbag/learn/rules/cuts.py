"""The classes' tuned thresholds, on scores that are no probabilities."""

import numpy as np

from conceptbag.arrays.matrices import Booleans, Floats
from conceptbag.learn.measures import Confusion, best_cut

# A cut this poor accepts a great many documents for a few hits, so zero is kept (Yang 2001).
_LEAST_USEFUL_F = 0.1
_MOST_POOLED_SCORES = 2_000_000


def tuned_cut(truth: Booleans, scores: Floats, beta: float) -> float:
    """The cut with the best F-measure on held-out scores, if that beats zero."""
    cut, f_at_cut = best_cut(truth, scores, beta)
    return cut if f_at_cut > max(Confusion.of(truth, scores > 0).f(beta), _LEAST_USEFUL_F) else 0.0


def carried_over(cut: float, held_out_negatives: Floats, training_negatives: Floats) -> float:
    """The cut for the final model, whose scores on the training part's negatives are given.

    An SVM that finds little to learn scores every document near -1, and refitting moves that level
    by more than the scores differ. The same number would then accept nearly all. So the cut is
    raised until it accepts about twice the share of negatives that it did when chosen.
    """
    if not cut or not len(held_out_negatives):
        return cut
    share = 2 * (np.count_nonzero(held_out_negatives > cut) + 1) / len(held_out_negatives)
    allowed = 1 + int(share * len(training_negatives))
    if allowed >= len(training_negatives):
        return cut
    return max(cut, float(np.sort(training_negatives)[-1 - allowed]))


def steadied(cuts: Floats, truth: Booleans, scores: Floats, beta: float) -> Floats:
    """The cuts, each raised towards the best one for all classes, whose scores share a scale.

    A rare class's cut may rest on one lucky hit among the negatives, and then accepts dozens of
    wrong documents. The common cut counts as one more hit, so a large class keeps its own.
    """
    step = 1 + scores.size // _MOST_POOLED_SCORES
    common = tuned_cut(truth[::step].ravel(), scores[::step].ravel(), beta)
    hits = (truth & (scores > cuts)).sum(axis=0)
    return np.maximum(cuts, (hits * cuts + common) / (hits + 1))
