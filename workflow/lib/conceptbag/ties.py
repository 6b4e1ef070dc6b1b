"""What ties documents to one side of a split, besides their words: a group, and a date."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from conceptbag.errors import InputError
from conceptbag.matrices import Booleans, Integers

UNKNOWN = -1

_COLUMNS = ("own_group", "date_rank")
_MOST_CHAINED = 0.1  # of the documents


class Ties(NamedTuple):
    """Each is None, or has a number for each document."""

    groups: Integers | None = None  # a document with no group has one of its own
    dates: Integers | None = None  # their ranks, or UNKNOWN

    @classmethod
    def of(
        cls, groups: Sequence[object] | None, dates: Sequence[str | None] | None, more: int = 0
    ) -> Self:
        """The dates are in ISO 8601. So many `more` documents follow, which have neither."""
        numbers, ranks = None, None
        if groups is not None:
            known: dict[object, int] = {}
            names = (object() if name is None else name for name in [*groups, *[None] * more])
            numbers = np.array([known.setdefault(name, len(known)) for name in names], int)
        if dates is not None:
            rank_of = {date: rank for rank, date in enumerate(sorted(set(filter(None, dates))))}
            ranks = np.array([rank_of.get(d or "", UNKNOWN) for d in [*dates, *[None] * more]], int)
        return cls(numbers, ranks)

    @classmethod
    def in_table(cls, table: Any) -> Self:
        """From an Arrow table with its `columns`."""
        found = (table[name] if name in table.column_names else None for name in _COLUMNS)
        return cls(*(None if own is None else np.array(own.to_pylist(), int) for own in found))

    def columns(self) -> dict[str, Integers]:
        return {name: own for name, own in zip(_COLUMNS, self, strict=True) if own is not None}

    def take(self, rows: Integers | Booleans) -> "Ties":
        return Ties(*(None if own is None else own[rows] for own in self))

    def units(self, copies: Integers) -> Integers:
        """A number for each document, shared within a group and by `copies` of one text.

        A stock phrase could chain most groups together. Such groups stay apart. One group alone
        could not be divided, and counts as none.
        """
        if self.groups is None or not np.ptp(self.groups):
            return copies
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import connected_components

        groups, copies = (np.unique(own, return_inverse=True)[1] for own in (self.groups, copies))
        count = groups.max() + 1
        shape = (count + copies.max() + 1,) * 2
        links = csr_array((np.ones(len(groups), bool), (groups, count + copies)), shape)
        chains = connected_components(links, directed=False)[1][groups]
        is_long = np.bincount(chains)[chains] > _MOST_CHAINED * len(groups)
        return np.unique(np.where(is_long, -1 - groups, chains), return_inverse=True)[1]

    def check_groups(self, least: int) -> None:
        if self.groups is not None and (count := len(np.unique(self.groups))) < least:
            raise InputError(
                f"To hold groups out takes at least {least}, and the labelled documents have "
                f"{count}. Check that group names the right column"
                f"{', or use fewer folds' * (count > 1)}."
            )

    def check_dated(self, ids: Sequence[str], setting: str) -> None:
        if undated := [ids[row][:60] for row in np.flatnonzero(self.dates == UNKNOWN).tolist()]:
            raise InputError(
                f"{setting} needs a date for every labelled document, and it is missing for "
                f"{len(undated):,} of {len(ids):,}. The first ids are: {', '.join(undated[:10])}. "
                "Give them dates, or take them out."
            )


NO_TIES = Ties()
