"""Choosing how to open a table."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

from conceptbag.corpora.raw.files import holds_files, open_lines, suffix
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.raw.recognition import file_start, is_fasttext, is_ris
from conceptbag.corpora.tables.delimited import delimited_table
from conceptbag.corpora.tables.fasttext import fasttext_table
from conceptbag.corpora.tables.json_shapes import json_table
from conceptbag.corpora.tables.records import is_json_lines, parquet_table
from conceptbag.corpora.tables.ris import ris_table
from conceptbag.corpora.tables.table import Table
from conceptbag.corpora.tables.workbook import calamine_table, workbook_table
from conceptbag.errors import InputError
from conceptbag.limits import MAX_JSON_CHARACTERS, MAX_LINE_CHARACTERS

_BINARY_TABLES = {
    **dict.fromkeys((".xlsx", ".xlsm"), workbook_table),
    **dict.fromkeys((".xls", ".xlsb", ".ods"), calamine_table),
    **dict.fromkeys((".parquet", ".pq"), parquet_table),
}
_JSON_START = re.compile(rb'(\[\s*)?\{\s*("|$)|\[\s*$')


def has_columns(reader_input: ReaderInput) -> bool:
    """Plain text, with a document a line, has none."""
    settings = reader_input.settings
    is_plain = reader_input.path is None or suffix(reader_input.path) == ".txt"
    names_any = bool(settings.text or settings.labels or settings.label_columns)
    return settings.format == "fasttext" or (
        settings.format == "table" and (names_any or not is_plain)
    )


@contextmanager
def open_table(reader_input: ReaderInput) -> Iterator[Table]:
    ending = suffix(reader_input.path)
    if reader_input.path and holds_files(reader_input.path):
        raise InputError(
            f"{reader_input.source} is a folder or an archive, not a table. Give the table inside "
            f"it, or leave out {reader_input.key('text')} to read a folder a class."
        )
    if ending == ".numbers":
        raise InputError(f"{reader_input.source} cannot be read as it is. Save it as .xlsx or CSV.")
    with _BINARY_TABLES.get(ending, _text_table)(reader_input) as table:
        yield table


@contextmanager
def _text_table(reader_input: ReaderInput) -> Iterator[Table]:
    path, settings = reader_input.path, reader_input.settings
    longest = MAX_JSON_CHARACTERS if suffix(path) == ".json" else MAX_LINE_CHARACTERS
    with open_lines(reader_input, longest) as file:
        first = next(file, "")
        lines = chain([first] if first else [], file)
        # Only a file can be read twice. Of a pipe, the first line must tell.
        is_file = path is not None and path.is_file()
        start = file_start(reader_input.file, settings.encoding) if is_file else first.encode()
        if settings.format == "fasttext":
            yield fasttext_table(lines)
        elif is_json_lines(path, first) or _JSON_START.match(start):
            yield json_table(lines, reader_input)
        elif suffix(path) == ".ris" or is_ris(start) or first.startswith("TY  - "):
            yield ris_table(lines, reader_input)
        elif settings.header and not settings.delimiter and is_fasttext(start):
            yield fasttext_table(lines)
        else:
            yield delimited_table(lines, reader_input)
