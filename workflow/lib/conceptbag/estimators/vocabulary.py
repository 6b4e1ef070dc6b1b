"""An estimator's vocabulary, and its labels as that vocabulary's ids."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from conceptbag.arrays.labels import classes_of, sparse_labels
from conceptbag.arrays.matrices import Matrix
from conceptbag.corpora.raw.reader_input import listing
from conceptbag.corpora.vocabularies.entry import Entry, Name
from conceptbag.corpora.vocabularies.formats import forget_entries, read_entries
from conceptbag.corpora.vocabularies.lookup import Lookup
from conceptbag.corpora.vocabularies.reading import vocabulary_of
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.errors import ConfigError, InputError


def _entries(source: Any) -> tuple[list[Entry], str]:
    """From a file, a list of names, or a dict of descriptions. Also what a message calls them."""
    if isinstance(source, str | os.PathLike):
        entries = read_entries(Path(source))
        forget_entries()
        return entries, Path(source).name
    described = listed_classes(source)
    entries = [
        Entry(name, [Name(name)], descriptions=[*map(Name, own)]) for name, own in described.items()
    ]
    return entries, "The vocabulary"


def listed_classes(source: Any) -> dict[str, list[str]]:
    """Each class's synonyms and descriptions, from a list of names or a dict."""
    try:
        items = source.items() if isinstance(source, Mapping) else ((name, ()) for name in source)
        found = {name: [own] if isinstance(own, str) else list(own or ()) for name, own in items}
    except TypeError:
        found = {}
    if not found or not all(isinstance(text, str) for text in chain(found, *found.values())):
        raise ConfigError(
            "vocabulary must be a file, a list of names, or a dict from each name to its "
            "description or synonyms."
        )
    return {str(name): own for name, own in found.items()}


def with_vocabulary(
    source: Any, language: str, labels: Matrix, classes: Any, kind: str
) -> tuple[Matrix, Any, Vocabulary]:
    """Labels become the ids of classes in use, and strings may be joined by the other classes.

    A matrix's columns stay, and so do numbers that are ids.
    """
    entries, called = _entries(source)
    vocabulary, lookup = vocabulary_of(entries, language), Lookup(entries)
    if not len(classes):
        return labels, classes, vocabulary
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
        raise InputError(f"Every label of y is deprecated in {called}, with no replacement.")
    if lacking := sorted(set(ids) - lookup.ids):
        message = f"{len(lacking):,} labels of y: {listing(lacking, '; ', most=10)}."
        if lookup.ids.isdisjoint(ids):
            raise InputError(f"{called} has none of the {message} Check the vocabulary.")
        warnings.warn(f"{called} lacks {message}", stacklevel=3)
    return labels, classes, vocabulary
