"""The texts, labels and settings that the estimators take, in scikit-learn's usual forms."""

from collections.abc import Collection, Iterable, Set
from itertools import compress
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, eye_array, issparse

from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix, dense
from conceptbag.corpora.dates import read_dates
from conceptbag.corpora.tables.table import cell_text
from conceptbag.corpora.ties import Ties
from conceptbag.errors import ConfigError, InputError, LimitError
from conceptbag.limits import MAX_DOCUMENT_CHARACTERS
from conceptbag.predict.parallel import usable_cores

_WANTED = "y must have one label for each text, a list of labels for each, or a 0/1 row for each"


def as_texts(texts: Iterable[str]) -> list[str]:
    if _is_one_column(texts):
        texts = np.asarray(texts, object)[:, 0]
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
    # A column of 0 and 1 stays the matrix of one class, which a text may lack.
    if kind == "matrix" and _is_one_column(values) and not np.isin(values, (0, 1)).all():
        values = values[:, 0]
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


def as_some_labels(y: Any, count: int) -> tuple[Matrix, Any, str, Booleans]:
    """`as_label_matrix`, and which texts have labels. None or NaN stands for no label."""
    is_column = isinstance(y, Collection) and getattr(y, "ndim", 1) == 1 and len(y) == count
    given: list[Any] = list(y) if is_column else [None] * count * (y is None)
    has_label = np.array([np.ndim(own) > 0 or not pd.isna(own) for own in given], bool)
    if y is not None and (not is_column or (count and has_label.all())):
        return *as_label_matrix(y, count), np.ones(count, bool)
    if not has_label.any():
        return csr_array((count, 0), dtype=bool), np.array([], object), "labels", has_label
    labels, classes, kind = as_label_matrix(list(compress(given, has_label)), int(has_label.sum()))
    placing = eye_array(count, dtype=bool, format="csr")[:, has_label]
    return placing @ labels, classes, kind, has_label


def as_weights(sample_weight: Any, count: int) -> Floats:
    try:
        weights = np.asarray(sample_weight, float)
    except (TypeError, ValueError):
        weights = np.empty(0)
    if weights.shape != (count,) or not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(f"sample_weight must be {count:,} numbers, none of them below zero.")
    if not weights.any():
        raise InputError("sample_weight is zero for every text, which leaves none to learn from.")
    return weights


def as_seed(random_state: Any) -> int:
    """None is 0, so that a fit gives the same model each time. A generator is drawn from."""
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31 - 1))
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**31 - 1))
    if not isinstance(random_state or 0, Integral) or (random_state or 0) < 0:
        raise ConfigError(
            f"random_state is {random_state!r}. Give a number from 0, or a generator."
        )
    return int(random_state or 0)


def as_threads(n_jobs: Any) -> int:
    """None and -1 are all cores, and -2 is all but one."""
    if not isinstance(n_jobs or 0, Integral):
        raise ConfigError(f"n_jobs is {n_jobs!r}. Give a whole number, or None for all cores.")
    count = int(n_jobs or -1)
    return count if count > 0 else max(1, usable_cores() + 1 + count)


def _is_one_column(table: Any) -> bool:
    return getattr(table, "ndim", 1) == 2 and table.shape[1] == 1 and not issparse(table)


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


def as_ties(groups: Any, dates: Any, count: int) -> Ties:
    """A text whose group is None or NaN has one of its own."""

    def column(values: Any, name: str) -> list[str | None]:
        cells = (
            np.ravel(np.array(list(values), object)) if np.ndim(values) < 2 else np.ravel(values)
        )
        if len(cells) != count:
            raise InputError(f"There are {count:,} texts, but {len(cells):,} {name}.")
        return [None if pd.isna(cell) else cell_text(cell) for cell in cells]

    groups = None if groups is None else column(groups, "groups")
    if dates is not None:
        written = column(dates, "dates")
        read = read_dates(written, None, "the argument dates", None)
        dates = [date and date.isoformat() for date in map(read.get, written)]
    ties = Ties.of(groups, dates)
    ties.check_groups(2)
    if dates is not None:
        ties.check_dated(list(map(str, range(count))), "dates")
    return ties
