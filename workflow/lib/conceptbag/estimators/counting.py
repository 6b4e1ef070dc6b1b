"""`AutoClassifier.count`: from columns in Python to the table of shares."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sized
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from conceptbag.corpora.document import Document
from conceptbag.corpora.tables.table import cell_text
from conceptbag.errors import InputError
from conceptbag.estimators.inputs import as_some_labels, as_texts
from conceptbag.evaluate.shares.checked_texts import CheckedText
from conceptbag.evaluate.shares.counting import count_shares
from conceptbag.evaluate.shares.groups import Grouping
from conceptbag.evaluate.shares.reading import CalibratedModel, Row
from conceptbag.models.model import Model
from conceptbag.report.words.shares import cautions, remarks

_ENDED = object()
_TEXTS_AT_ONCE = 1000


def shares_table(
    model: Model, texts: Iterable[str], by: Any, dates: Any, per: str, checked: Any, threads: int
) -> pd.DataFrame:
    """The table's `attrs["notes"]` has what the command would print beside it."""
    columns = _named_columns(by)
    grouping = Grouping(list(columns), None if dates is None else per, len(model.classes), "X")
    cells = [*columns.values(), *([] if dates is None else [dates])]
    checked_texts = [] if checked is None else _checked(model, checked, texts)
    reader = CalibratedModel.of(model, threads)
    shares = count_shares(reader, _rows(texts, cells), grouping, checked_texts)
    for caution in cautions(shares):
        warnings.warn(caution, stacklevel=3)
    table = shares.table()
    table.attrs["notes"] = [*cautions(shares), *remarks(shares)]
    return table


def _named_columns(by: Any) -> dict[str, Any]:
    if by is None:
        return {}
    if isinstance(by, pd.DataFrame | Mapping):
        return {str(name): column for name, column in by.items()}
    return {str(getattr(by, "name", None) or "group"): by}


def _rows(texts: Iterable[str], columns: list[Any]) -> Iterator[Row]:
    for column in columns:
        if isinstance(column, str) or not np.iterable(column) or getattr(column, "ndim", 1) != 1:
            raise InputError("by and dates take a value for each text, and not a column's name.")
    rows = zip_longest(_streamed(texts), *columns, fillvalue=_ENDED)
    for number, (text, *cells) in enumerate(rows):
        if any(own is _ENDED for own in (text, *cells)):
            raise InputError(f"X, by and dates differ in length: one ends after {number:,} values.")
        known = [None if cell is pd.NA or cell is pd.NaT else cell for cell in cells]
        yield Document(str(number), "", str(text)), known


def _streamed(texts: Iterable[str]) -> Iterator[str]:
    """A generator is not read whole."""
    if isinstance(texts, Iterator):
        while batch := as_texts(list(islice(texts, _TEXTS_AT_ONCE))):
            yield from batch
    else:
        yield from as_texts(texts)


def _checked(model: Model, checked: Any, texts: Iterable[str]) -> list[CheckedText]:
    is_pair = isinstance(checked, tuple) and len(checked) == 2 and np.ndim(checked[0]) > 0
    own, given = (as_texts(checked[0]), checked[1]) if is_pair else (None, checked)
    if not isinstance(given, Sized) or isinstance(given, str | Mapping):
        raise InputError("checked takes a label or None for each text, or (texts, labels).")
    count = len(own) if own is not None else len(texts) if isinstance(texts, Sized) else len(given)
    labels, classes, kind, has_label = as_some_labels(given, count)
    if not has_label.any():
        raise InputError("checked has no label.")
    if kind in ("matrix", "sparse") and not hasattr(given, "columns"):
        if len(classes) != len(model.classes):
            raise InputError(f"checked has {len(classes):,} columns, and not one for each class.")
        classes = model.classes
    # A column of numbers with gaps has 1.0 for the class 1, and True for 1.
    spelt = {label: str(label) for label in model.classes}
    names, found = [spelt.get(label, cell_text(label)) for label in classes], []
    for row in np.flatnonzero(has_label).tolist():
        marked = [names[column] for column in csr_array(labels[[row]]).nonzero()[1]]
        document = Document("", "", own[row], marked) if own else Document(str(row), "", "", marked)
        found.append(CheckedText(document, has_text=own is not None, cells=None))
    return found
