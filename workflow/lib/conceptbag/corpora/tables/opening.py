"""Choosing how to open a table."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

from conceptbag.corpora.files import holds_files, open_lines, suffix
from conceptbag.corpora.reader_input import ReaderInput
from conceptbag.corpora.tables.delimited import delimited_table
from conceptbag.corpora.tables.records import is_json_lines, json_lines_table, parquet_table
from conceptbag.corpora.tables.table import Table
from conceptbag.errors import InputError


def has_columns(reader_input: ReaderInput) -> bool:
    """Plain text, with a document a line, has none."""
    settings = reader_input.settings
    is_plain = reader_input.path is None or suffix(reader_input.path) == ".txt"
    names_any = bool(settings.text or settings.labels or settings.label_columns)
    return settings.format == "table" and (names_any or not is_plain)


@contextmanager
def open_table(reader_input: ReaderInput) -> Iterator[Table]:
    ending = suffix(reader_input.path)
    if reader_input.path and holds_files(reader_input.path):
        raise InputError(
            f"{reader_input.source} is a folder or an archive, not a table. Give the table inside "
            f"it, or leave out {reader_input.key('text')} to read a folder a class."
        )
    if ending in (".xls", ".ods", ".numbers"):
        raise InputError(f"{reader_input.source} cannot be read as it is. Save it as .xlsx or CSV.")
    if ending in (".xlsx", ".xlsm"):
        from conceptbag.corpora.tables.workbook import workbook_table

        with workbook_table(reader_input) as table:
            yield table
    elif ending in (".parquet", ".pq"):
        with parquet_table(reader_input) as table:
            yield table
    else:
        with open_lines(reader_input) as file:
            first = next(file, "")
            lines = chain([first] if first else [], file)
            is_json = is_json_lines(reader_input.path, first)
            yield (json_lines_table if is_json else delimited_table)(lines, reader_input)
