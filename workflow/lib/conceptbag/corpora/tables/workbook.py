"""Excel workbooks."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.utils.exceptions import InvalidFileException

from conceptbag.corpora.files import open_bytes
from conceptbag.corpora.reader_input import ReaderInput, listing
from conceptbag.corpora.tables.table import (
    HEAD_ROWS,
    Row,
    Table,
    column_key,
    is_blank,
    matches,
    with_header,
)
from conceptbag.errors import InputError


@contextmanager
def workbook_table(reader_input: ReaderInput) -> Iterator[Table]:
    with open_bytes(reader_input.path) as stream:
        try:
            with warnings.catch_warnings(action="ignore"):  # They are about styles.
                book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            with closing(book):
                yield with_header(_rows(_sheet(book, reader_input)), reader_input, "Row")
        except (InvalidFileException, KeyError, SyntaxError) as error:
            raise InputError(f"{reader_input.source} is not a sound workbook: {error}.") from error


def _sheet(book: Any, reader_input: ReaderInput) -> Any:
    """The named sheet, or else the only one that has the wanted columns."""
    sheets = book.worksheets
    if name := reader_input.settings.sheet:
        for sheet in sheets:
            if column_key(sheet.title) == column_key(name):
                return sheet
        raise InputError(
            f'{reader_input.source} has no sheet "{name}". Its sheets are: '
            f"{listing(book.sheetnames)}. Set {reader_input.key('sheet')}."
        )
    fits = {sheet: _fit(sheet, reader_input) for sheet in sheets}
    best = [sheet for sheet in sheets if fits[sheet] == max(fits.values())]
    if len(best) > 1 and fits[best[0]] > (0 if reader_input.settings.header else -1):
        advice = f"Set {reader_input.key('sheet')}" if reader_input.has_keys else "Leave only one"
        raise InputError(
            f"{reader_input.source} has the columns in several sheets: "
            f"{listing(sheet.title for sheet in best)}. {advice}."
        )
    if len(sheets) > 1:
        reader_input.remarks.append(f'Of {len(sheets)} sheets, only "{best[0].title}" is read.')
    return best[0]


def _fit(sheet: Any, reader_input: ReaderInput) -> int:
    """The number of wanted columns that a sheet names; -1 if it is empty."""
    head = [cells for _, cells in islice(_rows(sheet), HEAD_ROWS) if not all(map(is_blank, cells))]
    named = (matches(cells, reader_input) if reader_input.settings.header else 0 for cells in head)
    return max(named, default=-1)


def _rows(sheet: Any) -> Iterator[Row]:
    # Some programs state a wrong size, which would cut the sheet short.
    sheet.reset_dimensions()
    for number, cells in enumerate(sheet.iter_rows(), 1):
        yield number, [_shown(cell) for cell in cells]


def _shown(cell: Any) -> Any:
    """The value as Excel shows it, where that matters to a label or an id."""
    value = cell.value
    if isinstance(value, str):
        return value.replace("_x000D_", "").replace("\r\n", "\n").replace("_x005F_", "_")
    if type(value) is int and re.fullmatch("0+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return value
