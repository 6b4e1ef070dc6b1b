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
    """Labels become the ids of classes in use, and strings may be joined by the other classes.

    A matrix's columns stay, and so do numbers that are ids.
    """
    vocabulary, lookup = read_vocabulary(path, language), Lookup(read_entries(path))
    forget_entries()
    are_strings = all(isinstance(label, str) for label in classes)
    given = dict(zip(map(str, classes), classes, strict=True))
    ids = list(given)
    if kind in ("labels", "lists"):
        found = list(map(lookup.ids_for, given))
        ids = classes_of(found)
        are_strings = are_strings or not given.keys() >= set(ids)
        ids = ids if are_strings else sorted(ids, key=given.__getitem__)
        classes = np.array(ids if are_strings else [given[label] for label in ids])
        labels = labels @ sparse_labels(found, ids)
    if not (are_strings and kind in ("labels", "lists")):
        vocabulary = replace(vocabulary, offered=np.zeros_like(vocabulary.offered))
    if not ids:
        raise InputError(f"Every label of y is deprecated in {path.name}, with no replacement.")
    if lacking := sorted(set(ids) - lookup.ids):
        message = f"{len(lacking):,} labels of y: {listing(lacking, '; ', most=10)}."
        if lookup.ids.isdisjoint(ids):
            raise InputError(f"{path.name} has none of the {message} Check the vocabulary.")
        warnings.warn(f"{path.name} lacks {message}", stacklevel=3)
    return labels, classes, vocabulary
