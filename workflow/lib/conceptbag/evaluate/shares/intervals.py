"""95% intervals for shares that the model alone has estimated.

A share is in the interval unless the group's scores speak against it by more than two kinds of luck
allow: that of which texts are in the group, and that of the model's errors. The second is known
from the held-out texts, as far as their number allows, and as far as new texts are like them.
"""

from collections.abc import Callable

import numpy as np

from conceptbag.arrays.matrices import Booleans, Floats
from conceptbag.evaluate.shares.known_errors import UNCHECKED, KnownErrors
from conceptbag.evaluate.shares.likeliest_mix import NEAR_ZERO, adjusted
from conceptbag.evaluate.shares.scored_groups import ScoredGroups

Z = 1.96
# Allowances for new texts that are harder or easier than the held-out ones. They were set on
# training texts that were held back, for a coverage of 95%.
_DRIFT = 0.18  # the standard deviation of a shift in a class's log odds, if its signal is full
_LEAST_SIGNAL_OF_SEVERAL = 0.7  # with several labels, a weak class drifts with the others
_HIDDEN_ERRORS = 0.1  # as a part of the errors that the held-out texts show
_UNSEEN_ERRORS = 2.0  # that as many more held-out texts could have had
_UNSEEN_TEXTS = 2.3  # widens the bound on a class that no text of a group has to the rule of three
_THINNING_COST = 0.1  # of the variance that a simple random sample of the kept texts would add
_SMALLEST_STEP, _STEPS = 1e-4, (0.005, 0.04, 0.15, 0.4, 0.7)  # as parts of the way to 0 or 1
_HALVINGS = 6


def angle(share: Floats) -> Floats:
    """The scale on which the luck of a count is the same at every share."""
    return np.arcsin(np.sqrt(np.clip(share, 0, 1)))


def share_at(angles: Floats) -> Floats:
    return np.sin(angles.clip(0, np.pi / 2)) ** 2


def worth_in_texts(scored: ScoredGroups) -> Floats:
    """A column with each group's size, less what is lost by keeping only some of its texts."""
    sizes, kept = scored.sizes.clip(1), scored.kept.clip(1)
    return 1 / (1 / sizes + _THINNING_COST * (1 / kept - 1 / sizes))[:, None]


