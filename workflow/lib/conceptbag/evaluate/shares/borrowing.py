"""Shares for groups with few checked texts, which borrow from the other groups' checks.

The model's own share is moved by its mean error in all groups. How much that error differs from
group to group is learned from the checked texts, and widens the interval (Fay and Herriot, 1979).
"""

import numpy as np
from scipy.special import softmax

from conceptbag.arrays.matrices import Floats
from conceptbag.evaluate.shares.estimate import Estimate
from conceptbag.evaluate.shares.intervals import Z
from conceptbag.evaluate.shares.powered import Sums

ENOUGH_CHECKED = 20  # for a group's interval to rest on its own checked texts alone

# How far a group's error may lie from the mean error, and the belief in that before any check.
_SPREADS, _BELIEFS = (0, 0.25, 0.5, 1, 2, 4), (0.3, 0.2, 0.2, 0.15, 0.1, 0.05)
_NINE_IN_TEN = 1.28  # standard errors, on one side
_UNIT_OF_SPREAD = 0.15  # of the standard deviation of a label


def with_borrowing(own: Sums, plain: Sums, file: Sums, model: Estimate) -> Estimate:
    """`plain` is like `own`, with the probabilities at full weight. So is the whole `file`."""
    direct = own.estimate()
    variance = _variance_between_groups(plain, file) + (file.half_width() / Z) ** 2
    down, up = (np.hypot(model.share - end, Z * np.sqrt(variance)) for end in model[1:])
    borrowed = (model.share + file.mean_error).clip(0, 1)
    # The share of a group's own texts is known once all of them are checked.
    unchecked = (1 - own.checked / own.texts.clip(1)).clip(0)
    noise = own.half_width() / Z * np.sqrt(unchecked)
    trust = variance / (variance + noise**2)
    # A group may be unlike all others, so it stays within a standard error of its own checks.
    step = ((1 - trust) * (borrowed - direct.share)).clip(-noise, noise)
    share = np.where(own.weights > 0, direct.share + step, borrowed)
    # For the same reason, its interval reaches as far as its own checks put it 9 times in 10.
    spread = np.maximum(own.error_variance, file.error_variance) / own.checked.clip(1)
    reach = _NINE_IN_TEN * np.sqrt(spread)
    low = np.fmin(share - down, direct.share - reach).clip(direct.low)
    high = np.fmax(share + up, direct.share + reach).clip(max=direct.high)
    has_enough = own.checked > ENOUGH_CHECKED - 0.5
    alone = Estimate.around(share, direct.low, direct.high)
    both = alone.where(has_enough, Estimate.around(share, low, high))
    return both.where(~np.isnan(model.share), direct)


def _variance_between_groups(groups: Sums, file: Sums) -> Floats:
    """For each class, the posterior mean of the variance of the model's error."""
    groups = Sums(*(own[groups.weights[:, 0] > 0] for own in groups))
    freedom = groups.checked - 1
    within = (groups.error_variance * freedom).sum(axis=0) + 2 * file.error_variance[0]
    noise = (within / (freedom.sum(axis=0) + 2) + 1e-9) / groups.checked
    # A group with most of the checked texts cannot lie far from their mean.
    weights = 1 - groups.weights / file.weights
    distances = (groups.mean_error - file.mean_error) ** 2
    unit = _UNIT_OF_SPREAD * np.sqrt(file.share * (1 - file.share)) + abs(file.mean_error) / 2
    variances = (np.array(_SPREADS)[:, None] * unit) ** 2
    logs = [
        -(distances / (own + noise) + weights * np.log(own + noise)).sum(axis=0) / 2
        for own in variances
    ]
    return (softmax(logs + np.log(_BELIEFS)[:, None], axis=0) * variances).sum(axis=0)
