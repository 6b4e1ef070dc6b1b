"""A difference in F1 with its interval, and whether it is more than noise."""

from dataclasses import dataclass
from enum import StrEnum
from statistics import NormalDist

import numpy as np

from conceptbag.matrices import Floats

_TAIL = 0.025
# A bootstrap cannot vary what it has hardly seen, so its intervals are too narrow below this.
LEAST_EXAMPLES = 10


class Verdict(StrEnum):
    CLEAR = "more than noise"
    DOUBTFUL = "may be luck"
    NOISE = "within noise"
    UNTESTED = "too few to tell"


def interval(resampled: Floats) -> tuple[float, float]:
    low, high = np.nanquantile(resampled, [_TAIL, 1 - _TAIL])
    return float(low), float(high)


@dataclass(frozen=True)
class Gain:
    value: float
    low: float
    high: float
    verdict: Verdict

    @classmethod
    def judged(cls, value: float, resampled: Floats, tries: int, examples: int) -> "Gain":
        """`tries` is how many candidates the winner was picked from.

        The interval knows nothing of that pick. A clear gain must also pass Bonferroni's bound for
        so many tries, in standard errors, since the resamples do not reach that far into the tail.
        """
        low, high = interval(resampled)
        if examples < LEAST_EXAMPLES:
            verdict = Verdict.UNTESTED
        elif low <= 0 <= high:
            verdict = Verdict.NOISE
        elif abs(value) > NormalDist().inv_cdf(1 - _TAIL / tries) * np.nanstd(resampled):
            verdict = Verdict.CLEAR
        else:
            verdict = Verdict.DOUBTFUL
        return cls(value, low, high, verdict)
