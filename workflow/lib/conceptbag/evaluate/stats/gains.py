"""A difference in F1 with its interval, and whether it is more than noise."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np
from scipy.special import stdtr, stdtrit

from conceptbag.arrays.matrices import Floats

LEVEL = 0.05
# A bootstrap cannot vary what it has hardly seen, so its intervals are too narrow below this.
LEAST_EXAMPLES = 10


class Verdict(StrEnum):
    CLEAR = "more than noise"
    DOUBTFUL = "may be luck"
    NOISE = "within noise"
    UNTESTED = "too few to tell"
    UNSETTLED = "depends on which classes are one"


@dataclass(frozen=True)
class Gain:
    value: float
    low: float
    high: float
    p: float  # two-sided, and corrected for the pick; NaN if there are too few examples
    verdict: Verdict

    @property
    def finding(self) -> tuple[Verdict, bool]:
        """The verdict, and whether the whole interval is above zero."""
        return self.verdict, self.low > 0

    @classmethod
    def untested(cls, value: float) -> "Gain":
        return cls(value, np.nan, np.nan, np.nan, Verdict.UNTESTED)

    @classmethod
    def judged(cls, value: float, variance: float, freedom: float, tries: int = 1) -> "Gain":
        """A difference tested by Student's t. `tries` is how many candidates the winner was among.

        The interval does not allow for that pick, so the p-value has Bonferroni's correction.
        """
        error = max(variance**0.5, 1e-12)
        reach = float(stdtrit(freedom, 1 - LEVEL / 2)) * variance**0.5
        p = min(1.0, tries * 2 * float(stdtr(freedom, -abs(value) / error)))
        verdict = Verdict.CLEAR if p < LEVEL else Verdict.DOUBTFUL
        low, high = max(-1.0, value - reach), min(1.0, value + reach)
        return cls(value, low, high, p, Verdict.NOISE if low <= 0 <= high else verdict)


def control_false_discoveries(gains: Sequence[Gain]) -> list[Gain]:
    """With Benjamini and Hochberg's p-values, which bound the share of false alarms."""
    from scipy.stats import false_discovery_control  # slow to import, and `train` needs none

    return _corrected(gains, false_discovery_control)


def control_family(gains: Sequence[Gain]) -> list[Gain]:
    """With Holm's (1979) p-values, which bound the chance of any false alarm among them."""
    return _corrected(gains, holm)


def holm(p: Floats) -> Floats:
    order = np.argsort(p)
    stepped = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return stepped.clip(max=1)[np.argsort(order)]


def _corrected(gains: Sequence[Gain], correction: Callable[[Floats], Floats]) -> list[Gain]:
    p = np.array([gain.p for gain in gains], float)
    if (is_tested := ~np.isnan(p)).any():
        p[is_tested] = correction(p[is_tested])
    return [
        replace(gain, p=own, verdict=Verdict.DOUBTFUL)
        if gain.verdict == Verdict.CLEAR and own >= LEVEL
        else replace(gain, p=own)
        for gain, own in zip(gains, p.tolist(), strict=True)
    ]
