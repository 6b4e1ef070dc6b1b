"""From scores to labels."""

from dataclasses import dataclass

import numpy as np

from conceptbag.artifacts import Artifact
from conceptbag.matrices import Booleans, Floats
from conceptbag.measures import Confusion

# So many imagined documents draw a rare class's F1 towards the F1 over all classes.
_PRIOR_DOCUMENTS = 5


@dataclass(frozen=True)
class DecisionRule(Artifact):
    thresholds: Floats
    at_least_one: bool
    at_most_one: bool

    @classmethod
    def for_labels(cls, thresholds: Floats, labels: Booleans) -> "DecisionRule":
        """Give as few and as many labels as the training documents have."""
        counts = labels.sum(axis=1)
        return cls(thresholds, bool(counts.min() >= 1), bool(counts.max() <= 1))

    def __call__(self, scores: Floats) -> Booleans:
        passed = scores > self.thresholds
        # The best of the classes that pass, or of all if none does or one must be chosen anyway.
        among = passed if not self.at_least_one else np.ones_like(passed)
        best = np.zeros_like(passed)
        best[np.arange(len(scores)), np.where(among, scores, -np.inf).argmax(axis=1)] = True
        if self.at_most_one:
            return best & among
        return passed | (best & ~passed.any(axis=1, keepdims=True)) if self.at_least_one else passed


def tune_thresholds(probabilities: Floats, labels: Booleans) -> DecisionRule:
    """Thresholds on calibrated probabilities for the best sum of micro-F1 and macro-F1.

    An F1 gains from accepting a document whose probability is above half of that F1 (Lipton, Elkan
    and Naryanaswamy 2014). So a class's threshold is a mean of half the micro-F1 and half its own,
    each weighted by how much one decision moves it. No class searches its few positives for a lucky
    cut.
    """
    rule = DecisionRule.for_labels(np.full(labels.shape[1], 0.35), labels)
    for _ in range(5):
        counts = Confusion.of(labels, rule(probabilities))
        sizes = 2 * counts.tp + counts.fp + counts.fn
        micro = counts.pooled().f()
        own = (2 * counts.tp + _PRIOR_DOCUMENTS * counts.f().mean()) / (sizes + _PRIOR_DOCUMENTS)
        on_micro, on_own = 1 / max(1, sizes.sum()), 1 / (len(sizes) * np.maximum(1, sizes))
        thresholds = (on_micro * micro + on_own * own) / (on_micro + on_own) / 2
        rule = DecisionRule.for_labels(np.maximum(thresholds, 0.05), labels)
    return rule
