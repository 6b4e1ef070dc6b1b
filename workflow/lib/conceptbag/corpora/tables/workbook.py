"""Workbooks: Excel's of today by openpyxl, its older ones and LibreOffice's by calamine."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice
from typing import Any

from conceptbag.corpora.raw.files import open_input
from conceptbag.corpora.raw.reader_input import ReaderInput, listing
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

_Sheets = dict[str, Callable[[], Iterator[Row]]]  # by name, and not yet read


@contextmanager
def workbook_table(reader_input: ReaderInput) -> Iterator[Table]:
    import openpyxl
    from openpyxl.utils.exceptions import InvalidFileException

    with open_input(reader_input) as stream:
        try:
            with warnings.catch_warnings(action="ignore"):  # They are about styles.
                book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            with closing(book):
                sheets: _Sheets = {each.title: partial(_rows, each) for each in book.worksheets}
                yield _table(sheets, reader_input)
        except (InvalidFileException, KeyError, SyntaxError) as error:
            raise InputError(f"{reader_input.source} is not a sound workbook: {error}.") from error


@contextmanager
def calamine_table(reader_input: ReaderInput) -> Iterator[Table]:
    from python_calamine import CalamineError, CalamineWorkbook

    def rows(name: str) -> Iterator[Row]:
        sheet = book.get_sheet_by_name(name)
        return enumerate(sheet.iter_rows() if sheet.height else (), 1)

    with open_input(reader_input) as stream:
        try:
            book = CalamineWorkbook.from_filelike(stream)
            yield _table({name: partial(rows, name) for name in book.sheet_names}, reader_input)
        except BaseException as error:
            # Some damage makes calamine panic, with an exception that cannot be imported.
            if not isinstance(error, CalamineError) and type(error).__name__ != "PanicException":
                raise
            raise InputError(
                f"{reader_input.source} is not a sound workbook: {error}. Some programs give a "
                "web page or a text file this ending. Save it as .xlsx or CSV."
            ) from error


def _table(sheets: _Sheets, reader_input: ReaderInput) -> Table:
    if not sheets:
        return Table([], iter(()))
    return with_header(sheets[_sheet(sheets, reader_input)](), reader_input, "Row")


def _sheet(sheets: _Sheets, reader_input: ReaderInput) -> str:
    """The named sheet, or else the only one that has the wanted columns."""
    if wanted := reader_input.settings.sheet:
        for name in sheets:
            if column_key(name) == column_key(wanted):
                return name
        raise InputError(
            f'{reader_input.source} has no sheet "{wanted}". Its sheets are: '
            f"{listing(sheets)}. Set {reader_input.key('sheet')}."
        )
    fits = {name: _fit(rows(), reader_input) for name, rows in sheets.items()}
    best = [name for name in sheets if fits[name] == max(fits.values())]
    if len(best) > 1 and fits[best[0]] > (0 if reader_input.settings.header else -1):
        advice = f"Set {reader_input.key('sheet')}" if reader_input.has_keys else "Leave only one"
        raise InputError(
            f"{reader_input.source} has the columns in several sheets: {listing(best)}. {advice}."
        )
    if len(sheets) > 1:
        reader_input.remarks.append(f'Of {len(sheets)} sheets, only "{best[0]}" is read.')
    return best[0]


def _fit(rows: Iterator[Row], reader_input: ReaderInput) -> int:
    """The number of wanted columns that a sheet names; -1 if it is empty."""
    head = [cells for _, cells in islice(rows, HEAD_ROWS) if not all(map(is_blank, cells))]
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
