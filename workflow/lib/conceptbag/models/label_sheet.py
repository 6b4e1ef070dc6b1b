"""Write labelled rows as an Excel workbook, in which users' text stays text."""

import datetime
import math
import re
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils import get_column_letter

from conceptbag.corpora.reader_input import shortened
from conceptbag.errors import LimitError
from conceptbag.spreadsheets import as_text

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 1_048_576, 16_384, 32_767
_EXACT_NUMBERS = 10**15  # Excel keeps 15 digits
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
# Formatted as text, or Excel would make 7 of a typed 007.
_TYPED_INTO = ("id", "labels", "predicted")
_WIDTHS = {"labels": 30, "names": 30, "predicted": 30, "text": 80}
_WAY_OUT = "Write .csv, .jsonl or .parquet"


def write_sheet(file: BinaryIO, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Each row begins with its id."""
    if len(columns) > _MOST_COLUMNS:
        raise LimitError(
            f"There are {len(columns):,} columns, and Excel takes {_MOST_COLUMNS:,}. {_WAY_OUT}, "
            "or give a lower --top-k."
        )
    book = Workbook(write_only=True)
    sheet = book.create_sheet("labels")
    sheet.freeze_panes = "A2"
    for number, name in enumerate(columns, 1):
        sheet.column_dimensions[get_column_letter(number)].width = _WIDTHS.get(name, 14)
    try:
        sheet.append([_cell(sheet, name, name, "the header") for name in columns])
        for number, row in enumerate(rows, 2):
            if number > _MOST_ROWS:
                raise LimitError(
                    f"There are more texts than the {_MOST_ROWS - 1:,} that an Excel sheet takes. "
                    f"{_WAY_OUT}, or divide the input."
                )
            cells = zip(row, columns, strict=True)
            sheet.append([_cell(sheet, value, name, row[0]) for value, name in cells])
    except BaseException:
        sheet.close()  # or its open XML would complain at exit
        raise
    book.save(file)


def _cell(sheet: Any, value: Any, column: str, row_id: str) -> Any:
    if value is None or (value == "" and column not in _TYPED_INTO):
        return None
    if isinstance(value, int | float) and math.isfinite(value) and abs(value) < _EXACT_NUMBERS:
        return value
    if isinstance(value, datetime.date) and not getattr(value, "tzinfo", None):
        return value
    text = _LIKE_AN_ESCAPE.sub("_x005F_", _NOT_IN_XML.sub(" ", str(value)))
    if (length := len(text.encode("utf-16-le")) // 2) > _MOST_CHARACTERS:
        raise LimitError(
            f'The column "{column}" of document {shortened(row_id)} has {length:,} characters, and '
            f"an Excel cell takes {_MOST_CHARACTERS:,}. {_WAY_OUT}, or leave that column out."
        )
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"  # and no formula, nor an error such as #N/A
    if as_text(text) != text:
        cell.quotePrefix = True  # so that it stays text when it is edited
    if column in _TYPED_INTO:
        cell.number_format = "@"
    return cell