class Evidence:
    """What each group's scores say of each class's share, with the other classes' ratios fixed."""

    def __init__(self, scored: ScoredGroups, errors: KnownErrors, mix: Floats) -> None:
        chances = adjusted(scored, errors, mix).clip(1e-30, 1 - 1e-12)
        if errors.exclusive:  # EM leaves the unchecked classes alone, whatever room they take
            is_fixed = errors.obstacles == UNCHECKED
            room = 1 - scored.mean(chances) @ is_fixed
            mix = mix * (room / (1 - mix @ is_fixed).clip(NEAR_ZERO)).clip(NEAR_ZERO)[:, None]
            mix = mix.clip(max=1 - NEAR_ZERO)
        self._scored, self._errors, self._mix = scored, errors, mix
        # How much likelier each text's scores are with the class than without it.
        self._ratios = chances / (1 - chances) * scored.spread((1 - mix) / mix)
        self._unlisted = (1 - scored.mean(np.ones(len(chances)))).clip(0)
        self._at_mix = self._log_likelihood(mix)
        # What a held-out text weighs in this group, if it is of the text's other classes.
        weights = chances * scored.spread(mix / errors.examples)
        totals = scored.text_sums(chances)
        none = ((1 - totals).clip(0) + 1e-9)[scored.rows]
        others = (scored.text_sums(weights)[scored.rows] - weights).clip(0) + none / errors.texts
        others /= (totals[scored.rows] - chances).clip(0) + none
        self._others_weight = others / scored.spread(1 - mix)
        least_signal = 0 if errors.exclusive else _LEAST_SIGNAL_OF_SEVERAL
        self._drift, self._texts = _DRIFT * errors.signal.clip(least_signal), worth_in_texts(scored)

    def bounds(self) -> tuple[Floats, Floats]:
        """The low and the high ones, groups by classes."""
        errors, mix = self._errors, self._mix
        down, up = (abs(_furthest(self._allows, mix, side) - mix) for side in (-1, 1))
        # No score shows a text that is mistaken with certainty, nor one that was not drawn.
        weights, widening = mix / errors.examples, (1 + errors.blur) / 2
        others = (weights.sum(axis=1, keepdims=True) - weights) / max(1, mix.shape[1] - 1)
        false = _UNSEEN_ERRORS * others + _HIDDEN_ERRORS * (mix @ errors.mistaken)
        missed = _UNSEEN_ERRORS * weights + _HIDDEN_ERRORS * mix * errors.signal * (
            1 - errors.signal
        )
        undrawn = _UNSEEN_TEXTS / self._texts
        down = np.sqrt((widening * down) ** 2 + false**2 + (undrawn * mix) ** 2)
        up = np.sqrt((widening * up) ** 2 + missed**2 + (undrawn * (1 - mix)) ** 2)
        up = up if errors.exclusive else np.hypot(up, self._second_labels())
        remainder = abs(self._scored.remainder)
        return (mix - down - remainder).clip(0), (mix + up + remainder).clip(max=1)

    def variances(self) -> tuple[Floats, Floats]:
        """Of the mix's angles: from the luck of the group's texts, and from the model's errors."""
        mix, errors = self._mix, self._errors
        _, doubt, variance = self._fit(mix)
        spread = mix * (1 - mix)
        signal = np.maximum(1 - doubt / spread, errors.signal)
        return 1 / (4 * self._texts * signal), variance * errors.blur**2 / (4 * spread * signal**2)

    def _second_labels(self) -> Floats:
        """A class that comes along with another has weak scores, which EM gives to that other."""
        scored, errors, mix = self._scored, self._errors, self._mix
        along = (mix / errors.usual - 1).clip(0) @ errors.companions / errors.texts
        # A text with many labels would count once for each of them.
        along /= (errors.companions.sum(axis=0) / (errors.usual * errors.texts)).clip(1)
        along *= (3 * (1 - errors.signal)).clip(max=1)  # a class with sure scores is seen anyway
        return along + (scored.sums / scored.sizes.clip(1)[:, None] - mix).clip(0) / 2

    def _allows(self, shares: Floats) -> Booleans:
        shares = shares.clip(NEAR_ZERO, 1 - NEAR_ZERO)
        deviance = 2 * self._texts * (self._at_mix - self._log_likelihood(shares))
        gap, doubt, variance = self._fit(shares)
        variance += (self._drift * doubt) ** 2
        # Each term is a variance, as a ratio to the squared distance from the estimate.
        return 1 / deviance.clip(1e-9) + variance / (gap**2).clip(1e-300) >= 1 / Z**2

    def _log_likelihood(self, shares: Floats) -> Floats:
        each = np.log1p(self._scored.spread(shares) * (self._ratios - 1))
        return self._scored.mean(each) + self._unlisted * np.log1p(-shares)

    def _fit(self, shares: Floats) -> tuple[Floats, Floats, Floats]:
        """Three things about each mean probability, if these were the shares.

        They are its distance from the share, the part of it that is expected to be false, and its
        variance from the model's errors.
        """
        scored = self._scored
        odds = self._ratios * scored.spread(shares / (1 - shares))
        against = 1 / (1 + odds)
        chances = odds * against
        doubts = chances * against
        doubt = scored.mean(doubts)
        missed = scored.mean(doubts * against) * shares / self._errors.examples
        false = scored.mean(doubts * chances * self._others_weight) * (1 - shares)
        return scored.mean(chances) - shares, doubt, missed + false


def _furthest(allows: Callable[[Floats], Booleans], start: Floats, side: int) -> Floats:
    """The nearest share on one side of the start that is not allowed.

    It steps outwards first, since near 0 or 1 one text rules, and a share may be allowed again.
    """
    origin = angle(start)
    room = origin if side < 0 else np.pi / 2 - origin
    inside, outside = np.full(start.shape, _SMALLEST_STEP), np.ones(start.shape)
    for step in _STEPS:
        is_open, is_allowed = outside == 1, allows(share_at(origin + side * step * room))
        inside[is_open & is_allowed], outside[is_open & ~is_allowed] = step, step
    for _ in range(_HALVINGS):
        middle = np.sqrt(inside * outside)
        is_allowed = allows(share_at(origin + side * middle * room))
        inside[is_allowed], outside[~is_allowed] = middle[is_allowed], middle[~is_allowed]
    return share_at(origin + side * outside * room)
