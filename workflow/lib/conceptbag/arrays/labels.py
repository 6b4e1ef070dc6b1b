"""Labels as matrices of documents by classes."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from conceptbag.arrays.matrices import Booleans, Matrix


def classes_of(labels: Iterable[Sequence[str] | None]) -> list[str]:
    return sorted({name for names in labels for name in names or ()})


def sparse_labels(labels: Sequence[Sequence[str] | None], classes: Sequence[str]) -> Matrix:
    """Documents by classes. Labels that are not among the classes are left out."""
    from scipy.sparse import csr_array  # the Snakefile imports this module, and needs no scipy

    column_of = {name: column for column, name in enumerate(classes)}
    rows = [sorted({column_of[n] for n in names or () if n in column_of}) for names in labels]
    columns = np.fromiter(chain.from_iterable(rows), np.int32)
    offsets = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return csr_array((np.ones(len(columns), bool), columns, offsets), (len(rows), len(classes)))


def label_matrix(labels: Sequence[Sequence[str] | None], classes: Sequence[str]) -> Booleans:
    return sparse_labels(labels, classes).toarray()
