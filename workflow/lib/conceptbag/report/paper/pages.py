"""A table, and its division into parts that each fit an article's page without being shrunk."""

from collections.abc import Iterator
from textwrap import wrap
from typing import NamedTuple

# In points. The width is that of LaTeX's article class, and the others are those of 8-point type.
_PAGE_WIDTH, _LEAST_NAME_WIDTH = 345, 100
_DIGIT, _LETTER, _GAP = 4.25, 4.8, 6
_PAGE_LINES = 52
_CAPTION_CHARACTERS = 50  # that take as much room as a line of the table
_HEADING_CHARACTERS = 10  # in a line, over a narrower column


class Table(NamedTuple):
    """A row is a name and its figures. A row with no figures heads those that follow it."""

    label: str
    caption: str
    header: list[str]
    rows: list[list[str]]

    def heading_lines(self, column: int) -> list[str]:
        return wrap(self.header[column], max(_HEADING_CHARACTERS, self._characters(column)))

    def width(self, column: int) -> float:
        """Of a column of figures, in points."""
        heading = max(map(len, self.heading_lines(column)), default=0)
        return max(_DIGIT * self._characters(column), _LETTER * heading) + _GAP

    def _characters(self, column: int) -> int:
        """Blanks and points are half as wide as digits."""
        cells = (row[column] for row in self.rows if row[1:])
        return max((len(own) - (own.count(" ") + own.count(".")) // 2 for own in cells), default=0)


def page_parts(table: Table) -> Iterator[Table]:
    """Each further part repeats the header and the names, and says that it goes on."""
    parts = (part for columns in _by_columns(table) for part in _evenly(columns))
    for number, part in enumerate(parts, 1):
        label, caption = f"{table.label}-part-{number}", "Continued from the previous table."
        yield part._replace(label=label, caption=caption) if number > 1 else part


def _by_columns(table: Table) -> Iterator[Table]:
    groups: list[list[int]] = [[]]
    for column in range(1, len(table.header)):
        if sum(map(table.width, [*groups[-1], column])) > _PAGE_WIDTH - _LEAST_NAME_WIDTH:
            groups.append([])
        groups[-1].append(column)
    for group in groups:
        header, *rows = (
            [row[0], *(row[column] for column in group if row[1:])]
            for row in (table.header, *table.rows)
        )
        yield table._replace(header=header, rows=rows)


def _evenly(table: Table) -> list[Table]:
    """In the fewest parts, and with no last part of only a few rows."""
    heights = range(_PAGE_LINES // 2, _PAGE_LINES + 1, 2)
    return min((list(_by_rows(table, height)) for height in heights), key=len)


def _by_rows(table: Table, height: int) -> Iterator[Table]:
    columns = range(1, len(table.header))
    name_width = _PAGE_WIDTH - sum(map(table.width, columns))
    room = height - max(len(table.heading_lines(column)) for column in columns)

    def lines(row: list[str]) -> float:
        own = len(wrap(row[0], int((name_width if row[1:] else _PAGE_WIDTH) / _LETTER))) or 1
        return own if row[1:] else own + 0.5

    rows: list[list[str]] = []
    heading: list[list[str]] = []
    used = len(table.caption) / _CAPTION_CHARACTERS
    for row in table.rows:
        if not row[1:]:
            heading = [row]
            continue
        added = [row] if heading and heading[0] in rows else [*heading, row]
        if rows and used + sum(map(lines, added)) > room:
            yield table._replace(rows=rows)
            rows, used, added = [], 1, [*heading, row]
        rows += added
        used += sum(map(lines, added))
    yield table._replace(rows=rows)
