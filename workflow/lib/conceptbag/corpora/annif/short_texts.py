"""Annif's corpora in one file: TSV, CSV and JSON Lines."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from conceptbag.corpora.annif.subjects import json_document, uris_in
from conceptbag.corpora.document import Document
from conceptbag.corpora.raw.files import open_lines, suffix
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.readers.table import data_rows
from conceptbag.corpora.tables.cells import CellError, naming_the_row
from conceptbag.corpora.tables.delimited import delimited_table, tab_cells
from conceptbag.corpora.tables.records import is_json_lines, json_records
from conceptbag.corpora.tables.table import HEAD_ROWS, cell_text, column_key
from conceptbag.errors import InputError

_SUBJECTS_HEADERS = {"subject uris", "subjects", "subject", "uris", "uri", "labels", "label"}
_URI = r"<\w+:[^<>\s]+>"


def read(reader_input: ReaderInput) -> Iterator[Document]:
    with open_lines(reader_input) as file:
        head = list(islice(file, HEAD_ROWS))
        lines = chain(head, file)
        if is_json_lines(reader_input.path, next((each for each in head if each.strip()), "")):
            yield from _json_lines(lines, reader_input)
        elif suffix(reader_input.path) == ".csv" or any(map(_is_full_header, head)):
            yield from _named_columns(lines, reader_input)
        else:
            yield from _two_columns(lines, head, reader_input)


def _is_full_header(line: str) -> bool:
    """Whether a line names the columns of the CSV form, and is not merely above a TSV's two."""
    is_plain = list(map(column_key, line.split("\t"))) == ["text", "subject uris"]
    return "subject_uris" in line.lower() and "<" not in line and not is_plain


def _json_lines(lines: Iterator[str], reader_input: ReaderInput) -> Iterator[Document]:
    records = json_records(lines, reader_input)
    for count, (number, record) in enumerate(records, reader_input.first_number):
        with naming_the_row("Line", number, reader_input.source):
            yield json_document(record, str(count), not reader_input.keep_all)


def _named_columns(lines: Iterator[str], reader_input: ReaderInput) -> Iterator[Document]:
    names = {"text": ("text",), "labels": "subject_uris", "id": "document_id"}
    settings = reader_input.settings.model_copy(update=names)
    table = delimited_table(lines, replace(reader_input, settings=settings))
    keys = list(map(column_key, table.columns))
    if "text" not in keys or not (reader_input.keep_all or "subject uris" in keys):
        raise InputError(
            f"{reader_input.source} lacks the header of Annif's CSV, which has the columns text "
            f"and subject_uris. Add it, or set {reader_input.key('format')} to table."
        )
    rows = data_rows(table, reader_input)
    for count, (number, cells) in enumerate(rows, reader_input.first_number):
        row = dict(zip(keys, map(cell_text, cells), strict=False))
        with naming_the_row("Line", number, reader_input.source):
            labels = None if reader_input.keep_all else uris_in(row["subject uris"])
        own_id = row.get("document id", "").strip() or str(count)
        yield Document(own_id, row.get("title", ""), row["text"], labels)


def _two_columns(
    lines: Iterator[str], head: list[str], reader_input: ReaderInput
) -> Iterator[Document]:
    """The text, a tab and the subjects."""
    header = next((at for at, line in enumerate(head, 1) if _is_header(tab_cells(line))), 0)
    if any("\t" in line and "<" in line for line in head[:header]):  # documents, and not a title
        header = 0
    count = reader_input.first_number - 1
    for number, line in enumerate(lines, 1):
        cells = tab_cells(line)
        if line.isspace():
            reader_input.count("Empty rows skipped")
        elif number < header:
            reader_input.count("Rows above the header skipped")
        elif _is_header(cells):
            reader_input.count("Header rows skipped")
        else:
            with naming_the_row("Line", number, reader_input.source):
                text = _text(line, cells)
                labels = None if reader_input.keep_all else uris_in(" ".join(cells[1:]))
            if len(cells) == 1 and not reader_input.keep_all:
                reader_input.count("Lines with no tab skipped")
            else:
                count += 1
                yield Document(str(count), "", text, labels)


def _text(line: str, cells: list[str]) -> str:
    if len(cells) == 1 and re.search(rf'[,;| ]"?{_URI}"?\s*$', line):
        raise CellError("no tab between its text and its subjects")
    if len(cells) > 1 and re.fullmatch(rf"({_URI} *)+", cells[0]):
        raise CellError("a subject in place of its text, which comes first")
    # A title may well be in quotes. Only doubled ones show that a spreadsheet added them.
    typed = line.partition("\t")[0]
    return cells[0] if '""' in typed else typed


def _is_header(cells: list[str]) -> bool:
    return len(cells) > 1 and column_key(cells[1]) in _SUBJECTS_HEADERS
