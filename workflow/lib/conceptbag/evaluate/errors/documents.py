"""The documents behind the rows of held-out predictions."""

from collections.abc import Sequence
from typing import NamedTuple

from conceptbag.arrays.matrices import Matrix

_LONGEST_WORD = 24


class NamedTexts(NamedTuple):
    ids: Sequence[str] = ()
    texts: Sequence[str] = ()  # each with its title as the first line
    labels: Sequence[Sequence[str]] = ()
    separator: str = ";"  # between the labels in a cell of their file


def labels_in(marks: Matrix, row: int, classes: Sequence[str]) -> list[str]:
    """The classes that one row of a sparse matrix marks."""
    return [classes[column] for column in marks.indices[marks.indptr[row] : marks.indptr[row + 1]]]


def opening(text: str, characters: int) -> str:
    """The start of a text, on one line. It ends with a whole word, unless that is very long."""
    text = " ".join(text.split())
    if len(text) <= characters:
        return text
    blank = text.rfind(" ", max(0, characters - _LONGEST_WORD), characters + 1)
    return text[: blank if blank > 0 else characters].rstrip(".,;:") + "…"
