"""Sort a stream of texts into groups, by the values of some columns and by period."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np

from conceptbag.arrays.matrices import Integers
from conceptbag.corpora.dates import numbered_day, read_dates, shown_order
from conceptbag.corpora.document import one_line
from conceptbag.corpora.groups_and_dates import group_key
from conceptbag.corpora.raw.reader_input import listing
from conceptbag.corpora.tables.table import cell_text, column_key
from conceptbag.errors import ConfigError, LimitError
from conceptbag.limits import MAX_GROUPS, MAX_SHARES

# An empty cell in the table of shares stands for the whole file, so these take its place.
BLANK, NO_DATE = "(blank)", "(no date)"
PERIOD, SHARE_COLUMNS = "period", ("class", "documents", "share", "low", "high")
PERIODS: dict[str, Callable[[datetime], str]] = {
    "day": lambda date: date.date().isoformat(),
    "week": lambda date: "{:04}-W{:02}".format(*date.isocalendar()),
    "month": lambda date: f"{date.year:04}-{date.month:02}",
    "quarter": lambda date: f"{date.year:04}-Q{(date.month + 2) // 3}",
    "year": lambda date: f"{date.year:04}",
}

_YEAR, _MONTH = re.compile(r" *\d{4} *"), re.compile(r" *\d{4}([-/]\d\d?| [A-Za-z]+)? *")
_TOO_COARSE = {"day": _MONTH, "week": _MONTH, "month": _YEAR, "quarter": _YEAR}
_UNREAD = "?"  # begins the period of a date such as 03/04/2024, until its order is known

Key = tuple[str, ...]  # a group's values, and last any period


@dataclass(frozen=True)
class Groups:
    """A file's groups in their order. With no column and no dates, there is one with no name."""

    by: list[str]
    per: str | None
    names: list[Key]

    @property
    def is_divided(self) -> bool:
        return bool(self.by or self.per)

    @property
    def columns(self) -> list[str]:
        """Their names in the table of shares. One that is taken gets a prefix."""
        own = [*[PERIOD] * bool(self.per), *SHARE_COLUMNS]
        taken, columns = set(map(column_key, [*own, *self.by])), []
        for name in self.by:
            if column_key(name) in own:
                while column_key(name) in taken:
                    name = f"by_{name}"
            columns.append(name)
        return columns + [PERIOD] * bool(self.per)

    @cached_property
    def series(self) -> dict[str, list[int]]:
        """The groups that differ only in their period, under the name of their other values."""
        members: dict[Key, list[int]] = {}
        for number, name in enumerate(self.names):
            members.setdefault(name[: len(self.by)], []).append(number)
        # A value may hold the mark that joins them.
        return {
            " · ".join(value.replace("·", "∙") for value in values): own
            for values, own in members.items()
        }

    @property
    def series_numbers(self) -> Integers:
        """The series of each group."""
        numbers = np.zeros(len(self.names), int)
        for number, own in enumerate(self.series.values()):
            numbers[own] = number
        return numbers

    def title(self, group: int) -> str:
        return " · ".join(self.names[group])

    def is_dated(self, group: int) -> bool:
        return bool(self.per) and self.names[group][-1] != NO_DATE


class Grouping:
    """Numbers the groups as they come. A text's cells are those of `by`, and last any date."""

    def __init__(
        self,
        by: Sequence[str],
        per: str | None,
        classes: int,
        source: str,
        date_order: str | None = None,
        order_key: str | None = None,
    ) -> None:
        if per is not None and per not in PERIODS:
            raise ConfigError(f'There is no period "{per}". Give one of: {", ".join(PERIODS)}.')
        self._by, self._per, self._classes, self.source = list(by), per, classes, source
        self._order, self._order_key = date_order, order_key
        self._unread_days: dict[str, None] = {}
        self._numbers: dict[Key, int] = {}
        self._spellings = [defaultdict[str, Counter[str]](Counter) for _ in by]  # of each value

    def add(self, rows: Sequence[Sequence[Any]]) -> Integers:
        """The number of each row's group."""
        numbers = [self._numbers.setdefault(key, len(self._numbers)) for key in self._keys(rows)]
        self._check_size()
        return np.array(numbers, int)

    def find(self, rows: Sequence[Sequence[Any]]) -> Integers:
        """Once all is added and `finish` is called: each row's group, or -1 if there is none."""
        return np.array([self._numbers.get(key, -1) for key in self._keys(rows)], int)

    def finish(self) -> tuple[Groups, Integers]:
        """The groups, and for each number that `add` gave, that of its group among them."""
        periods = {_UNREAD + day: own for day, own in self._read(list(self._unread_days)).items()}
        keys = [
            (*key[:-1], periods.get(key[-1], key[-1])) if self._per else key
            for key in self._numbers
        ]
        ordered = sorted(set(keys), key=self._place)
        self._numbers = {key: number for number, key in enumerate(ordered)}
        groups = Groups(self._by, self._per, list(map(self._name, ordered)))
        return groups, np.array([self._numbers[key] for key in keys], int)

    def _keys(self, rows: Sequence[Sequence[Any]]) -> list[Key]:
        columns = [list(map(cell_text, cells)) for cells in zip(*rows, strict=True)]
        for at, cells in enumerate(columns):
            counts = Counter(cells)
            keys = self._values(at, counts) if at < len(self._by) else self._periods(list(counts))
            columns[at] = [keys[cell] for cell in cells]
        return list(zip(*columns, strict=True)) if columns else [()] * len(rows)

    def _values(self, column: int, cells: Counter[str]) -> dict[str, str]:
        keys = {cell: "" if cell == BLANK else group_key(cell) for cell in cells}
        for cell, key in keys.items():
            self._spellings[column][key][one_line(cell) if key else BLANK] += cells[cell]
        return keys

    def _periods(self, cells: list[str]) -> dict[str, str]:
        days = {} if self._order else {cell: day for cell in cells if (day := numbered_day(cell))}
        if set(days.values()) - self._unread_days.keys():
            self._unread_days |= dict.fromkeys(days.values())
            self._order = shown_order(self._unread_days)
        unread = {} if self._order else {cell: _UNREAD + day for cell, day in days.items()}
        return unread | self._read([cell for cell in cells if cell not in unread])

    def _read(self, cells: list[str]) -> dict[str, str]:
        dates = read_dates(cells, self._order, self.source, self._order_key)
        period = PERIODS[self._per or "day"]
        if too_coarse := _TOO_COARSE.get(self._per or ""):  # or it would count for the first period
            dates |= {cell: None for cell in cells if too_coarse.fullmatch(cell)}
        return {cell: period(date) if (date := dates[cell]) else NO_DATE for cell in cells}

    def _name(self, key: Key) -> Key:
        pairs = zip(self._spellings, key, strict=False)
        values = (own[value].most_common(1)[0][0] for own, value in pairs)
        return *values, *key[len(self._by) :]

    @staticmethod
    def _place(key: Key) -> list[Any]:
        """Numbers go by their size, and what is missing goes last."""
        return [
            (value in ("", NO_DATE), re.sub(r"\d+", lambda found: found[0].zfill(20), value), value)
            for value in key
        ]

    def _check_size(self) -> None:
        most = max(1, min(MAX_GROUPS, MAX_SHARES // self._classes))
        if len(self._numbers) > most:
            by = listing([*self._by, *filter(None, [self._per])])
            raise LimitError(
                f"{self.source} has more than {most:,} groups by {by}. The limits are "
                f"{MAX_GROUPS:,} groups, and {MAX_SHARES:,} groups times classes. Group by fewer "
                "values or by longer periods."
            )
