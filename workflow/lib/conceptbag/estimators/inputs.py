"""The texts and labels that the estimators take."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from conceptbag.errors import InputError, LimitError
from conceptbag.limits import MAX_CLASSES, MAX_DOCUMENT_CHARACTERS
from conceptbag.matrices import Booleans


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


def as_label_matrix(y: Any, count: int) -> tuple[Booleans, Any, str]:
    """The 0/1 matrix, the classes, and the kind of `y`: labels, matrix or sparse."""
    kind = "sparse" if hasattr(y, "toarray") else "matrix"
    wanted = "y must be one label for each text, or a 0/1 matrix with a row for each text"
    try:
        values = y.toarray() if kind == "sparse" else np.asarray(y)
    except ValueError:
        raise InputError(f"{wanted}. MultiLabelBinarizer makes one from lists of labels.") from None
    if values.ndim not in (1, 2) or len(values) != count or not count:
        raise InputError(f"{wanted}, but there are {count:,} texts and y has shape {values.shape}.")
    if values.ndim == 2:
        if not np.isin(values, (0, 1)).all():
            raise InputError(f"{wanted}, but it is a matrix with other values.")
        return (
            values.astype(bool),
            np.asarray(getattr(y, "columns", np.arange(values.shape[1]))),
            kind,
        )
    try:
        classes, numbers = np.unique(values, return_inverse=True)
    except TypeError:
        raise InputError(f"{wanted}, but it mixes types or has a missing label.") from None
    if (classes != classes).any():
        raise InputError(f"{wanted}, but it has a missing label.")
    if len(classes) > MAX_CLASSES:
        raise LimitError(f"There are {len(classes):,} classes, and the limit is {MAX_CLASSES:,}.")
    return numbers[:, None] == np.arange(len(classes)), classes, "labels"
