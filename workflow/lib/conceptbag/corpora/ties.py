"""What decides a document's side of a split, besides its words: a group, a date, a review."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from conceptbag.arrays.matrices import Booleans, Integers
from conceptbag.errors import InputError

UNKNOWN = -1
# Neither is a random text. One that came through review may be there because a model got it wrong.
# One that the labelling loop chose was chosen before its label was known.
REVIEWED, CHOSEN = 1, 2

_COLUMNS = ("own_group", "date_rank", "reviewed")
_MOST_CHAINED = 0.1  # of the documents


class Ties(NamedTuple):
    """Each is None, or has an entry for each document."""

    groups: Integers | None = None  # a document with no group has one of its own
    dates: Integers | None = None  # their ranks, or UNKNOWN
    reviewed: Integers | None = None  # REVIEWED, CHOSEN, or 0 for a random text

    @classmethod
    def of(
        cls,
        groups: Sequence[object] | None,
        dates: Sequence[str | None] | None,
        reviewed: Sequence[int] | None = None,
        more: int = 0,
    ) -> Self:
        """The dates are in ISO 8601. So many `more` documents follow, which have no ties.

        A reviewed document with no date came after the corpus, and counts as the latest.
        """
        numbers, ranks = None, None
        marks = np.array([*reviewed, *[0] * more], int) if reviewed and any(reviewed) else None
        if groups is not None:
            known: dict[object, int] = {}
            names = (object() if name is None else name for name in [*groups, *[None] * more])
            numbers = np.array([known.setdefault(name, len(known)) for name in names], int)
        if dates is not None:
            rank_of = {date: rank for rank, date in enumerate(sorted(set(filter(None, dates))))}
            ranks = np.array([rank_of.get(d or "", UNKNOWN) for d in [*dates, *[None] * more]], int)
            if marks is not None:
                ranks[(ranks == UNKNOWN) & (marks > 0)] = len(rank_of)
        return cls(numbers, ranks, marks)

    @classmethod
    def in_table(cls, table: Any) -> Self:
        """From an Arrow table with its `columns`."""
        found = (table[name] if name in table.column_names else None for name in _COLUMNS)
        return cls(*(None if own is None else np.array(own.to_pylist(), int) for own in found))

    def columns(self) -> dict[str, Integers]:
        return {name: own for name, own in zip(_COLUMNS, self, strict=True) if own is not None}

    def take(self, rows: Integers | Booleans) -> "Ties":
        return Ties(*(None if own is None else own[rows] for own in self))

    def judging(self, held_out: Booleans) -> Booleans:
        """Those of the held-out documents that can say how good a model is on new texts."""
        return held_out if self.reviewed is None else held_out & (self.reviewed == 0)

    def calibrating(self, held_out: Booleans) -> Booleans:
        """Those that can say how far to trust a score. Reviewed ones may be mostly errors."""
        return held_out if self.reviewed is None else held_out & (self.reviewed != REVIEWED)

    def with_related(self, related: Integers) -> "Ties":
        """With its `units` as the groups."""
        return self._replace(groups=self.units(related))

    def units(self, related: Integers) -> Integers:
        """A number for each document, shared within a group and by `related` texts.

        A stock phrase could chain most groups together. Such groups stay apart. One group alone
        could not be divided, and counts as none.
        """
        if self.groups is None or len(np.unique(self.groups)) < 2:
            return related
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import connected_components

        groups, related = (np.unique(own, return_inverse=True)[1] for own in (self.groups, related))
        count = groups.max() + 1
        shape = (count + related.max() + 1,) * 2
        links = csr_array((np.ones(len(groups), bool), (groups, count + related)), shape)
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


def are_together(related: Integers, units: Integers) -> bool:
    """Whether no related texts lie in different units, as they can where groups stayed apart."""
    _, first, group = np.unique(related, return_index=True, return_inverse=True)
    return np.array_equal(units[first][group], units)


def group_sizes(groups: Integers) -> Integers:
    """Of the groups that have several documents."""
    sizes = np.bincount(groups)
    return sizes[sizes > 1]
