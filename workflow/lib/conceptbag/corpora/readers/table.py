"""A document a row of a table, or a document a line of plain text."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from conceptbag.corpora.document import Document
from conceptbag.corpora.raw.files import holds_files, suffix
from conceptbag.corpora.raw.parts import in_turn, table_files
from conceptbag.corpora.raw.reader_input import ReaderInput, listing
from conceptbag.corpora.references.ris import RECORD_COLUMN, not_ris
from conceptbag.corpora.tables.answers import REJECTED, RowVerdicts, with_rejections
from conceptbag.corpora.tables.cells import (
    CellError,
    labels_marked,
    naming_the_row,
    split_in,
)
from conceptbag.corpora.tables.fasttext import LABEL_PREFIX, text_and_labels
from conceptbag.corpora.tables.formats import has_columns, open_plain_lines, open_table
from conceptbag.corpora.tables.guesses import Guesses, holds_guesses
from conceptbag.corpora.tables.label_column import LabelColumn
from conceptbag.corpora.tables.table import (
    Item,
    Row,
    Table,
    cell_text,
    column_key,
    is_blank,
    matches,
)
from conceptbag.errors import InputError
from conceptbag.io.spreadsheets import as_written


def read(reader_input: ReaderInput) -> Iterator[Document]:
    if reader_input.more_paths or (reader_input.path and holds_files(reader_input.path)):
        return in_turn(_read_file, table_files, reader_input)
    return _read_file(reader_input)


def _read_file(reader_input: ReaderInput) -> Iterator[Document]:
    if not has_columns(reader_input):
        yield from _lines(reader_input)
        return
    with open_table(reader_input) as table:
        if not table.columns:
            raise InputError(f"{reader_input.source} is empty.")
        if _is_side_file(table, reader_input):
            reader_input.remarks.append(f"{reader_input.source} has none of the columns. Skipped.")
            return
        rows = data_rows(table, reader_input)
        table, rows = _with_file_column(table, rows, reader_input)
        layout = _Layout(table, reader_input)
        if layout.labels:
            rows = layout.labels.looking_ahead(rows)
        if layout.verdicts:
            answers = _each_row(layout.answer, rows, table, reader_input)
            yield from with_rejections(answers, reader_input)
        else:
            yield from _each_row(layout.document, rows, table, reader_input)
        reader_input.remarks += layout.remarks()


def _each_row(
    read_row: Callable[[Sequence[Any], int], Item],
    rows: Iterator[Row],
    table: Table,
    own: ReaderInput,
) -> Iterator[Item]:
    for count, (number, cells) in enumerate(rows, own.first_number):
        try:
            yield read_row(cells, count)
        except CellError:  # entered only now, as a context for each row would slow reading
            with naming_the_row(table.row_word, number, own.source):
                raise


def _with_file_column(
    table: Table, rows: Iterator[Row], reader_input: ReaderInput
) -> tuple[Table, Iterator[Row]]:
    """A table that lacks a column "file" gets its file's name as one, if that is asked for."""
    if not (reader_input.path and matches(["file"], reader_input)) or "file" in map(
        column_key, table.columns
    ):
        return table, rows
    name, width = reader_input.path.name, len(table.columns)
    name = name[: name.lower().rfind(suffix(reader_input.path))] or name
    rows = ((number, [*cells[:width], name]) for number, cells in rows)
    return table._replace(columns=[*table.columns, "file"]), rows


def _is_side_file(table: Table, reader_input: ReaderInput) -> bool:
    """An export's folder may also hold its log or settings. `predict` must miss no text."""
    is_optional = reader_input.member is not None and not reader_input.keep_all
    return (
        is_optional
        and bool(reader_input.settings.text)
        and not matches(table.columns, reader_input)
    )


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


