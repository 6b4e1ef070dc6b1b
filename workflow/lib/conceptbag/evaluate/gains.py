"""A difference in F1 with its interval, and whether it is more than noise."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from conceptbag.matrices import Floats

_LEVEL = 0.05
_NEGLIGIBLE = 1e-18  # a variance that is mere rounding
# A bootstrap cannot vary what it has hardly seen, so its intervals are too narrow below this.
LEAST_EXAMPLES = 10


class Verdict(StrEnum):
    CLEAR = "more than noise"
    DOUBTFUL = "may be luck"
    NOISE = "within noise"
    UNTESTED = "too few to tell"
    UNSETTLED = "depends on which classes are one"


def interval(resampled: Floats) -> tuple[float, float]:
    low, high = np.nanquantile(resampled, [_LEVEL / 2, 1 - _LEVEL / 2])
    return float(low), float(high)


class Spread(NamedTuple):
    """How far a figure may be from what the method gives on average."""

    low: float
    high: float
    error: float  # the standard error
    freedom: float  # its degrees of freedom

    @classmethod
    def of(
        cls, value: float, resampled: Floats, examples: int, by_fold: Floats | None, overlap: float
    ) -> "Spread":
        """The resamples show the luck of the test documents, and `by_fold` that of training too.

        Folds share most of their training documents, so more of them do not average that luck
        away. After Nadeau and Bengio (2003), `overlap` times their variance is added.
        """
        drawn, freedom = float(np.nanvar(resampled)), max(1, examples - 1)
        folds = np.zeros(0) if by_fold is None else by_fold[~np.isnan(by_fold)]
        trained = overlap * float(np.var(folds, ddof=1)) if len(folds) > 1 else 0.0
        if trained < _NEGLIGIBLE:
            return cls(*interval(resampled), drawn**0.5, freedom)
        variance = drawn + trained
        satterthwaite = variance**2 / (drawn**2 / freedom + trained**2 / (len(folds) - 1))
        reach = float(stdtrit(satterthwaite, 1 - _LEVEL / 2)) * variance**0.5
        return cls(max(-1.0, value - reach), min(1.0, value + reach), variance**0.5, satterthwaite)


@dataclass(frozen=True)
class Gain:
    value: float
    low: float
    high: float
    p: float  # two-sided, and corrected for the pick; NaN if there are too few examples
    verdict: Verdict

    @property
    def finding(self) -> tuple[Verdict, bool]:
        """The verdict, and whether it is one of a lead."""
        return self.verdict, self.low > 0

    @classmethod
    def untested(cls, value: float) -> "Gain":
        return cls(value, np.nan, np.nan, np.nan, Verdict.UNTESTED)

    @classmethod
    def judged(
        cls, value: float, resampled: Floats, tries: int, examples: int,
        by_fold: Floats | None = None, overlap: float = 0.0,
    ) -> "Gain":  # fmt: skip
        """`tries` is how many candidates the winner was picked from.

        The interval knows nothing of that pick, so the p-value has Bonferroni's correction. It
        comes from the standard error, since the resamples do not reach that far into the tail.
        """
        low, high, error, freedom = Spread.of(value, resampled, examples, by_fold, overlap)
        if examples < LEAST_EXAMPLES:
            return cls(value, low, high, np.nan, Verdict.UNTESTED)
        p = min(1.0, tries * 2 * float(stdtr(freedom, -abs(value) / max(error, 1e-12))))
        verdict = Verdict.CLEAR if p < _LEVEL else Verdict.DOUBTFUL
        return cls(value, low, high, p, Verdict.NOISE if low <= 0 <= high else verdict)


def control_false_discoveries(gains: Sequence[Gain]) -> list[Gain]:
    """Keep only the clear verdicts that pass Benjamini and Hochberg's procedure among all."""
    ranked = np.sort([gain.p for gain in gains if gain.verdict != Verdict.UNTESTED])
    passing = ranked[ranked <= _LEVEL * np.arange(1, len(ranked) + 1) / max(1, len(ranked))]
    cut = passing.max(initial=-1)
    return [
        replace(gain, verdict=Verdict.DOUBTFUL)
        if gain.verdict == Verdict.CLEAR and gain.p > cut
        else gain
        for gain in gains
    ]


def control_family(gains: Sequence[Gain]) -> list[Gain]:
    """With Holm's (1979) p-values, which bound the chance of any false alarm among them."""
    p = np.array([gain.p for gain in gains], float)
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    p[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)).clip(max=1)
    is_luck = (
        gain.verdict == Verdict.CLEAR and own >= _LEVEL for gain, own in zip(gains, p, strict=True)
    )
    return [
        replace(gain, p=own, verdict=Verdict.DOUBTFUL if doubted else gain.verdict)
        for gain, own, doubted in zip(gains, p.tolist(), is_luck, strict=True)
    ]
