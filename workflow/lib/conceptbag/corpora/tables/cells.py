"""What a cell says about labels and the split. A ValueError names what it should have been."""

import ast
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from conceptbag.corpora.tables.table import cell_text
from conceptbag.errors import InputError

_MARKS = dict.fromkeys(("1", "1.0", "1,0", "true", "yes", "y", "x"), True) | dict.fromkeys(
    ("0", "0.0", "0,0", "false", "no", "n", ""), False
)
_SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test", "": None}


class CellError(ValueError):
    """Completes the sentence "Row 3 of tickets.csv has ..."."""


@contextmanager
def naming_the_row(row_word: str, number: int, source: str) -> Iterator[None]:
    try:
        yield
    except CellError as error:
        raise InputError(f"{row_word} {number:,} of {source} has {error}.") from None


def labels_in(cell: Any, separator: str | None) -> list[str] | None:
    """None for an empty cell. Only an empty list says that a document is in no class."""
    if isinstance(cell, str):
        cell = _written_list(cell.strip())
    if cell == []:
        return []
    items = cell if isinstance(cell, list) else [cell]
    if any(isinstance(item, dict | list) for item in items):
        raise CellError("labels that are neither text nor a list of texts")
    names = [cell_text(item) for item in items]
    if separator:
        names = [part for name in names for part in name.split(separator)]
    return [unicodedata.normalize("NFC", name.strip()) for name in names if name.strip()] or None


def _written_list(text: str) -> Any:
    """pandas and JSON write a list into a CSV cell as ['a', 'b']."""
    if text == "[]" or (text.startswith(("['", '["')) and text.endswith("]")):
        # NumPy's arrays are written with no commas, and Python would join their strings.
        with suppress(ValueError, SyntaxError):
            return ast.literal_eval(text.replace("' '", "', '").replace("'\n '", "', '"))
    return text


def labels_marked(cells: Mapping[str, Any]) -> list[str] | None:
    """The 0/1 columns that are set; None if all are empty."""
    marks = {column: cell_text(cell).strip() for column, cell in cells.items()}
    for column, mark in marks.items():
        if mark.lower() not in _MARKS:
            raise CellError(f'"{mark[:60]}" in the column "{column}", which should be 0 or 1')
    if not any(marks.values()):
        return None
    return [column for column, mark in marks.items() if _MARKS[mark.lower()]]


def split_in(cell: Any) -> str | None:
    word = cell_text(cell).strip()
    if word.lower() not in _SPLITS:
        raise CellError(f'the split "{word[:60]}", which should be train or test')
    return _SPLITS[word.lower()]