class _Layout:
    """Which cell of a row holds what."""

    def __init__(self, table: Table, reader_input: ReaderInput) -> None:
        self._columns, self._input = table.columns, reader_input
        settings = reader_input.settings
        if not settings.text:
            raise self._refusal("needs its text column named", "text")
        self._text = [self._position(name, "text") for name in settings.text]
        self._title = self._optional(settings.title, "title")
        keys = list(map(column_key, table.columns))
        self._id = self._optional(settings.id, "id")
        if self._id is None and "id" in keys:
            self._id = keys.index("id")
        reader_input.has_id_column = self._id is not None
        if RECORD_COLUMN in reader_input.kept.names and RECORD_COLUMN not in table.columns:
            raise not_ris(reader_input)
        self._kept = [self._position(name, "keep") for name in reader_input.kept.names]
        # Prediction ignores labels and the split, so that they may be absent or malformed.
        labelled = not reader_input.keep_all
        self.labels: LabelColumn | None = None
        self.verdicts: RowVerdicts | None = None
        self._guesses: Guesses | None = None
        self._empty_lists = 0
        if labelled and settings.labels:
            self._find_labels(table, settings.labels)
        split = settings.split or ("split" if table.has_splits else None)
        self._split = self._optional(split, "split") if labelled else None
        self._group = self._optional(settings.group, "group") if labelled else None
        self._date = self._optional(settings.date, "date") if labelled else None
        marked = settings.label_columns if labelled else ()
        self._marks = [self._position(name, "label_columns") for name in marked]

    def _find_labels(self, table: Table, name: str) -> None:
        """`name` is a column's, or COLUMN.QUESTION for one of the questions that it answers."""
        own, question = self._input, None
        keys = set(map(column_key, table.columns))
        if column_key(name) not in keys and column_key(name.partition(".")[0]) in keys:
            name, _, question = name.partition(".")
        positions, separator = self._positions(name, "labels"), own.settings.label_separator
        self.labels = LabelColumn(table.columns, positions, separator, own, question)
        if len(positions) > 1:
            own.count("Columns of one name that hold the labels", len(positions))
        verdicts = RowVerdicts(table, positions[0])
        self.verdicts, self._labels_at = verdicts if verdicts.positions else None, positions[0]
        if holds_guesses(table.columns, name):
            self._guesses = Guesses(table.columns, positions[0], own.source, separator)
            own.may_have_guesses = True

    def answer(self, cells: Sequence[Any], count: int) -> tuple[Document, str | None]:
        """A row's document, and the one label that the row rejects, if that is what it does."""
        document = self.document(cells, count)
        verdict = self.verdicts and self.verdicts.verdict(cells)
        if not verdict:
            return document, None
        is_choice = self._columns[self._labels_at] == "accept"
        if verdict == REJECTED and not is_choice and len(document.labels or ()) == 1:
            return document._replace(labels=None), (document.labels or [])[0]
        self._input.count("Tasks discarded, or rejected or ignored in Prodigy, read as unlabelled")
        return document._replace(labels=None), None

    def document(self, cells: Sequence[Any], count: int) -> Document:
        if self._kept:
            self._input.kept.rows.append([cells[at] for at in self._kept])
        given_id = "" if self._id is None else cell_text(cells[self._id]).strip()
        labels = self._labels_of(cells)
        return Document(
            given_id or str(count),
            "" if self._title is None else cell_text(cells[self._title]),
            "\n".join([_text_in(cells[at]) for at in self._text]),
            labels,
            None if self._split is None else split_in(cells[self._split]),
            None if self._group is None else cell_text(cells[self._group]),
            None if self._date is None else cell_text(cells[self._date]),
            labels is not None and self._guesses is not None,
        )

    def remarks(self) -> list[str]:
        """Once all rows are read."""
        if self.labels:
            self.labels.check_questions()
        return [*self._remarks_on_guesses(), *self._remarks_on_empty_lists()]

    def _remarks_on_guesses(self) -> list[str]:
        if not self._guesses:
            return []
        remarks = self._guesses.remarks()
        if not (self._guesses.taken or self._input.corrections):
            raise InputError(
                f"The labels of {self._input.source} are all guesses of predict. Mend the wrong "
                'ones, and write x in the column "checked" beside the right ones.'
            )
        return [*remarks, "Those left are unlabelled, since their labels are a model's guesses."]

    def _remarks_on_empty_lists(self) -> list[str]:
        if not self._empty_lists:
            return []
        key, count = self._input.key("empty_list"), self._empty_lists
        if self._input.settings.empty_list == "unlabelled":
            return [f"Rows in no class, read as unlabelled because of {key}: {count:,}."]
        return [
            f"Rows with an empty list or only 0s, read as negatives, in no class: {count:,}. If "
            f"nobody has labelled them yet, set {key} to unlabelled."
        ]

    def _labels_of(self, cells: Sequence[Any]) -> list[str] | None:
        if self.labels:
            labels = self.labels.labels(cells)
            if self._guesses:
                labels = self._guesses.vouched(cells, labels and list(map(as_written, labels)))
        elif self._marks:
            labels = labels_marked({self._columns[at]: cells[at] for at in self._marks})
        else:
            return None
        if labels == []:
            self._empty_lists += 1
            return None if self._input.settings.empty_list == "unlabelled" else labels
        return labels

    def _optional(self, name: str | None, key: str) -> int | None:
        return self._position(name, key) if name else None

    def _position(self, name: str, key: str) -> int:
        first, *others = self._positions(name, key)
        if others:
            raise self._refusal(f'has {len(others) + 1} columns called "{name}"', key)
        return first

    def _positions(self, name: str, key: str) -> list[int]:
        alike = [
            at for at, each in enumerate(self._columns) if column_key(each) == column_key(name)
        ]
        if not alike:
            raise self._refusal(f'has no column "{name}"', key)
        return [at for at in alike if self._columns[at] == name] or alike

    def _refusal(self, fault: str, key: str) -> InputError:
        columns = listing(name for name in self._columns if name)
        return InputError(
            f"{self._input.source} {fault}. Its columns are: {columns}. Set {self._input.key(key)}."
        )


def _text_in(cell: Any) -> str:
    if isinstance(cell, dict):
        raise CellError(
            f"an object in place of its text, with the fields {listing(cell, most=5)}. In JSON, "
            "name one as COLUMN.FIELD"
        )
    return cell_text(cell).strip()
