"""The documents behind the rows of a table of held-out predictions."""

from collections.abc import Sequence
from typing import NamedTuple

from conceptbag.arrays.matrices import Matrix


class Documents(NamedTuple):
    ids: Sequence[str]
    texts: Sequence[str]


def labels_in(marks: Matrix, row: int, classes: Sequence[str]) -> list[str]:
    """The classes that one row of a sparse matrix marks."""
    return [classes[column] for column in marks.indices[marks.indptr[row] : marks.indptr[row + 1]]]
