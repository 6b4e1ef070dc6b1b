"""The texts and labels that the estimators take."""

from collections.abc import Collection, Iterable, Set
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from conceptbag.errors import InputError, LimitError
from conceptbag.limits import MAX_DOCUMENT_CHARACTERS
from conceptbag.matrices import Integers, Matrix, dense

_WANTED = "y must have one label for each text, a list of labels for each, or a 0/1 row for each"


def as_texts(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str | bytes) or getattr(texts, "ndim", 1) != 1:
        raise InputError("The texts must be a list of strings, or one column of a table.")
    checked = list(texts)
    for row, text in enumerate(checked):
        if not isinstance(text, str):
            raise InputError(
                f'Text {row} is {type(text).__name__}, not a string. Give "" for none.'
            )
        if len(text) > MAX_DOCUMENT_CHARACTERS:
            raise LimitError(
                f"Text {row} is past the limit of {MAX_DOCUMENT_CHARACTERS:,} characters."
            )
    return checked


def as_label_matrix(y: Any, count: int) -> tuple[Matrix, Any, str]:
    """The sparse 0/1 matrix, the classes, and the kind of `y`: labels, lists, matrix or sparse."""
    if issparse(y):
        values, kind = y, "sparse"
    elif _holds_lists(y):
        return _from_lists(y, count)
    else:
        try:
            values, kind = np.asarray(y), "matrix"
        except ValueError:
            raise InputError(f"{_WANTED}, but it mixes lists with single labels.") from None
    if values.ndim not in (1, 2) or values.shape[0] != count or not count:
        raise InputError(
            f"{_WANTED}, but there are {count:,} texts and y has shape {values.shape}."
        )
    if values.ndim == 1:
        return *_numbered(dense(values), np.arange(count + 1)), "labels"
    if not np.isin(csr_array(values).data if kind == "sparse" else values, (0, 1)).all():
        raise InputError(f"{_WANTED}, but it is a matrix with other values.")
    classes = np.asarray(getattr(y, "columns", np.arange(values.shape[1])))
    return csr_array(values != 0), classes, kind


def _holds_lists(y: Any) -> bool:
    """Lists of one length that hold only 0 and 1 are the rows of a matrix."""
    if not isinstance(y, Collection) or getattr(y, "ndim", 1) != 1:
        return False
    if not all(isinstance(row, list | tuple | Set | np.ndarray) for row in y):
        return False
    is_matrix = len(set(map(len, y))) < 2 and not any(isinstance(row, Set) for row in y)
    return not (is_matrix and all(value in (0, 1) for row in y for value in row))


def _from_lists(y: Any, count: int) -> tuple[Matrix, Any, str]:
    if len(y) != count:
        raise InputError(f"{_WANTED}, but there are {count:,} texts and {len(y):,} lists.")
    labels = [label for row in y for label in row]
    if not all(map(np.isscalar, labels)) or len({isinstance(each, str) for each in labels}) > 1:
        raise InputError(f"{_WANTED}, but it mixes types or has a missing label.")
    return *_numbered(np.array(labels), np.cumsum([0, *map(len, y)])), "lists"


def _numbered(labels: Any, offsets: Integers) -> tuple[Matrix, Any]:
    """Text i has `labels[offsets[i]:offsets[i + 1]]`."""
    try:
        classes, numbers = np.unique(labels, return_inverse=True)
    except TypeError:
        raise InputError(f"{_WANTED}, but it mixes types or has a missing label.") from None
    if (classes != classes).any():
        raise InputError(f"{_WANTED}, but it has a missing label.")
    shape = (len(offsets) - 1, len(classes))
    matrix = csr_array((np.ones(len(numbers), bool), numbers, offsets), shape)
    matrix.sum_duplicates()
    return matrix, classes
