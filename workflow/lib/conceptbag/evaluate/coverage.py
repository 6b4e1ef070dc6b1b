"""How much can run by itself: cuts are chosen on training documents, and tried on others."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from conceptbag.learn.decisions import DecisionRule
from conceptbag.learn.held_out_scores import HeldOutScores
from conceptbag.matrices import Booleans, Floats, Integers, Matrix
from conceptbag.models.precision import MarkedAnswers

TARGETS = (0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99)

_TAIL = 0.025


class Trial(NamedTuple):
    """One model's answers."""

    choosing: MarkedAnswers  # on its training documents, held out
    tested: MarkedAnswers
    groups: Integers  # of the tested documents, shared by identical texts

    @classmethod
    def of(
        cls, choosing: MarkedAnswers, rule: DecisionRule, calibrated: bool, scores: Matrix,
        labels: Matrix, familiar: Booleans | None, groups: Integers, units: Integers | None = None,
    ) -> Self:  # fmt: skip
        """`scores` has the model's classes, and `labels` those and then any that it lacks."""
        rows = np.arange(len(groups))
        kept = HeldOutScores.of(rows, scores, labels[:, : scores.shape[1]]).scores
        tested = HeldOutScores(rows, kept, labels, groups if units is not None else rows, units)
        return cls(choosing, MarkedAnswers.of(tested, rule, calibrated, familiar), groups)

    def sums(self, precision: float) -> Floats:
        """The documents, those accepted, the distinct ones of those, right answers and all."""
        accepted = self.tested.accepted(self.choosing.cuts(precision))
        answers = (count[accepted].sum() for count in self.tested.counts())
        distinct = len(np.unique(self.groups[accepted])) * self.tested.worth
        return np.array([len(accepted), accepted.sum(), distinct, *answers], float)


def coverage_table(trials: Iterable[Trial], targets: Sequence[float] = TARGETS) -> pd.DataFrame:
    """The interval is Clopper and Pearson's, in which a distinct text counts once."""
    sums = np.sum([list(map(trial.sums, targets)) for trial in trials], axis=0)
    documents, accepted, distinct, right, given = sums.T
    realised = right / np.where(given > 0, given, np.nan)
    hits, misses = realised * distinct, (1 - realised) * distinct
    return pd.DataFrame(
        {
            "precision": targets,
            "accepted": accepted / documents,
            "realised_precision": realised,
            "realised_low": np.where(hits == 0, 0, betaincinv(hits, misses + 1, _TAIL)),
            "realised_high": np.where(misses == 0, 1, betaincinv(hits + 1, misses, 1 - _TAIL)),
        }
    )


def own_classes_first(labels: Matrix, columns: Integers) -> Matrix:
    """The labels as a `Trial` takes them, from the columns of a model's classes among all."""
    return labels[:, np.append(columns, np.setdiff1d(np.arange(labels.shape[1]), columns))]
