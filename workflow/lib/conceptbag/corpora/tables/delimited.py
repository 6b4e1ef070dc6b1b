"""CSV and TSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from conceptbag.corpora.raw.files import suffix, too_long
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.tables.stray_quotes import QuoteError, QuoteWatch
from conceptbag.corpora.tables.table import (
    Row,
    Table,
    head_of,
    header_position,
    matches,
    with_header,
)
from conceptbag.limits import MAX_DOCUMENT_CHARACTERS

_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


def delimited_table(lines: Iterator[str], reader_input: ReaderInput) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_CHARACTERS))
    head = head_of(lines, reader_input, str)
    if head and head[0].count("\0") > len(head[0]) // 3:
        raise UnicodeError("UTF-16 with no byte order mark decodes as UTF-8 full of zeros")
    usual = "\t,;|" if suffix(reader_input.path) in (".tsv", ".tab") else ",;\t|"
    delimiter = reader_input.settings.delimiter or max(
        usual.replace(reader_input.settings.quote, ""),
        key=lambda each: _fit(head, each, reader_input),
    )
    watch = QuoteWatch(_first_rows(head, delimiter, reader_input), delimiter, reader_input)
    rows = _rows(chain(head, lines), delimiter, reader_input, watch)
    return with_header(rows, reader_input, "Line")


def tab_cells(line: str) -> list[str]:
    """A line's cells. Quotes mean nothing, unless a spreadsheet put them around a whole cell."""
    cells = line.rstrip("\n").split("\t")
    if '"' not in line:
        return cells
    return [m[1].replace('""', '"') if (m := _QUOTED.fullmatch(cell)) else cell for cell in cells]


def _reader(lines: Iterable[str], delimiter: str, reader_input: ReaderInput, strict: bool) -> Any:
    quote = reader_input.settings.quote
    return csv.reader(
        lines,
        delimiter=delimiter,
        quotechar=None if quote == "none" else quote,
        quoting=csv.QUOTE_NONE if quote == "none" else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=strict,
    )


def _first_rows(head: list[str], delimiter: str, reader_input: ReaderInput) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(row for row in _reader(head, delimiter, reader_input, strict=False) if row)
    return rows


def _fit(head: list[str], delimiter: str, reader_input: ReaderInput) -> tuple[int, float]:
    """How many wanted columns a delimiter brings out, and how evenly it divides the rows."""
    rows = _first_rows(head, delimiter, reader_input)
    if not rows:
        return 0, 0
    widths = Counter(map(len, rows))
    header = rows[header_position(rows, reader_input)]
    named = matches(header, reader_input) if reader_input.settings.header else 0
    width = len(header) if named else widths.most_common(1)[0][0]
    # A single column is best read by a delimiter that leaves its texts whole.
    return named, widths[width] / len(rows) * (1 if width > 1 else 0.01)


def _rows(
    lines: Iterable[str], delimiter: str, reader_input: ReaderInput, watch: QuoteWatch
) -> Iterator[Row]:
    # Strict, because a stray quote would otherwise swallow the rows after it.
    reader = _reader(lines, delimiter, reader_input, strict=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line:
                watch.check(cells, line, reader.line_num)
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        where = f"line {line:,} of {reader_input.source}"
        if "field limit" in str(error):
            raise too_long(f"A cell from {where}") from error
        raise QuoteError(
            f"A cell from {where} opens with {reader_input.settings.quote} and does not end with "
            f"it. Mend the cell{reader_input.or_set('quote', 'the right character or to none')}."
        ) from error
