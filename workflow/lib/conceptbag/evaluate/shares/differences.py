"""Which differences between groups and periods are more than noise.

The groups share one model. So its errors cancel in a difference, as far as the groups have the same
mix of classes, and two shares can differ clearly although their intervals overlap.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtr

from conceptbag.arrays.matrices import Booleans, Floats, Matrix
from conceptbag.evaluate.shares.estimate import Corrected
from conceptbag.evaluate.shares.groups import Groups
from conceptbag.evaluate.shares.intervals import Z, worth_in_texts
from conceptbag.evaluate.shares.likeliest_mix import adjusted
from conceptbag.evaluate.shares.powered import Sums
from conceptbag.evaluate.stats.gains import LEVEL, holm

_LEAST_FOR_HALVES = 4  # periods
_DOUBT_OF_MISTAKES = 0.3  # the standard deviation, as a ratio, of the rate of a confusion


class Comparison(NamedTuple):
    """Some groups, against the rest of a larger set."""

    name: str
    against: str
    part: list[int]
    whole: list[int]


class Difference(NamedTuple):
    comparison: Comparison
    column: int  # of the class
    share: float
    other_share: float
    p: float  # corrected for all comparisons


class Differences(NamedTuple):
    clear: list[Difference]  # the largest first
    tested: int
    is_mirrored: bool  # there are two classes that sum to one, and only the second is tested

    def with_each_class(self) -> Iterator[tuple[Comparison, int]]:
        """Each clear difference, with the column of each class that it is about."""
        for own in self.clear:
            yield from (
                (own.comparison, at) for at in ((0, 1) if self.is_mirrored else [own.column])
            )


class Comparisons:
    """Each series against the others, each of its periods against the others, and its halves."""

    def __init__(self, groups: Groups, is_usable: Booleans) -> None:
        self.all = list(_comparisons(groups, is_usable))
        wholes = {id(own.whole): own.whole for own in self.all}  # many share one
        places = {key: place for place, key in enumerate(wholes)}
        self._whole_of = [places[id(own.whole)] for own in self.all]
        self._parts = _members([own.part for own in self.all], len(is_usable))
        self._wholes = _members(list(wholes.values()), len(is_usable))

    def sides(self, sums: Floats) -> Floats:
        """From groups by classes, to two sides by comparisons by classes."""
        parts = self._parts @ sums
        return np.array([parts, (self._wholes @ sums)[self._whole_of] - parts])

    def p_by_model(self, groups: Corrected, file: Corrected) -> Floats:
        """The scores must differ, and by more than other classes' differences can explain."""
        scored, errors = groups.scored, groups.errors
        assert errors
        sizes = scored.sizes[:, None]
        chances = adjusted(scored, errors, np.broadcast_to(file.mix, scored.sums.shape))
        texts = self.sides(sizes)
        # The variance of a side's mean, if that of one text is 1.
        noise = (self.sides(sizes**2 / worth_in_texts(scored)) / texts**2).sum(axis=0)
        sums = self.sides(sizes * (scored.mean(chances) + scored.remainder))
        mean = sums.sum(axis=0) / texts.sum(axis=0)
        squares = self.sides(sizes * scored.mean(chances**2)).sum(axis=0) / texts.sum(axis=0)
        gap = np.subtract(*sums / texts)
        # Bernstein's term, since one sure text of a rare class moves a small side's mean far.
        skew = (np.subtract(*1 / texts) * gap * np.sign(0.5 - mean) / 3).clip(0)
        first = gap / np.sqrt(noise * (squares - mean**2).clip(0) + skew + 1e-18)

        gap = np.subtract(*self.sides(sizes * groups.likeliest) / texts)
        luck = (self.sides(sizes**2 * groups.luck) / texts**2).sum(axis=0).clip(0)
        spilt = (_DOUBT_OF_MISTAKES * abs(gap) @ errors.mistaken) ** 2
        spilt += gap**2 / errors.examples @ errors.mistaken
        has_third_class = not errors.exclusive or gap.shape[1] > 2
        second = gap / np.sqrt(luck + has_third_class * spilt / errors.signal**2 + 1e-18)
        return 2 * ndtr(-np.minimum(abs(first), abs(second)) * (first * second > 0))

    def p_by_checks(self, sums: Sums) -> Floats:
        one, other = (Sums(*own) for own in zip(*map(self.sides, sums), strict=True))
        z = Z * abs(one.share - other.share) / np.hypot(one.half_width(), other.half_width())
        return np.where((one.weights > 0.5) & (other.weights > 0.5), 2 * ndtr(-z), np.nan)

    def differences(self, p: Floats, shares: Floats, sizes: Floats) -> Differences:
        """`p` is comparisons by classes, with NaN for no test. `shares` is groups by classes."""
        weights = sizes[:, None] * ~np.isnan(shares)
        texts = self.sides(weights)
        one, other = self.sides(weights * np.nan_to_num(shares)) / texts.clip(1)
        is_tested, corrected = ~np.isnan(p) & (texts > 0.5).all(axis=0), np.ones(p.shape)
        totals = shares.sum(axis=1)
        is_mirrored = shares.shape[1] == 2 and np.allclose(totals[~np.isnan(totals)], 1)
        is_mirrored = is_mirrored and not np.isnan(totals).all()
        is_tested[:, 0] &= not is_mirrored
        corrected[is_tested] = holm(p[is_tested])
        clear = [
            Difference(
                self.all[row], column, *(own[row, column] for own in (one, other, corrected))
            )
            for row, column in np.argwhere(corrected < LEVEL).tolist()
        ]
        clear.sort(key=lambda own: -abs(own.share - own.other_share))
        return Differences(clear, int(is_tested.sum()), is_mirrored)


def _comparisons(groups: Groups, is_usable: Booleans) -> Iterator[Comparison]:
    series = {name: [g for g in own if is_usable[g]] for name, own in groups.series.items()}
    series = {name: own for name, own in series.items() if own}
    yield from _each_against_the_rest(series, "the other groups")
    for name, own in series.items():
        dated, prefix = list(filter(groups.is_dated, own)), f"{name} · " * bool(name)
        others = f"{'its' if name else 'the'} other {groups.per}s"
        yield from _each_against_the_rest({groups.title(g): [g] for g in dated}, others)
        if len(dated) >= _LEAST_FOR_HALVES:
            halves = dated[len(dated) // 2 :], dated[: len(dated) // 2]
            late, early = (" to ".join(groups.names[h[at]][-1] for at in (0, -1)) for h in halves)
            yield Comparison(prefix + late, early, halves[0], dated)


def _each_against_the_rest(parts: dict[str, list[int]], rest: str) -> Iterator[Comparison]:
    names, whole = list(parts), [group for own in parts.values() for group in own]
    if len(names) == 2:
        yield Comparison(names[1], names[0], parts[names[1]], whole)
    elif len(names) > 2:
        yield from (Comparison(name, rest, own, whole) for name, own in parts.items())


def _members(sets: list[list[int]], groups: int) -> Matrix:
    columns = np.array([group for own in sets for group in own], int)
    offsets = np.cumsum([0, *map(len, sets)])
    return csr_array((np.ones(len(columns)), columns, offsets), shape=(len(sets), groups))
