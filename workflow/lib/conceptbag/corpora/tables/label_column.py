"""A table's labels, read with what its other rows show: their spellings, and rows of marks."""

import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

from conceptbag.corpora.coders.exports import Part, numbered, parts_by_coder
from conceptbag.corpora.coders.votes import majority
from conceptbag.corpora.labels.decisions import (
    DECISION,
    SCREENING_COLUMN,
    decision_in,
    decisions_in,
)
from conceptbag.corpora.labels.spellings import ERROR_VALUES, look, spelling_key, visible
from conceptbag.corpora.raw.reader_input import ReaderInput, listing
from conceptbag.corpora.tables.annotations import Annotations, mark_of
from conceptbag.corpora.tables.cells import CellError, cell_value, divided_names
from conceptbag.corpora.tables.table import Row, cell_text, column_key, head_of_rows
from conceptbag.errors import InputError
from conceptbag.settings.corpus import NO_CODER

_ROWS_AHEAD = 1_000
_MOST_REMEMBERED, _LONGEST_REMEMBERED = 10_000, 200
_ERRORS = "Error values such as #N/A, read as no label"
_INVISIBLE = "Labels read without an invisible character or an odd space"
_RESPELT = "Labels merged with another spelling of their class, as 1.0 is with 1"
_MARKED = "Rows of 0s and 1s, read as the classes 0, 1 and so on by position"
_LEFT_OUT = "Labels that were rejected, discarded or scored below 0.5, left out"
_UNSCREENED = "Rows with -1, read as not yet screened"

_Reading = tuple[list[str] | None, list[str]]  # the labels, and what is to be counted


