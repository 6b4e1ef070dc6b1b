"""An estimator's vocabulary, and its labels as that vocabulary's ids."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from conceptbag.arrays.labels import classes_of, sparse_labels
from conceptbag.arrays.matrices import Matrix
from conceptbag.corpora.raw.reader_input import listing
from conceptbag.corpora.vocabularies.formats import forget_entries, read_entries
from conceptbag.corpora.vocabularies.lookup import Lookup
from conceptbag.corpora.vocabularies.reading import read_vocabulary
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.errors import InputError


def with_vocabulary(
    path: Path, language: str, labels: Matrix, classes: Any, kind: str
) -> tuple[Matrix, Any, Vocabulary]:
    """Strings become ids, and may be joined by others. A matrix's columns and numbers stay."""
    vocabulary, lookup = read_vocabulary(path, language), Lookup(read_entries(path))
    forget_entries()
    ids = list(map(str, classes))
    if kind in ("labels", "lists") and all(isinstance(label, str) for label in classes):
        found = map(lookup.find, ids)
        ids = [own.pop() if len(own) == 1 else label for label, own in zip(ids, found, strict=True)]
        classes = np.array(classes_of([ids]))
        labels = labels @ sparse_labels([[each] for each in ids], classes.tolist())
    else:
        vocabulary = replace(vocabulary, offered=np.zeros_like(vocabulary.offered))
    if lacking := sorted(set(ids) - lookup.ids):
        message = f"{len(lacking):,} labels of y: {listing(lacking, '; ', most=10)}."
        if lookup.ids.isdisjoint(ids):
            raise InputError(f"{path.name} has none of the {message} Check the vocabulary.")
        warnings.warn(f"{path.name} lacks {message}", stacklevel=3)
    return labels, classes, vocabulary
