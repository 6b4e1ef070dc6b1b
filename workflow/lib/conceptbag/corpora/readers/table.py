"""A document a row of a table, or a document a line of plain text."""

from collections.abc import Iterator, Sequence
from typing import Any

from conceptbag.corpora.document import Document
from conceptbag.corpora.files import open_lines
from conceptbag.corpora.reader_input import ReaderInput, listing
from conceptbag.corpora.tables.cells import (
    CellError,
    labels_in,
    labels_marked,
    naming_the_row,
    split_in,
)
from conceptbag.corpora.tables.opening import has_columns, open_table
from conceptbag.corpora.tables.table import Row, Table, cell_text, column_key, is_blank
from conceptbag.errors import InputError


def read(reader_input: ReaderInput) -> Iterator[Document]:
    if not has_columns(reader_input):
        yield from _lines(reader_input)
        return
    with open_table(reader_input) as table:
        if not table.columns:
            raise InputError(f"{reader_input.source} is empty.")
        layout = _Layout(table.columns, reader_input)
        for count, (number, cells) in enumerate(data_rows(table, reader_input), 1):
            try:
                yield layout.document(cells, count)
            except CellError:  # entered only now, as a context for each row would slow reading
                with naming_the_row(table.row_word, number, reader_input.source):
                    raise


def _lines(reader_input: ReaderInput) -> Iterator[Document]:
    with open_lines(reader_input) as lines:
        for number, line in enumerate(lines, 1):
            if line.isspace() and not reader_input.keep_all:
                reader_input.count("Empty lines skipped")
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
        if is_text_file and not all(map(is_blank, cells[width:])):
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


class _Layout:
    """Which cell of a row holds what."""

    def __init__(self, columns: list[str], reader_input: ReaderInput) -> None:
        self._columns, self._input = columns, reader_input
        settings = reader_input.settings
        if not settings.text:
            raise self._refusal("needs its text column named", "text")
        self._text = [self._position(name, "text") for name in settings.text]
        self._title = self._optional(settings.title, "title")
        keys = list(map(column_key, columns))
        self._id = self._optional(settings.id, "id")
        if self._id is None and "id" in keys:
            self._id = keys.index("id")
        reader_input.has_id_column = self._id is not None
        self._kept = [self._position(name, "keep") for name in reader_input.kept.names]
        # Prediction ignores labels and the split, so that they may be absent or malformed.
        labelled = not reader_input.keep_all
        self._labels = self._optional(settings.labels, "labels") if labelled else None
        self._split = self._optional(settings.split, "split") if labelled else None
        marked = settings.label_columns if labelled else ()
        self._marks = [self._position(name, "label_columns") for name in marked]

    def document(self, cells: Sequence[Any], count: int) -> Document:
        labels = None
        if self._labels is not None:
            labels = labels_in(cells[self._labels], self._input.settings.label_separator)
        elif self._marks:
            labels = labels_marked({self._columns[at]: cells[at] for at in self._marks})
        if self._kept:
            self._input.kept.rows.append([cells[at] for at in self._kept])
        given_id = "" if self._id is None else cell_text(cells[self._id]).strip()
        return Document(
            given_id or str(count),
            "" if self._title is None else cell_text(cells[self._title]),
            "\n".join(cell_text(cells[at]).strip() for at in self._text),
            labels,
            None if self._split is None else split_in(cells[self._split]),
        )

    def _optional(self, name: str | None, key: str) -> int | None:
        return self._position(name, key) if name else None

    def _position(self, name: str, key: str) -> int:
        alike = [
            at for at, each in enumerate(self._columns) if column_key(each) == column_key(name)
        ]
        found = [at for at in alike if self._columns[at] == name] or alike
        if len(found) == 1:
            return found[0]
        fault = f'has {len(found)} columns called "{name}"' if found else f'has no column "{name}"'
        raise self._refusal(fault, key)

    def _refusal(self, fault: str, key: str) -> InputError:
        columns = listing(name for name in self._columns if name)
        return InputError(
            f"{self._input.source} {fault}. Its columns are: {columns}. Set {self._input.key(key)}."
        )
