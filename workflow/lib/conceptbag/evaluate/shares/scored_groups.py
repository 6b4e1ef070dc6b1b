"""The probabilities of some groups' texts, in a size that does not grow with the texts.

Each group keeps its number of texts, the sum of each class's probabilities, and a bounded number of
texts' probabilities. Past that bound, a kept text stands for several that scored much like it.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack

from conceptbag.arrays.matrices import Floats, Integers, Matrix, with_values
from conceptbag.arrays.shortlists import best_first, row_numbers

_MOST_TEXTS, _MOST_SCORES = 200_000, 3_000_000  # that all groups keep together
_BALANCING_ROUNDS = 20


@dataclass(frozen=True)
class ScoredGroups:
    chances: Matrix  # sparse, kept texts by classes
    groups: Integers  # of each kept text
    weights: Floats  # how many texts each stands for
    sums: Floats  # groups by classes: the probabilities of all texts

    @classmethod
    def of(cls, chances: Matrix, groups: Integers, count: int) -> Self:
        """With every text kept. `count` is the number of groups."""
        weights = np.ones(len(groups))
        return cls(chances, groups, weights, (summing(groups, count) @ chances).toarray())

    @cached_property
    def sizes(self) -> Floats:
        """The number of each group's texts."""
        return np.bincount(self.groups, self.weights, len(self.sums)).round().astype(float)

    @cached_property
    def kept(self) -> Integers:
        return np.bincount(self.groups, minlength=len(self.sums))

    @cached_property
    def rows(self) -> Integers:
        """The kept text of each stored probability."""
        return row_numbers(self.chances).astype(np.intp)

    @cached_property
    def cells(self) -> Integers:
        """Each stored probability's place in a flattened array of groups by classes."""
        return self.groups[self.rows].astype(np.intp) * self.sums.shape[1] + self.chances.indices

    @cached_property
    def _portions(self) -> Floats:
        return (self.weights / self.sizes[self.groups])[self.rows]

    def mean(self, values: Floats) -> Floats:
        """Groups by classes, from a value for each stored probability. The others count as 0."""
        totals = np.bincount(self.cells, self._portions * values, self.sums.size)
        return np.asarray(totals, float).reshape(self.sums.shape)

    def spread(self, values: Floats) -> Floats:
        """A value for each stored probability, from groups by classes."""
        return np.broadcast_to(values, self.sums.shape).ravel()[self.cells]

    def text_sums(self, values: Floats) -> Floats:
        """For each kept text, from a value for each stored probability."""
        return with_values(self.chances, values) @ np.ones(self.sums.shape[1], values.dtype)

    @cached_property
    def remainder(self) -> Floats:
        """Groups by classes: the mean probability of all texts less that of the kept ones."""
        return self.sums / self.sizes.clip(1)[:, None] - self.mean(self.chances.data)

    def merged(self, new_groups: Integers, count: int) -> Self:
        """`new_groups` has the number that each group is to have."""
        sums = summing(new_groups, count) @ self.sums
        return replace(self, groups=new_groups[self.groups], sums=sums)

    def thinned(self, rng: np.random.Generator) -> Self:
        """Within the bounds. A large group keeps texts at even steps along their best scores."""
        texts = len(self.groups)
        room = min(_MOST_TEXTS, _MOST_SCORES * texts // max(1, self.chances.nnz))
        if texts <= room:
            return self
        most = _even_share(self.kept, room)
        best, chance = (own[:, 0] for own in best_first(self.chances, 1))
        order = np.lexsort((chance, best, self.groups))
        groups, weights = self.groups[order], self.weights[order]
        steps, starts = (self.sizes / most)[groups], np.cumsum(self.sizes) - self.sizes
        ends = (np.cumsum(weights) - starts[groups]) / steps + rng.random(len(starts))[groups]
        drawn = (np.floor(ends) - np.floor(ends - weights / steps)) * steps
        weights = np.where(self.kept[groups] > most, drawn, weights)
        weights *= (self.sizes / np.bincount(groups, weights, len(starts)).clip(1e-9))[groups]
        kept = weights > 0
        return type(self)(self.chances[order[kept]], groups[kept], weights[kept], self.sums)

    def balanced(self) -> Self:
        """With weights that bring the kept texts' probabilities close to those of all texts."""
        if (self.weights == 1).all():
            return self
        own, values = self, self.chances.data
        totals = self.text_sums(values) + 1e-9
        wanted = self.sums / self.sizes.clip(1)[:, None]
        for _ in range(_BALANCING_ROUNDS):
            ratios = ((wanted + 1e-12) / (own.mean(values) + 1e-12)).clip(0.8, 1.25)
            weights = own.weights * (self.text_sums(values * self.spread(ratios)) + 1e-9) / totals
            sizes = np.bincount(self.groups, weights, len(self.sums)).clip(1e-9)
            own = replace(self, weights=weights * (self.sizes / sizes)[self.groups])
        return own


class Tally:
    """Gathers `ScoredGroups` from a stream of batches."""

    def __init__(self, classes: int) -> None:
        self._sums = np.zeros((1, classes))
        none = csr_array((0, classes), dtype=np.float32)
        self._parts: list[tuple[Matrix, Integers, Floats]] = [(none, np.zeros(0, int), np.zeros(0))]
        self._texts = self._scores = 0  # since the last thinning
        self._rng = np.random.default_rng(0)

    def add(self, chances: Matrix, groups: Integers) -> None:
        self._grow(groups.max(initial=0) + 1)
        np.add.at(self._sums, (groups[row_numbers(chances)], chances.indices), chances.data)
        self._parts.append((chances, groups, np.ones(len(groups))))
        self._texts, self._scores = self._texts + len(groups), self._scores + chances.nnz
        if self._texts > _MOST_TEXTS or self._scores > _MOST_SCORES:
            own = self.gathered(len(self._sums))
            self._parts, self._texts, self._scores = [(own.chances, own.groups, own.weights)], 0, 0

    def gathered(self, count: int) -> ScoredGroups:
        """`count` is the number of groups."""
        self._grow(count)
        chances, groups, weights = zip(*self._parts, strict=True)
        whole = vstack(chances, format="csr"), np.concatenate(groups), np.concatenate(weights)
        return ScoredGroups(*whole, self._sums[:count]).thinned(self._rng)

    def _grow(self, count: int) -> None:
        if count > len(self._sums):
            self._sums = np.pad(self._sums, ((0, count - len(self._sums)), (0, 0)))


def summing(groups: Integers, count: int) -> Matrix:
    """The matrix that sums rows by their groups."""
    places = groups, np.arange(len(groups))
    return csr_array((np.ones(len(groups)), places), shape=(count, len(groups)))


def _even_share(sizes: Integers, room: int) -> int:
    """The most that a group may keep, if smaller groups keep all and there is so much room."""
    sizes = np.sort(sizes)
    shares = (room - np.cumsum(sizes) + sizes) // np.arange(len(sizes), 0, -1)
    return int(max(1, shares[np.argmax(shares < sizes)]))
