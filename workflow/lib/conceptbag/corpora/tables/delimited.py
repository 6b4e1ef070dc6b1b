"""CSV and TSV."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from conceptbag.corpora.files import suffix, too_long
from conceptbag.corpora.reading import Reading
from conceptbag.corpora.tables.table import (
    HEAD_ROWS,
    Row,
    Table,
    header_position,
    matches,
    with_header,
)
from conceptbag.errors import InputError
from conceptbag.limits import MAX_DOCUMENT_CHARACTERS


class QuoteError(InputError):
    """A quoted cell does not end as one."""


def delimited_table(lines: Iterator[str], reading: Reading) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_CHARACTERS))
    head = list(islice(lines, HEAD_ROWS))
    if head and head[0].count("\0") > len(head[0]) // 3:
        raise UnicodeError("UTF-16 with no byte order mark decodes as UTF-8 full of zeros")
    usual = "\t,;|" if suffix(reading.path) in (".tsv", ".tab") else ",;\t|"
    delimiter = reading.settings.delimiter or max(
        usual.replace(reading.settings.quote, ""), key=lambda each: _fit(head, each, reading)
    )
    return with_header(_rows(chain(head, lines), delimiter, reading), reading, "Line")


def _reader(lines: Iterable[str], delimiter: str, reading: Reading, strict: bool) -> Any:
    quote = reading.settings.quote
    return csv.reader(
        lines,
        delimiter=delimiter,
        quotechar=None if quote == "none" else quote,
        quoting=csv.QUOTE_NONE if quote == "none" else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=strict,
    )


def _fit(head: list[str], delimiter: str, reading: Reading) -> tuple[int, float]:
    """How many wanted columns a delimiter brings out, and how evenly it divides the rows."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(row for row in _reader(head, delimiter, reading, strict=False) if row)
    if not rows:
        return 0, 0
    widths = Counter(map(len, rows))
    header = rows[header_position(rows, reading)]
    named = matches(header, reading) if reading.settings.header else 0
    width = len(header) if named else widths.most_common(1)[0][0]
    # A single column is best read by a delimiter that leaves its texts whole.
    return named, widths[width] / len(rows) * (1 if width > 1 else 0.01)


def _rows(lines: Iterable[str], delimiter: str, reading: Reading) -> Iterator[Row]:
    # Strict, because a stray quote would otherwise swallow the rows after it.
    reader = _reader(lines, delimiter, reading, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        where = f"line {line:,} of {reading.source}"
        if "field limit" in str(error):
            raise too_long(f"A cell from {where}") from error
        raise QuoteError(
            f"A cell from {where} opens with {reading.settings.quote} and does not end with it. "
            f"Mend the cell, or set {reading.key('quote')} to the right character or to none."
        ) from error
