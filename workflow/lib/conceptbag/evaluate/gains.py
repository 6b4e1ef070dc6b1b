"""A difference in F1 with its interval, and whether it is more than noise."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np
from scipy.special import stdtr

from conceptbag.matrices import Floats

_LEVEL = 0.05
# A bootstrap cannot vary what it has hardly seen, so its intervals are too narrow below this.
LEAST_EXAMPLES = 10


class Verdict(StrEnum):
    CLEAR = "more than noise"
    DOUBTFUL = "may be luck"
    NOISE = "within noise"
    UNTESTED = "too few to tell"


def interval(resampled: Floats) -> tuple[float, float]:
    low, high = np.nanquantile(resampled, [_LEVEL / 2, 1 - _LEVEL / 2])
    return float(low), float(high)


@dataclass(frozen=True)
class Gain:
    value: float
    low: float
    high: float
    p: float  # two-sided, and corrected for the pick; NaN if there are too few examples
    verdict: Verdict

    @classmethod
    def untested(cls, value: float) -> "Gain":
        return cls(value, np.nan, np.nan, np.nan, Verdict.UNTESTED)

    @classmethod
    def judged(cls, value: float, resampled: Floats, tries: int, examples: int) -> "Gain":
        """`tries` is how many candidates the winner was picked from.

        The interval knows nothing of that pick, so the p-value has Bonferroni's correction. It
        comes from the standard error, since the resamples do not reach that far into the tail.
        """
        low, high = interval(resampled)
        if examples < LEAST_EXAMPLES:
            return cls(value, low, high, np.nan, Verdict.UNTESTED)
        errors = abs(value) / max(float(np.nanstd(resampled)), 1e-12)
        p = min(1.0, tries * 2 * float(stdtr(examples - 1, -errors)))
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
