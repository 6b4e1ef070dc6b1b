"""From a table's row to a document, by the columns that the settings name."""

from collections.abc import Iterator, Sequence
from itertools import chain
from operator import itemgetter
from typing import Any

from conceptbag.corpora.coders.exports import coder_name, is_coder_column
from conceptbag.corpora.document import Document
from conceptbag.corpora.raw.reader_input import ReaderInput, listing
from conceptbag.corpora.references.ris import RECORD_COLUMN, not_ris
from conceptbag.corpora.tables.answers import RowVerdicts, judged
from conceptbag.corpora.tables.cells import CellError, labels_marked, naming_the_row, split_in
from conceptbag.corpora.tables.guesses import Guesses, holds_guesses
from conceptbag.corpora.tables.label_column import LabelColumn
from conceptbag.corpora.tables.table import (
    Row,
    Table,
    cell_text,
    column_key,
    head_of_rows,
    wanted_columns,
)
from conceptbag.errors import InputError
from conceptbag.io.spreadsheets import as_written

# The labelling page adds these to a table. `pick` is filled where the page offered the text.
_PAGE_COLUMNS = {"decision", "order", "pick", "duplicate of"}


class Layout:
    """Which cell of a row holds what."""

    def __init__(self, table: Table, reader_input: ReaderInput) -> None:
        self._columns, self._input = table.columns, reader_input
        self._rows, self._row_word = table.rows, table.row_word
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
        kept = reader_input.kept
        self._kept = [self._position(name, kept.flags.get(name, "keep")) for name in kept.names]
        # Prediction ignores labels and the split, so that they may be absent or malformed.
        labelled = not reader_input.keep_all
        self._labels: LabelColumn | None = None
        self._verdicts: RowVerdicts | None = None
        self._guesses: Guesses | None = None
        self._pick: int | None = None
        self._empty_lists = 0
        self._coder = self._find_coder() if labelled else None
        if labelled and settings.labels:
            self._find_labels(table, settings.labels)
        if labelled and settings.coder_column and self._coder is None:
            self._check_cells_hold_coders(settings.coder_column)
        reader_input.may_have_coders |= self._coder is not None
        split = settings.split or ("split" if table.has_splits else None)
        self._split = self._optional(split, "split") if labelled else None
        self._group = self._optional(settings.group, "group") if labelled else None
        self._date = self._optional(settings.date, "date") if labelled else None
        marked = settings.label_columns if labelled else ()
        self._marks = [self._position(name, "label_columns") for name in marked]

    def _find_coder(self) -> int | None:
        """The column that the settings name, or else one that is plainly of coders."""
        settings, keys = self._input.settings, list(map(column_key, self._columns))
        if name := settings.coder_column:
            return self._position(name, "coder") if column_key(name) in keys else None
        if settings.coder or not (settings.labels or settings.label_columns):
            return None
        taken = map(column_key, wanted_columns(self._input))
        free = set(keys).difference(taken) | {column_key(settings.group)}
        return next(
            (at for at, key in enumerate(keys) if key in free and is_coder_column(key)), None
        )

    def _check_cells_hold_coders(self, name: str) -> None:
        """The settings may name a field inside the annotations, which is no column."""
        column, ahead = self._labels, list[Row]()
        while column and column.holds_coders is None and (row := next(self._rows, None)):
            ahead.append(row)
        if not (column and column.holds_coders):
            raise self._refusal(f'has no column "{name}"', "coder")
        self._rows = chain(ahead, self._rows)

    def _find_labels(self, table: Table, name: str) -> None:
        """`name` is a column's, or COLUMN.QUESTION for one of the questions that it answers."""
        own, question = self._input, None
        keys = set(map(column_key, table.columns))
        if column_key(name) not in keys and column_key(name.partition(".")[0]) in keys:
            name, _, question = name.partition(".")
        positions, separator = self._positions(name, "labels"), own.settings.label_separator
        self._labels = LabelColumn(table.columns, positions, separator, own, question, self._coder)
        if len(positions) > 1:
            own.count("Columns of one name that hold the labels", len(positions))
        head = head_of_rows(table.rows)
        self._rows = self._labels.looking_ahead(chain(head, table.rows))
        self._verdicts = RowVerdicts(table, positions[0], head)
        if holds_guesses(table.columns, name):
            self._guesses = Guesses(table.columns, positions[0], own.source, separator)
            own.may_have_guesses = True
        if keys >= _PAGE_COLUMNS and column_key(name) in ("labels", "decision"):
            self._pick = self._position("pick", "labels")
            own.may_have_guesses = True

    def documents(self) -> Iterator[Document]:
        if self._verdicts and self._verdicts.positions:
            verdict = self._verdicts.verdict
            answers = ((document, verdict(cells)) for document, cells in self._each_answer())
            yield from judged(answers, self._input)
        else:
            yield from map(itemgetter(0), self._each_answer())
        if self._labels:
            self._labels.check_questions()
        self._input.remarks += [*self._remarks_on_guesses(), *self._remarks_on_empty_lists()]

    def _each_answer(self) -> Iterator[tuple[Document, Sequence[Any]]]:
        """A document for each row, or for each coder whose annotation it holds, and its cells."""
        column = self._labels
        for count, (number, cells) in enumerate(self._rows, self._input.first_number):
            try:
                if column and column.holds_coders and (answers := column.by_coder(cells)):
                    for coder, labels in answers:
                        yield self._document(cells, count, labels, coder), cells
                else:
                    named = None if self._coder is None else coder_name(cells[self._coder])
                    yield self._document(cells, count, self._labels_of(cells), named), cells
            except CellError:  # entered only now, as a context for each row would slow reading
                with naming_the_row(self._row_word, number, self._input.source):
                    raise

    def _document(
        self, cells: Sequence[Any], count: int, labels: list[str] | None, coder: str | None
    ) -> Document:
        if self._kept:
            self._input.kept.rows.append([cells[at] for at in self._kept])
        given_id = "" if self._id is None else cell_text(cells[self._id]).strip()
        if labels == []:
            self._empty_lists += 1
            labels = None if self._input.settings.empty_list == "unlabelled" else labels
        is_picked = self._pick is not None and bool(cell_text(cells[self._pick]))
        return Document(
            given_id or str(count),
            "" if self._title is None else cell_text(cells[self._title]),
            "\n".join([_text_in(cells[at]) for at in self._text]),
            labels,
            None if self._split is None else split_in(cells[self._split]),
            None if self._group is None else cell_text(cells[self._group]),
            None if self._date is None else cell_text(cells[self._date]),
            labels is not None and (is_picked or self._guesses is not None),
            None,
            coder,
        )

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
        if self._labels:
            labels = self._labels.labels(cells)
            if self._guesses:
                return self._guesses.vouched(cells, labels and list(map(as_written, labels)))
            return labels
        if self._marks:
            return labels_marked({self._columns[at]: cells[at] for at in self._marks})
        return None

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
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, dict):
        raise CellError(
            f"an object in place of its text, with the fields {listing(cell, most=5)}. In JSON, "
            "name one as COLUMN.FIELD"
        )
    return cell_text(cell).strip()
