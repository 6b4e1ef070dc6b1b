"""Write labelled rows as an Excel workbook, in which users' text stays text."""

import datetime
import math
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from lxml.etree import SerialisationError
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils import get_column_letter
from openpyxl.writer.excel import ExcelWriter

from conceptbag.corpora.raw.reader_input import shortened
from conceptbag.errors import LimitError, WriteError
from conceptbag.io.spreadsheets import as_text

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 1_048_576, 16_384, 32_767
_EXACT_NUMBERS = 10**15  # Excel keeps 15 digits
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
# Formatted as text, or Excel would make 7 of a typed 007.
_TYPED_INTO = ("id", "labels", "predicted")
_WIDTHS = {"labels": 30, "names": 30, "predicted": 30, "text": 80}
_END = b"</worksheet>"
_WAY_OUT = "Write .csv, .jsonl or .parquet"
_NO_DATE = (1980, 1, 1, 0, 0, 0)  # the earliest that a zip file can hold


class _UndatedZip(ZipFile):
    """Its files have a fixed date, so that the same rows always give the same bytes."""

    def open(self, name: Any, *arguments: Any, **options: Any) -> Any:
        if isinstance(name, ZipInfo):
            name.date_time = _NO_DATE
        return super().open(name, *arguments, **options)


def write_sheet(file: BinaryIO, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Each row begins with its id."""
    if len(columns) > _MOST_COLUMNS:
        raise LimitError(
            f"There are {len(columns):,} columns, and Excel takes {_MOST_COLUMNS:,}. {_WAY_OUT}, "
            "or give a lower --top-k."
        )
    book = Workbook(write_only=True)
    book.properties.created = book.properties.modified = datetime.datetime(*_NO_DATE)
    sheet = book.create_sheet("labels")
    sheet.freeze_panes = "A2"
    for number, name in enumerate(columns, 1):
        sheet.column_dimensions[get_column_letter(number)].width = _WIDTHS.get(name, 14)
    try:
        _fill(sheet, columns, rows)
    except BaseException:
        with suppress(Exception):  # closed now, or its open XML would complain at exit
            sheet.close()
        raise
    # `book.save` would leave its archive open after a failed write.
    with _UndatedZip(file, "w", ZIP_DEFLATED) as archive:
        ExcelWriter(book, archive).write_data()


def _fill(sheet: Any, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """openpyxl keeps the rows in a temporary file, which lxml writes."""
    try:
        try:
            sheet.append([_cell(sheet, name, name, "the header") for name in columns])
        except OSError:  # not even an empty file could be made
            raise _no_room() from None
        for number, row in enumerate(rows, 2):
            if number > _MOST_ROWS:
                raise LimitError(
                    f"There are more texts than the {_MOST_ROWS - 1:,} that an Excel sheet takes. "
                    f"{_WAY_OUT}, or divide the input."
                )
            cells = zip(row, columns, strict=True)
            sheet.append([_cell(sheet, value, name, row[0]) for value, name in cells])
        sheet.close()
    except SerialisationError:
        raise _no_room() from None
    # lxml says nothing if it is the last write that fails.
    with Path(sheet._writer.out).open("rb") as written:
        written.seek(max(0, written.seek(0, os.SEEK_END) - len(_END)))
        if written.read() != _END:
            raise _no_room()


def _no_room() -> WriteError:
    return WriteError(
        "Cannot write the workbook: its rows wait in the temporary folder, which is full. Free "
        "some space there, set TMPDIR to another folder, or write .csv."
    )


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
