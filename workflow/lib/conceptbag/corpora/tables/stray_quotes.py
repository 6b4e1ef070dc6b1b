"""Telling a cell of several lines from rows that two stray quotes have swallowed."""

from collections import defaultdict
from collections.abc import Sequence

from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.errors import InputError


class QuoteError(InputError):
    """A quoted cell does not end as one, or ends in another row."""


class QuoteWatch:
    """`head` holds the first rows, which show what the cells of a row look like."""

    def __init__(
        self, head: Sequence[Sequence[str]], delimiter: str, reader_input: ReaderInput
    ) -> None:
        self._delimiter, self._input, self._has_remarked = delimiter, reader_input, False
        self._values: defaultdict[int, set[str]] = defaultdict(set)
        for cells in head:
            for column, cell in enumerate(cells):
                if cell.strip():
                    self._values[column].add(cell)

    def check(self, cells: Sequence[str], first: int, last: int) -> None:
        """Look at a row that runs from one line to a later one."""
        if len(cells) == 1 and self._delimiter != "\t":  # any line would pass for a row
            return
        delimiter, text = self._delimiter, self._delimiter.join(cells)
        if text.count(delimiter) < 2 * (len(cells) - 1):
            return
        lines = [line.split(delimiter) for line in text.split("\n") if line]
        rows = [line for line in lines if len(line) == len(cells)]
        if len(rows) < 2 or 2 * len(rows) <= len(lines):
            return
        where = f"lines {first:,} to {last:,} of {self._input.source}"
        quote = self._input.settings.quote
        if len(cells) > 1 and self._look_like_rows(rows, cells):
            raise QuoteError(
                f"Two {quote} make one row of {where}, which look like rows of their own. If they "
                f"are stray, remove them{self._input.or_set('quote', 'none')}. If it is one row, "
                "save the table as .xlsx or JSON Lines."
            )
        if delimiter == "\t" and not self._has_remarked:
            self._has_remarked = True
            self._input.remarks.append(
                f"Two {quote} make one row of {where}. If each line is a row, remove them"
                f"{self._input.or_set('quote', 'none')}."
            )

    def _look_like_rows(self, rows: list[list[str]], as_one: Sequence[str]) -> bool:
        # In each column, one line has the row's own cell, which proves nothing.
        enough = max(2, len(rows) / 2)
        columns = list(zip(*rows, strict=True))
        for column, cells in enumerate(columns):
            known = sum(map(self._values[column].__contains__, cells))
            if known >= enough and "\n" not in as_one[column]:
                return True
        # Texts have commas in every line, but hardly tabs.
        return self._delimiter == "\t" and (
            any(all(map(str.isdecimal, cells)) for cells in columns)
            or (len(rows) > 2 and all(map(str.strip, columns[0])))
        )
