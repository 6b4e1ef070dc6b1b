"""Figures as they vary from fold to fold and over the resamples: every interval comes from here."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from conceptbag.arrays.matrices import Floats, Matrix, batches
from conceptbag.evaluate.held_out import HeldOut
from conceptbag.evaluate.stats.bootstrap import (
    RESAMPLES,
    Drawing,
    centred,
    examples_by_class,
    f1_by_fold,
    ratios_by_fold,
    resample_f1,
    resample_ratios,
)
from conceptbag.evaluate.stats.gains import LEAST_EXAMPLES, LEVEL, Gain, control_false_discoveries
from conceptbag.evaluate.stats.ranking_measures import RANKING_MEASURES, document_measures

Interval = tuple[float, float]

OVER_ALL_CLASSES = ("micro_f1_all_classes", *RANKING_MEASURES)
_RATIOS = (*OVER_ALL_CLASSES, "micro_precision", "micro_recall")
_NEGLIGIBLE = 1e-18  # a variance that is mere rounding


class Sampled(NamedTuple):
    """One figure in each fold and resample. Figures from the same `Drawing` are paired."""

    by_fold: Floats  # NaN where a fold has nothing to measure it by
    resampled: Floats  # of the mean over folds; may be empty if there are too few examples
    examples: int  # the different texts, or groups, that it rests on
    test_to_training: float

    @property
    def value(self) -> float:
        folds = self._folds
        return float(folds.mean()) if len(folds) else np.nan

    @property
    def is_testable(self) -> bool:
        return self.examples >= LEAST_EXAMPLES and len(self._folds) > 0

    @property
    def _folds(self) -> Floats:
        return self.by_fold[~np.isnan(self.by_fold)]

    def variance(self) -> tuple[float, float]:
        """The variance of the mean over folds, and its degrees of freedom (Satterthwaite's).

        Nadeau and Bengio (2003) give (1/J + n2/n1) S² for J folds with the variance S², of n2 test
        and n1 training documents. The resamples stand in for S²/J, which few folds show poorly.
        """
        folds, drawn, freedom = self._folds, float(np.nanvar(self.resampled)), self.examples - 1
        between = self.test_to_training * float(np.var(folds, ddof=1)) if len(folds) > 1 else 0.0
        if between < _NEGLIGIBLE:
            return drawn, freedom
        total = drawn + between
        return total, total**2 / (drawn**2 / freedom + between**2 / (len(folds) - 1))

    def interval(self) -> Interval:
        """The 95% interval, or NaN if there are too few examples."""
        if not self.is_testable:
            return np.nan, np.nan
        value = self.value
        if value in (0, 1):  # all resamples agree, so Clopper and Pearson's bound stands in
            reach = (LEVEL / 2) ** (1 / self.examples)
            return (reach, 1.0) if value else (0.0, 1 - reach)
        if len(self.by_fold) == 1:
            low, high = np.nanquantile(self.resampled, [LEVEL / 2, 1 - LEVEL / 2])
            return float(low), float(high)
        # Wilson's interval for a share with this variance, which stays between 0 and 1.
        variance, freedom = self.variance()
        pull = float(stdtrit(freedom, 1 - LEVEL / 2)) ** 2 * variance / (value * (1 - value))
        middle, reach = value + pull / 2, (pull * value * (1 - value) + pull**2 / 4) ** 0.5
        return (middle - reach) / (1 + pull), (middle + reach) / (1 + pull)

    def over(self, other: "Sampled", tries: int = 1) -> Gain:
        """This figure less the other. `tries` is how many candidates the leader was picked from."""
        value = round(self.value - other.value, 9)  # equal means can differ in the last bit
        if not (self.is_testable and other.is_testable):
            return Gain.untested(value)
        by_fold, resampled = self.by_fold - other.by_fold, self.resampled - other.resampled
        difference = self._replace(by_fold=by_fold, resampled=resampled)
        return Gain.judged(value, *difference.variance(), tries)


def intervals(figures: dict[str, Sampled]) -> dict[str, Interval]:
    """The interval of each figure that has enough examples."""
    return {name: figure.interval() for name, figure in figures.items() if figure.is_testable}


def f1_averages(
    truth: Matrix, systems: Sequence[Matrix], drawing: Drawing
) -> list[dict[str, Sampled]]:
    """Micro- and macro-F1 of each system's decisions."""
    rest = (len(np.unique(drawing.groups[truth.nonzero()[0]])), drawing.test_to_training)
    drawn, found = resample_f1(truth, systems, *drawing[:3], by_class=False), []
    for system, own in zip(systems, drawn, strict=True):
        folds = f1_by_fold(truth, system, drawing.fold_of)
        macro = centred(own.macro, float(np.nanmean(folds.macro)))
        found.append(
            {
                "micro_f1": Sampled(folds.micro, own.micro, *rest),
                "macro_f1": Sampled(folds.macro, macro, *rest),
            }
        )
    return found


def class_f1(truth: Matrix, systems: Sequence[Matrix], drawing: Drawing) -> Iterator[list[Sampled]]:
    """For each class in turn, each system's F1."""
    examples = examples_by_class(truth, drawing.groups)
    by_fold = [f1_by_fold(truth, system, drawing.fold_of).classes for system in systems]

    def resamples() -> Iterator[tuple[Floats, ...]]:
        tested = np.flatnonzero(examples >= LEAST_EXAMPLES)
        for batch in batches(len(tested), 2 * len(systems) * RESAMPLES):
            own_truth, *own = (matrix[:, tested[batch]] for matrix in (truth, *systems))
            drawn = resample_f1(own_truth, own, *drawing[:3])
            yield from zip(*(each.classes.T for each in drawn), strict=True)

    waiting, none = resamples(), (np.zeros(0),) * len(systems)
    for column, count in enumerate(examples.tolist()):
        drawn = next(waiting) if count >= LEAST_EXAMPLES else none
        yield [
            Sampled(folds[:, column], own, count, drawing.test_to_training)
            for folds, own in zip(by_fold, drawn, strict=True)
        ]


def class_gains(
    truth: Matrix, systems: Sequence[Matrix], drawing: Drawing, tries: tuple[int, int] = (1, 1)
) -> pd.DataFrame:
    """A row for each class, with the first system's `mean_f1` over folds, `f1_low` and `f1_high`.

    A second system adds its `against_f1`, and the first's `gain` over it. `tries` is how many
    candidates each system was picked from.
    """
    rows, against, gains = [], [], []
    for own, *rivals in class_f1(truth, systems, drawing):
        rows.append((own.value, *own.interval()))
        against += [rival.value for rival in rivals]
        gains += [own.over(rival, tries[own.value < rival.value]) for rival in rivals]
    table = pd.DataFrame(rows, columns=["mean_f1", "f1_low", "f1_high"], dtype=float)
    if len(systems) == 1:
        return table
    return table.assign(against_f1=against, gain=control_false_discoveries(gains))


def gain_columns(gains: Iterable[Gain], name: str) -> pd.DataFrame:
    """The columns `name`, `name`_low, `name`_high and `verdict`, as tables have them."""
    rows = [(gain.value, gain.low, gain.high, str(gain.verdict)) for gain in gains]
    return pd.DataFrame(rows, columns=[name, f"{name}_low", f"{name}_high", "verdict"])


def document_ratios(
    folds: Iterable[HeldOut], threshold: str, drawing: Drawing
) -> dict[str, Sampled]:
    """The measures that divide one sum over documents by another, over all classes."""
    parts, wholes = np.concatenate([_terms(fold, threshold) for fold in folds], axis=1)
    examples = len(np.unique(drawing.groups[wholes[:, -1] > 0]))
    by_fold = ratios_by_fold(parts, wholes, drawing.fold_of)
    drawn = resample_ratios(parts, wholes, *drawing[:3])
    return {
        name: Sampled(folds, own, examples, drawing.test_to_training)
        for name, folds, own in zip(_RATIOS, by_fold, drawn, strict=True)
    }


def _terms(fold: HeldOut, threshold: str) -> Floats:
    """What each tested document adds to the numerator and the denominator of each ratio."""
    truth, decisions = fold.truth.labels, fold.decisions(threshold)
    labels, given, hits = (marks.sum(axis=1) for marks in (truth, decisions, truth * decisions))
    ranked = document_measures(truth, fold.best).values()
    parts = np.column_stack([2 * hits, *ranked, hits, hits])
    wholes = np.column_stack([labels + given, *[labels > 0] * len(ranked), given, labels])
    return np.stack([parts, wholes])