class LabelColumn:
    """`positions` are several where the column's name repeats, as in Jira's exports.

    `coders` is the position of the coders' column, which may hold a list beside a list of labels.
    """

    def __init__(
        self,
        columns: Sequence[str],
        positions: Sequence[int],
        separator: str | None,
        reader_input: ReaderInput,
        question: str | None = None,
        coders: int | None = None,
    ) -> None:
        self._name, self._input = columns[positions[0]], reader_input
        self._annotations = Annotations(question)
        # Argilla's flat export has each response's status and user in columns beside them.
        places = {column_key(own): at for at, own in enumerate(columns)}
        self._status = places.get(column_key(f"{self._name}.status"))
        self._coders = places.get(column_key(f"{self._name}.users"), coders)
        self._holds_responses = column_key(self._name).endswith(".responses")
        self.holds_coders: bool | None = None  # None until the first labels are looked at.
        self._holds_decisions = self._minus_one_is_unknown = False
        self._positions, self._separator, self._tally = positions, separator, reader_input.tally
        # A vocabulary may tell 250 from 250.0, as ICD-9 does.
        self._key = look if reader_input.vocabulary else spelling_key
        self._marks_a_row = 0
        self._brackets_are_lists = False
        self._class_by_key = reader_input.spellings
        self._plain_names: dict[str, str] = {}  # that need no change; each is stored once
        self._readings: dict[str, _Reading] = {}

    def looking_ahead(self, rows: Iterator[Row]) -> Iterator[Row]:
        """The same rows. The first that have labels are looked at before they are read."""

        def parts() -> Iterator[Iterator[Row]]:
            has_labels = False
            while not has_labels and (head := head_of_rows(rows, _ROWS_AHEAD)):
                has_labels = self._learn([cells[at] for _, cells in head for at in self._positions])
                self.holds_coders = self._have_coders(head) or (False if has_labels else None)
                self._input.may_have_coders |= self.holds_coders is not False
                yield iter(head)
            yield rows

        return chain.from_iterable(parts())

    def labels(self, cells: Sequence[Any]) -> list[str] | None:
        """None if they are unknown. Rows may share one list, so it must not be changed."""
        if self.holds_coders and (answers := self.by_coder(cells)):  # as in a file of corrections
            votes = [sorted(set(labels)) for _, labels in answers if labels is not None]
            return majority(votes, by_class=not self._holds_decisions)[0] if votes else None
        found = None
        for at in self._positions:
            cell = (
                cells[at] if self._status is None else _with_status(cells[at], cells[self._status])
            )
            labels = self._labels_in(cell)
            if labels is not None:
                found = labels if found is None else found + labels
        return found

    def by_coder(self, cells: Sequence[Any]) -> list[tuple[str, list[str] | None]]:
        """Each coder's labels. Empty unless the row's cell holds coders' annotations."""
        if self._holds_decisions:
            notes = cell_text(cells[self._positions[0]])
            return [(coder, [decision]) for coder, decision in decisions_in(notes)]
        return [(coder, self._labels_in(part)) for coder, part in self._parts(cells)]

    def _labels_in(self, cell: Any) -> list[str] | None:
        labels, changes = self._as_known(cell) or self._read(cell)
        for change in changes:
            self._tally[change] += 1
        return labels

    def _have_coders(self, head: Sequence[Row]) -> bool:
        if self._input.settings.coder == NO_CODER or len(self._positions) > 1:
            return False
        if self._holds_decisions:
            return any("RAYYAN" in cell_text(cells[self._positions[0]]) for _, cells in head)
        with suppress(CellError):  # to be raised again, with its row
            return any(self._parts(cells) for _, cells in head)
        return False

    def _parts(self, cells: Sequence[Any]) -> list[Part]:
        def value_at(at: int | None) -> Any:
            return None if at is None else cell_value(cells[at], self._brackets_are_lists)

        value = value_at(self._positions[0])
        if isinstance(value, list):
            coders = value_at(self._coders) or (self._holds_responses and numbered(len(value)))
            if isinstance(coders, list) and not any(isinstance(own, dict) for own in value):
                value = {"value": value, "user": coders}
                value |= {"status": statuses} if (statuses := value_at(self._status)) else {}
        named = self._input.settings.coder
        return parts_by_coder(value, named and named.rpartition(".")[2])

    def check_questions(self) -> None:
        """Once all rows are read."""
        own = self._annotations
        if own.question and own.question.casefold() not in map(str.casefold, own.questions):
            raise self._question_refusal(f'no classes for the question "{own.question}"')
        if own.other_questions and not own.questions:
            raise self._question_refusal("only spans, comments or ratings, and no classes")

    def _question_refusal(self, fault: str) -> InputError:
        questions = self._annotations.questions or self._annotations.other_questions
        choices = listing(f"{self._name}.{question}" for question in questions)
        advice = f" Set {self._input.key('labels')} to one of: {choices}." * bool(questions)
        return InputError(f'The column "{self._name}" of {self._input.source} has {fault}.{advice}')

    def _learn(self, cells: list[Any]) -> bool:
        self._holds_decisions = any(DECISION.search(cell_text(cell)) for cell in cells)
        values = []
        for cell in cells:
            with suppress(CellError):  # to be raised again, with its row
                value = cell_value(cell, brackets_are_lists=False)
                is_bare = isinstance(cell, str) and cell.lstrip().startswith("[")
                self._brackets_are_lists |= is_bare and isinstance(value, list)
                if any(name not in ERROR_VALUES for name in self._names(value, None) if name):
                    values.append(value)
        widths = {len(value) if _are_marks(value) else 0 for value in values}
        if len(widths) == 1 and max(widths) > 1:
            self._marks_a_row = max(widths)
            return True
        names: set[str] = set()
        for cell in cells:
            with suppress(CellError):
                value = cell_value(cell, self._brackets_are_lists)
                names.update(map(visible, self._names(value, self._separator)))
        for name in sorted(names, key=lambda name: (len(name), name)):  # the plainest first
            self._class_by_key.setdefault(self._key(name), name)
        # With no 0, the -1 of a column that has a 1 is an exclusion.
        numbers = set(map(spelling_key, names)) - {""}
        is_screening = bool(SCREENING_COLUMN.search(self._name)) and numbers != {"1", "-1"}
        self._minus_one_is_unknown = is_screening and numbers <= {"1", "0", "-1"}
        return bool(values)

    def _names(self, value: Any, separator: str | None) -> list[str]:
        return divided_names(value, separator, self._annotations)

    def _as_known(self, cell: Any) -> _Reading | None:
        """Most cells have been read before, or hold only names that have."""
        if isinstance(cell, str):
            if reading := self._readings.get(cell):
                return reading
            cell = cell.split(self._separator) if self._separator else [cell]
        if self._marks_a_row or not isinstance(cell, list):
            return None
        try:
            return [self._plain_names[name.strip()] for name in cell], []
        except (KeyError, AttributeError):
            return None

    def _read(self, cell: Any) -> _Reading:
        own_cell = (decision_in(cell_text(cell)) or "") if self._holds_decisions else cell
        value = cell_value(own_cell, self._brackets_are_lists)
        if self._marks_a_row and value and isinstance(value, list):
            reading = self._marked(value)
        elif isinstance(value, list) and (known := self._as_known(value)):
            reading = known
        else:
            own, before = self._annotations, self._annotations.left_out
            names, plain = self._names(value, self._separator), self._plain_names
            if len(own.questions) > 1 and not own.question:
                raise self._question_refusal("the answers to several questions")
            changes = [_LEFT_OUT] * (own.left_out - before)
            labels = [plain.get(name) or self._class_of(name, changes) for name in names]
            reading = list(filter(None, labels)) or (None if names else []), changes
        is_short = isinstance(cell, str) and len(cell) <= _LONGEST_REMEMBERED
        if is_short and len(self._readings) < _MOST_REMEMBERED:
            self._readings[cell] = reading
        return reading

    def _marked(self, marks: list[Any]) -> _Reading:
        if len(marks) != self._marks_a_row or not _are_marks(marks):
            raise CellError(
                f"labels that are not {self._marks_a_row:,} marks of 0 or 1, as those above it are"
            )
        return [str(place) for place, mark in enumerate(marks) if mark_of(mark)], [_MARKED]

    def _class_of(self, name: str, changes: list[str]) -> str:
        """Empty if the name is no label."""
        seen = visible(name)
        if seen in ERROR_VALUES:
            changes.append(_ERRORS)
            return ""
        if not seen:
            return ""
        if self._minus_one_is_unknown and spelling_key(seen) == "-1":
            changes.append(_UNSCREENED)
            return ""
        label = self._class_by_key.setdefault(self._key(seen), seen)
        if label == name:
            self._plain_names[label] = label
        elif look(label) != look(name):
            changes.append(_RESPELT)
        elif label != unicodedata.normalize("NFC", name):
            changes.append(_INVISIBLE)
        return label


def _with_status(cell: Any, statuses: Any) -> Any:
    labels, statuses = (cell_value(each, brackets_are_lists=True) for each in (cell, statuses))
    return {"value": labels, "status": statuses} if statuses else cell


def _are_marks(value: Any) -> bool:
    """Letters such as x and y are likelier to be labels."""
    return isinstance(value, list) and all(
        str(item).lower() in ("0", "1", "0.0", "1.0", "true", "false", "t", "f") for item in value
    )
