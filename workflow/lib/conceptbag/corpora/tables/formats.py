"""Choosing how to open a table, and refusing a file that is something else."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain

from conceptbag.corpora.raw.files import input_kind, open_lines, suffix
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.raw.recognition import BINARY_SIGNS, Kind, kind_of
from conceptbag.corpora.references import web_of_science
from conceptbag.corpora.references.bibtex import bibtex_table
from conceptbag.corpora.references.pubmed import pubmed_table
from conceptbag.corpora.references.ris import ris_table
from conceptbag.corpora.tables.delimited import delimited_table
from conceptbag.corpora.tables.fasttext import fasttext_table
from conceptbag.corpora.tables.json_shapes import json_table
from conceptbag.corpora.tables.rasa import rasa_table
from conceptbag.corpora.tables.records import parquet_table
from conceptbag.corpora.tables.table import Table
from conceptbag.corpora.tables.workbook import calamine_table, workbook_table
from conceptbag.errors import InputError
from conceptbag.limits import MAX_JSON_CHARACTERS, MAX_LINE_CHARACTERS

_BINARY_TABLES = {
    **dict.fromkeys((".xlsx", ".xlsm"), workbook_table),
    **dict.fromkeys((".xls", ".xlsb", ".ods"), calamine_table),
    **dict.fromkeys((".parquet", ".pq"), parquet_table),
}
_TEXT_TABLES: dict[Kind | None, Callable[[Iterator[str], ReaderInput], Table]] = {
    None: delimited_table,
    Kind.TABLE: delimited_table,
    Kind.JSON: json_table,
    Kind.PAIRS: json_table,
    Kind.FASTTEXT: fasttext_table,
    Kind.RASA: rasa_table,
    Kind.YAML: rasa_table,
    Kind.RIS: ris_table,
    Kind.BIBTEX: bibtex_table,
    Kind.WOS: web_of_science.tagged_table,
    Kind.WOS_TABS: web_of_science.tabbed_table,
}
_ADVICE = {
    Kind.MEDLINE: "Set {format} to medline, and name no columns",
    Kind.OHSUMED: "Set {format} to ohsumed, and name no columns",
    Kind.MARKUP: "If it is from PubMed, set {format} to medline. Otherwise save it as CSV or RIS",
    **dict.fromkeys(
        (Kind.ENDNOTE, Kind.REFWORKS, Kind.SCOPUS, Kind.TAGGED), "Export it as RIS or BibTeX"
    ),
    Kind.ABSTRACTS: 'Save them from PubMed in its format "PubMed"',
    Kind.RASA_MARKDOWN: "Convert it to YAML with Rasa",
    Kind.PDF: "Give it the ending .pdf",
}


def has_columns(reader_input: ReaderInput) -> bool:
    """Plain text, with a document a line, has none."""
    settings = reader_input.settings
    is_plain = reader_input.path is None or suffix(reader_input.path) == ".txt"
    names_any = bool(settings.text or settings.labels or settings.label_columns)
    return settings.format in ("table", "fasttext") and (names_any or not is_plain)


@contextmanager
def open_table(reader_input: ReaderInput) -> Iterator[Table]:
    ending, settings = suffix(reader_input.path), reader_input.settings
    if ending == ".numbers":
        raise InputError(f"{reader_input.source} cannot be read as it is. Save it as .xlsx or CSV.")
    if ending in _BINARY_TABLES:
        with _BINARY_TABLES[ending](reader_input) as table:
            yield table
        return
    with _recognised_lines(reader_input) as (kind, lines):
        if settings.format == "fasttext":
            kind = Kind.FASTTEXT
        elif kind in (Kind.FASTTEXT, Kind.TAGGED) and (settings.delimiter or not settings.header):
            kind = Kind.TABLE
        if kind == Kind.MEDLINE and settings.text == ("abstract",):  # as among other references
            yield pubmed_table(lines, reader_input)
        elif kind in _TEXT_TABLES:
            yield _TEXT_TABLES[kind](lines, reader_input)
        else:
            raise _misread(kind, "a table", reader_input)


@contextmanager
def open_plain_lines(reader_input: ReaderInput) -> Iterator[Iterator[str]]:
    with _recognised_lines(reader_input) as (kind, lines):
        if kind not in (None, Kind.FASTTEXT) and reader_input.settings.format != "lines":
            raise _misread(kind, "a text on each line", reader_input)
        yield lines


@contextmanager
def _recognised_lines(reader_input: ReaderInput) -> Iterator[tuple[Kind | None, Iterator[str]]]:
    kind = input_kind(reader_input)
    if kind in BINARY_SIGNS:
        raise _misread(kind, "text", reader_input)
    is_json = suffix(reader_input.path) == ".json"
    with open_lines(reader_input, MAX_JSON_CHARACTERS if is_json else MAX_LINE_CHARACTERS) as file:
        first = next(file, "")
        # Only a file can be read twice. Of a pipe, the first line must tell.
        kind = kind if kind or reader_input.can_be_reread else kind_of(first.encode())
        yield kind, chain([first] if first else [], file)


def _misread(kind: Kind | None, expected: str, reader_input: ReaderInput) -> InputError:
    advice = "Give it its usual ending, or save it as CSV"
    if kind and reader_input.has_keys:
        advice = (
            "Name its column with {text}" if kind in _TEXT_TABLES else _ADVICE.get(kind, advice)
        )
        if not has_columns(reader_input) and kind not in BINARY_SIGNS:
            advice += ". If each line is a text after all, set {format} to lines"
    advice = advice.format(format=reader_input.key("format"), text=reader_input.key("text"))
    return InputError(f"{reader_input.source} looks like {kind}, and not {expected}. {advice}.")
