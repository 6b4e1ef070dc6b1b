"""Confidence bounds on a share, such as that of wrong answers."""

import numpy as np
from scipy.special import betaincinv

from conceptbag.arrays.matrices import Floats

CONFIDENCE = 0.9  # that a precision holds


def texts_needed(precision: float) -> int:
    """The fewest held-out texts that can show a precision, if all are right."""
    return int(np.ceil(np.log(1 - CONFIDENCE) / np.log(precision)))


def confidence_for_each_cut(texts: float, precision: float) -> float:
    """What each cut must reach, for `CONFIDENCE` to hold over all the cuts that are tried.

    The more texts, the more chances there are of a lucky stretch. The allowance is set by the exact
    chance that any cut passes when every answer is just under the precision.
    """
    chances = np.log(max(1, texts / texts_needed(precision)))
    return float(1 - (1 - CONFIDENCE) / (1 + chances / 2) ** 2)


def upper_bound(
    part: Floats, total: Floats, confidence: float, squares: Floats | None = None, unseen: float = 1
) -> Floats:
    """On `part` / `total`, by Clopper and Pearson (1934).

    For weighted answers, `squares` sums the squared weights in the part, and `unseen` is the weight
    of one more. That is the bound of Fay and Feuer (1997) for a standardised rate, with a beta
    distribution for their gamma.
    """
    scale = 1 if squares is None else (squares + unseen**2) / (part + unseen)
    bound = betaincinv((part + unseen) / scale, (total - part) / scale, confidence)
    return np.where(part >= total, 1, bound)


def lower_bound(part: Floats, total: Floats, confidence: float) -> Floats:
    return 1 - upper_bound(total - part, total, confidence)
