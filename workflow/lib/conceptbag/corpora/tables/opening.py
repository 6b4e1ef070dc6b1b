"""Choosing how to open a table."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

from conceptbag.corpora.files import holds_files, open_text, suffix
from conceptbag.corpora.reading import Reading
from conceptbag.corpora.tables.delimited import delimited_table
from conceptbag.corpora.tables.records import json_lines_table, parquet_table
from conceptbag.corpora.tables.table import Table
from conceptbag.errors import InputError


@contextmanager
def open_table(reading: Reading) -> Iterator[Table]:
    ending = suffix(reading.path)
    if reading.path and holds_files(reading.path):
        raise InputError(
            f"{reading.source} is a folder or an archive, not a table. Give the table inside it, "
            f"or leave out {reading.key('text')} to read a folder a class."
        )
    if ending in (".xls", ".ods", ".numbers"):
        raise InputError(f"{reading.source} cannot be read as it is. Save it as .xlsx or CSV.")
    if ending in (".xlsx", ".xlsm"):
        from conceptbag.corpora.tables.workbook import workbook_table

        with workbook_table(reading) as table:
            yield table
    elif ending in (".parquet", ".pq"):
        with parquet_table(reading) as table:
            yield table
    else:
        with open_text(reading) as file:
            first = file.readline()
            lines = chain([first] if first else [], file)
            is_json = ending in (".jsonl", ".ndjson", ".json") or re.match(r'\{\s*"', first)
            yield (json_lines_table if is_json else delimited_table)(lines, reading)
