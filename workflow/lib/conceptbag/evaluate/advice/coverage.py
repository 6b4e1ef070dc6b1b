"""How much can run by itself: cuts are chosen on training documents, and tried on others."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix
from conceptbag.arrays.shortlists import row_numbers
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.rules.held_out_scores import HeldOutScores
from conceptbag.models.precision.cuts import MarkedAnswers
from conceptbag.models.precision.error_bounds import lower_bound, upper_bound

TARGETS = (0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99)

_EACH_END = 0.975  # of a 95% interval


class Trial(NamedTuple):
    """A model's answers on the documents that choose its cuts, and on those that test them."""

    choosing: MarkedAnswers  # on its training documents, held out
    tested: MarkedAnswers
    copies: Integers  # of the tested documents, shared by identical texts

    @classmethod
    def of(
        cls,
        choosing: MarkedAnswers,
        rule: DecisionRule,
        calibrated: bool,
        scores: Matrix,
        labels: Matrix,
        familiar: Booleans | None,
        copies: Integers,
        units: Integers,
    ) -> Self:
        """`scores` has the model's classes, and `labels` those and then any that it lacks."""
        rows = np.arange(len(copies))
        kept = HeldOutScores.of(rows, scores, labels[:, : scores.shape[1]]).scores
        tested = HeldOutScores(rows, kept, labels, copies, units)
        marked = MarkedAnswers.of(tested, rule, calibrated, familiar, choosing.lifts)
        return cls(choosing, marked, copies)

    def sums(self, precision: float) -> Floats:
        """The counts of documents, accepted ones, distinct accepted ones, right labels and all."""
        accepted = self.tested.accepted(self.choosing.cuts(precision))
        answers = (count[accepted].sum() for count in self.tested.counts())
        distinct = len(np.unique(self.copies[accepted])) * self.tested.worth
        return np.array([len(accepted), accepted.sum(), distinct, *answers], float)

    def by_class(self, precision: float) -> pd.DataFrame:
        """A row for each of the model's classes, and a last for "no label" as an answer."""
        tested, accepted = self.tested, self.tested.accepted(self.choosing.cuts(precision))
        labels, right = tested.answers.labels, tested.counts()[0]
        classes, rows = labels.shape[1], row_numbers(labels)
        repeats = np.bincount(self.copies)[self.copies]

        def given(of_texts: Floats, of_labels: Booleans | bool = True) -> Floats:
            own = np.bincount(labels.indices, (accepted * of_texts)[rows] * of_labels, classes)
            return np.append(own, np.sum(of_texts, where=accepted & ~tested.answers.has_label))

        def true(of_texts: Booleans) -> Floats:
            lacks_labels = np.diff(tested.truth.indptr) == 0
            own = of_texts.astype(int) @ tested.truth[:, :classes]
            return np.append(own, np.sum(of_texts & lacks_labels))

        counts = {
            "precision": precision,
            "documents": true(np.ones_like(accepted)),
            "accepted_as_other": true(accepted & (right == 0)),
            "accepted": given(np.ones(len(accepted))).astype(int),
            "right": given(right.clip(max=1), tested.is_right).astype(int),
        }
        distinct = given(1 / repeats) * tested.worth
        return pd.DataFrame(counts | _realised(counts["right"], counts["accepted"], distinct))


def coverage_table(trials: Iterable[Trial], targets: Sequence[float] = TARGETS) -> pd.DataFrame:
    """coverage.csv: what is accepted at each target precision, summed over the trials."""
    sums = np.sum([list(map(trial.sums, targets)) for trial in trials], axis=0)
    documents, accepted, distinct, right, given = sums.T
    shares = {"precision": targets, "accepted": accepted / documents}
    return pd.DataFrame(shares | _realised(right, given, distinct))


def _realised(right: Any, given: Any, distinct: Floats) -> dict[str, Any]:
    """The interval is Clopper and Pearson's, in which a distinct text counts once."""
    realised = right / np.where(given > 0, given, np.nan)
    return {
        "realised_precision": realised,
        "realised_low": lower_bound(realised * distinct, distinct, _EACH_END),
        "realised_high": upper_bound(realised * distinct, distinct, _EACH_END),
    }


def own_classes_first(labels: Matrix, columns: Integers) -> Matrix:
    """The labels as a `Trial` takes them, from the columns of a model's classes among all."""
    return labels[:, np.append(columns, np.setdiff1d(np.arange(labels.shape[1]), columns))]
