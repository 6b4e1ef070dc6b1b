"""Krippendorff's alpha (2011) with its interval, for each class and for all together.

A class's alpha is that of the yes or no that each coder gave it. Over all classes, two answers are
as far apart as the number of labels that only one of them has. With one label a text, that is the
usual alpha for nominal data. All work is on sparse matrices of texts by classes.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.special import stdtrit

from conceptbag.arrays.matrices import Floats, Matrix, with_values
from conceptbag.arrays.shortlists import row_numbers
from conceptbag.evaluate.stats.gains import LEAST_EXAMPLES, LEVEL, Gain

_NEGLIGIBLE = 1e-18  # a variance that is mere rounding
_LEAST_SPREAD = 1e-12  # a share of 1 can come out as 1 less 1e-16


class Alphas(NamedTuple):
    """Each has an entry for all classes together, and then one for each class."""

    texts: Floats  # to which somebody gave the class
    alpha: Floats  # NaN if all answers are the same
    low: Floats  # NaN if the texts are too few
    high: Floats


@dataclass(frozen=True)
class Coincidences:
    """What each text adds to alpha. Each answer counts once, however many it is paired with."""

    answers: Floats  # for each text
    given: Matrix  # texts by classes: how many of the answers have the class
    disputed: Matrix  # likewise: how many of those the answer that they are paired with lacks

    @classmethod
    def among(cls, counts: Matrix, coders: Floats) -> Self:
        """Every coder of a text with every other. `counts` says how many gave each class."""
        own = coders[row_numbers(counts)]
        return cls(
            coders, counts, with_values(counts, counts.data * (own - counts.data) / (own - 1))
        )

    @classmethod
    def between(cls, labels: Matrix, counts: Matrix, coders: Floats) -> Self:
        """One more answer for each text, such as a model's, with each of these coders in turn."""
        repeated = with_values(labels, coders[row_numbers(labels)])
        return cls(2 * coders, counts + repeated, abs(counts - repeated))

    @cached_property
    def _total(self) -> float:
        return float(self.answers.sum())

    @cached_property
    def _sizes(self) -> Floats:
        return self.given.sum(axis=0)

    @cached_property
    def _expected(self) -> Floats:
        """The disputed labels if the answers were paired by chance, in all and by class."""
        return _with_total(self._sizes * (self._total - self._sizes) / max(self._total - 1, 1))

    @cached_property
    def _ratios(self) -> Floats:
        """The observed disagreement over the expected, which is 1 less alpha."""
        return _divided(_with_total(self.disputed.sum(axis=0)), self._expected)

    @cached_property
    def _slopes(self) -> tuple[Floats, Floats]:
        """How a class's expected disagreement grows with one more label, and one more answer."""
        shares = self._sizes / max(self._total, 1)
        return 1 - 2 * shares, shares**2

    @cached_property
    def _influence(self) -> Floats:
        """How far each text moves the ratio of all classes (the delta method)."""
        by_label, by_answer = self._slopes
        expected = self.given @ by_label + self.answers * by_answer.sum()
        moves = (self.disputed.sum(axis=1) - self._ratios[0] * expected) / self._expected[0]
        return moves - moves.mean()

    def _class_variances(self) -> Floats:
        """The same influences for each class, squared and summed without making them dense."""
        ratios, (by_label, by_answer) = self._ratios[1:], self._slopes
        scaled = self.given.data * np.nan_to_num(ratios * by_label)[self.given.indices]
        sparse, dense = self.disputed - with_values(self.given, scaled), ratios * by_answer
        squares = (sparse * sparse).sum(axis=0) - 2 * dense * (self.answers @ sparse)
        return _divided(squares + dense**2 * (self.answers**2).sum(), self._expected[1:] ** 2)

    def alphas(self) -> Alphas:
        """The 95% intervals are over texts, for these coders.

        Each is Wilson's for the share of labels that are disputed, with alpha's variance. So it is
        skewed as alpha is, and has a width even if the coders never disagreed.
        """
        by_class = np.bincount(self.given.indices, minlength=self.given.shape[1])
        texts = np.append(len(self.answers), by_class)
        whole = (self._influence**2).sum() if self._expected[0] else np.nan
        variances = np.append(whole, self._class_variances()) * _divided(texts, texts - 1)
        by_chance = _divided(self._expected, _with_total(self._sizes))
        shares = (self._ratios * by_chance).clip(0, 1)
        spreads, variances = shares * (1 - shares), variances * by_chance**2
        has_spread = (spreads > _LEAST_SPREAD) & (variances > _NEGLIGIBLE)
        pulls = np.where(has_spread, _divided(variances, spreads), _divided(1, texts))
        pulls *= stdtrit(np.maximum(texts - 1, 1), 1 - LEVEL / 2) ** 2
        middles, reaches = shares + pulls / 2, np.sqrt(pulls * spreads + pulls**2 / 4)
        scales = np.where(texts >= LEAST_EXAMPLES, (1 + pulls) * by_chance, 0)
        low, high = (1 - _divided(middles + sign * reaches, scales) for sign in (1, -1))
        return Alphas(texts, 1 - self._ratios, low.clip(-1), high.clip(max=1))

    def over(self, other: "Coincidences") -> Gain:
        """This alpha of all classes less the other's, which is of the same texts."""
        value, texts = float(other._ratios[0] - self._ratios[0]), len(self.answers)
        if texts < LEAST_EXAMPLES or np.isnan(value):
            return Gain.untested(value)
        squares = (self._influence - other._influence) ** 2
        # Where few texts are disputed, the variance rests on those few.
        freedom = squares.sum() ** 2 / (squares**2).sum() if squares.sum() > _NEGLIGIBLE else texts
        return Gain.judged(value, float(squares.sum() * texts / (texts - 1)), float(freedom))


def _with_total(by_class: Floats) -> Floats:
    return np.append(by_class.sum(), by_class)


def _divided(parts: Floats | float, wholes: Floats) -> Floats:
    return np.divide(parts, wholes, out=np.full(len(wholes), np.nan), where=wholes > 0)
