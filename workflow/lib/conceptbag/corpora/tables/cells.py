"""What a cell says about labels and the split. A ValueError names what it should have been."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from conceptbag.corpora.labels.spellings import ERROR_VALUES, visible
from conceptbag.corpora.raw.reader_input import shortened
from conceptbag.corpora.tables.annotations import MARKS, Annotations, NoLabelsError
from conceptbag.corpora.tables.printed import BrokenCollectionError, printed_value
from conceptbag.corpora.tables.table import cell_text
from conceptbag.errors import InputError

_SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test", "": None}


class CellError(ValueError):
    """Completes the sentence "Row 3 of tickets.csv has ..."."""


@contextmanager
def naming_the_row(row_word: str, number: int, source: str) -> Iterator[None]:
    try:
        yield
    except CellError as error:
        raise InputError(f"{row_word} {number:,} of {source} has {error}.") from None


def cell_value(cell: Any, brackets_are_lists: bool) -> Any:
    """With a printed collection as itself. Only its column tells whether [x] is one."""
    if not isinstance(cell, str):
        return cell
    text = visible(cell)
    try:
        value = printed_value(text)
    except BrokenCollectionError:
        raise CellError(f"a list of labels that is damaged or cut: {shortened(text)}") from None
    if isinstance(value, str):
        return cell
    is_name = text[0] == "[" and value == [text[1:-1].strip()] and not value[0].isdecimal()
    return cell if is_name and not brackets_are_lists else value


def divided_names(value: Any, separator: str | None, annotations: Annotations) -> list[str]:
    try:
        names = [value] if isinstance(value, str) else list(annotations.names(value))
    except NoLabelsError:
        raise CellError(
            "labels that are neither text nor a list of texts, nor marks of 0 and 1: "
            + shortened(str(value))
        ) from None
    if not separator:
        return [name.strip() for name in names]
    return [
        part.strip()
        for name in names
        for part in ([name] if name.strip() in ERROR_VALUES else name.split(separator))
    ]


def labels_marked(cells: Mapping[str, Any]) -> list[str] | None:
    """The 0/1 columns that are set; None if all are empty."""
    marks = {column: cell_text(cell).strip() for column, cell in cells.items()}
    for column, mark in marks.items():
        if mark.lower() not in MARKS:
            raise CellError(f'"{mark[:60]}" in the column "{column}", which should be 0 or 1')
    if not any(marks.values()):
        return None
    return [column for column, mark in marks.items() if MARKS[mark.lower()]]


def split_in(cell: Any) -> str | None:
    word = cell_text(cell).strip()
    if word.lower() not in _SPLITS:
        raise CellError(f'the split "{word[:60]}", which should be train or test')
    return _SPLITS[word.lower()]
