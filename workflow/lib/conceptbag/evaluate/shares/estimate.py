"""Shares from the model alone, for texts that are like its training texts but for their mix."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix, with_values
from conceptbag.evaluate.shares.intervals import Evidence
from conceptbag.evaluate.shares.known_errors import CONFUSED, KnownErrors
from conceptbag.evaluate.shares.likeliest_mix import adjusted, likeliest_mix, mean_chances, tidied
from conceptbag.evaluate.shares.scored_groups import ScoredGroups, summing
from conceptbag.evaluate.shares.shrinking import shrunk_file, shrunk_groups

_HIDDEN_FOR_EACH_FOUND = 2  # texts of a class that cannot be told, which pass for other classes


class Estimate(NamedTuple):
    """Each is groups by classes. A share that cannot be told is NaN, and lies between 0 and 1."""

    share: Floats
    low: Floats
    high: Floats

    @classmethod
    def around(cls, share: Floats, low: Floats, high: Floats) -> Self:
        """With bounds that take the share in."""
        return cls(share, np.fmin(low, share).clip(0), np.fmax(high, share).clip(max=1))

    @classmethod
    def untold(cls, shape: tuple[int, ...]) -> Self:
        return cls(np.full(shape, np.nan), np.zeros(shape), np.ones(shape))

    @property
    def told_groups(self) -> Booleans:
        """Those that have a share of some class."""
        return (~np.isnan(self.share)).sum(axis=1) > 0

    def where(self, is_kept: Booleans, other: "Estimate") -> Self:
        return type(self)(*(np.where(is_kept, *pair) for pair in zip(self, other, strict=True)))

    def only(self, is_told: Booleans) -> Self:
        return self.where(is_told, self.untold(self.share.shape))

    def widened(self, down: Floats, up: Floats) -> Self:
        return self.around(self.share, self.low - down, self.high + up)


@dataclass(frozen=True)
class Corrected:
    """Some groups' scores, with the mix of classes that they are corrected for."""

    scored: ScoredGroups
    errors: KnownErrors | None  # None if the model has no held-out texts to correct by
    likeliest: Floats  # each group's mix, by EM
    mix: Floats  # the same, with its noise taken back
    luck: Floats  # the variance of the likeliest shares, from the luck of the group's texts
    estimate: Estimate

    @classmethod
    def of(
        cls,
        scored: ScoredGroups,
        errors: KnownErrors | None,
        above: "tuple[Corrected, Integers] | None" = None,
    ) -> Self:
        """`above` is some larger groups, such as the whole file, and which of them each is in."""
        if errors is None:
            none = np.zeros(scored.sums.shape)
            return cls(scored, None, none, none, none, Estimate.untold(none.shape))
        parents = above and (above[0].likeliest[above[1]], above[0].mix[above[1]])
        likeliest = likeliest_mix(scored, errors, parents[0] if parents else errors.usual)
        evidence = Evidence(scored, errors, likeliest)
        variances = evidence.variances()
        if parents:
            mix = shrunk_groups(likeliest, errors.usual, parents, variances)
        else:
            mix = shrunk_file(likeliest, errors, variances)
        mix, (low, high) = tidied(mix, errors), evidence.bounds()
        share = mean_chances(scored, errors, mix)
        if errors.exclusive:
            share /= share.sum(axis=1, keepdims=True).clip(1e-9)
            is_hidden = ~errors.can_tell & (errors.obstacles != CONFUSED)
            hidden = (share @ is_hidden)[:, None]
            low, high = low * (1 - _HIDDEN_FOR_EACH_FOUND * hidden), high / (1 - hidden).clip(1e-9)
        is_told = errors.can_tell & (scored.sizes > 0)[:, None]
        luck = 4 * likeliest * (1 - likeliest) * variances[0]
        return cls(
            scored, errors, likeliest, mix, luck, Estimate.around(share, low, high).only(is_told)
        )

    def as_mean_of(self, parts: "Corrected", numbers: Integers) -> Self:
        """With shares that add up from those of its parts. `numbers` has the group of each."""
        sums = np.nan_to_num(parts.estimate.share) * parts.scored.sizes[:, None]
        share = summing(numbers, len(self.mix)) @ sums / self.scored.sizes.clip(1)[:, None]
        estimate = Estimate.around(share, *self.estimate[1:]).only(~np.isnan(self.estimate.share))
        return replace(self, estimate=estimate)

    @property
    def mean_chances(self) -> Floats:
        """Groups by classes: the mean of the corrected probabilities."""
        if self.errors is None:
            return self.scored.sums / self.scored.sizes.clip(1)[:, None]
        return mean_chances(self.scored, self.errors, self.mix)

    def chances_of(self, chances: Matrix, groups: Integers) -> Matrix:
        """The corrected probabilities of some texts of these groups."""
        if self.errors is None:
            return chances
        texts = ScoredGroups.of(chances, groups, len(self.mix))
        return with_values(chances, adjusted(texts, self.errors, self.mix))
