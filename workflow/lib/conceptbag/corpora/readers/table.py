"""A document a row of a table, or a document a line of plain text."""

from collections.abc import Iterator

from conceptbag.corpora.document import Document
from conceptbag.corpora.raw.files import holds_files, suffix
from conceptbag.corpora.raw.parts import in_turn, table_files
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.tables.fasttext import LABEL_PREFIX, text_and_labels
from conceptbag.corpora.tables.formats import has_columns, open_plain_lines, open_table
from conceptbag.corpora.tables.layout import Layout
from conceptbag.corpora.tables.table import (
    Row,
    Table,
    column_key,
    is_blank,
    matches,
    wanted_columns,
)
from conceptbag.errors import InputError


def read(reader_input: ReaderInput) -> Iterator[Document]:
    if reader_input.more_paths or (reader_input.path and holds_files(reader_input.path)):
        return in_turn(_read_file, table_files, reader_input)
    return _read_file(reader_input)


def _read_file(reader_input: ReaderInput) -> Iterator[Document]:
    if not has_columns(reader_input):
        yield from _lines(reader_input)
        return
    with open_table(reader_input) as table:
        if is_side_file(table, reader_input):
            reader_input.remarks.append(f"{reader_input.source} has none of the columns. Skipped.")
        elif not table.columns:
            raise InputError(f"{reader_input.source} is empty.")
        else:
            table = table._replace(rows=data_rows(table, reader_input))
            yield from Layout(with_path_columns(table, reader_input), reader_input).documents()


def with_path_columns(table: Table, reader_input: ReaderInput) -> Table:
    """The names of the file and its folder are columns too, for whoever asks for them."""
    if reader_input.path is None:
        return table
    path, width = reader_input.path.absolute(), len(table.columns)
    stem = path.name[: path.name.lower().rfind(suffix(path))]
    wanted, present = map(column_key, wanted_columns(reader_input)), map(column_key, table.columns)
    lacking = set(wanted) - set(present)
    names = {"file": stem, "folder": path.parent.name}
    names = {column: name for column, name in names.items() if column in lacking}
    rows = ((number, [*cells[:width], *names.values()]) for number, cells in table.rows)
    return table._replace(columns=[*table.columns, *names], rows=rows) if names else table


def is_side_file(table: Table, reader_input: ReaderInput) -> bool:
    """An export's folder may also hold its log or settings. `predict` must miss no text."""
    if reader_input.member is None or not reader_input.settings.text:
        return False
    return not (table.columns and (reader_input.keep_all or matches(table.columns, reader_input)))


def _lines(reader_input: ReaderInput) -> Iterator[Document]:
    with open_plain_lines(reader_input) as lines:
        for number, line in enumerate(lines, reader_input.first_number):
            if line.isspace() and not reader_input.keep_all:
                reader_input.count("Empty lines skipped")
            elif LABEL_PREFIX in line:
                yield Document(str(number), "", *text_and_labels(line))
            else:
                yield Document(str(number), "", line)


def data_rows(table: Table, reader_input: ReaderInput) -> Iterator[Row]:
    """The rows that are documents, each as wide as the header."""
    width = len(table.columns)
    is_text_file = table.row_word == "Line"
    # A record, or a row of a single column, may be all empty and still want its prediction.
    keeps_empty = reader_input.keep_all and (width == 1 or table.has_records)
    for number, cells in table.rows:
        if all(map(is_blank, cells)) and not keeps_empty:
            reader_input.count("Empty rows skipped")
            continue
        if width > 1 and cells == table.columns:
            reader_input.count("Repeats of the header skipped")
            continue
        if len(cells) > width and is_text_file and not all(map(is_blank, cells[width:])):
            keys = f", or set {reader_input.key('delimiter')} and {reader_input.key('quote')}"
            raise InputError(
                f"Line {number:,} of {reader_input.source} has {len(cells)} cells, but the table "
                f"has {width} columns. Put quotes around a cell that holds the delimiter"
                f"{keys * reader_input.has_keys}."
            )
        if len(cells) < width:
            reader_input.count(
                "Rows with too few cells, read as ending in empty ones", is_text_file
            )
            cells = [*cells, *[None] * (width - len(cells))]
        yield number, cells
