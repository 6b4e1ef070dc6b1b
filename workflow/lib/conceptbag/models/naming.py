"""A model's classes as a vocabulary knows them: their names, synonyms and parents."""

from dataclasses import replace
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import regex
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Matrix
from conceptbag.corpora.corpus import Corpus
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.models.model import Model
from conceptbag.text.terms import index_of, places_in

_INSIDE_CAMEL_CASE = regex.compile(r"(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll})")
_WORDS = regex.compile(r"\p{L}{3}[\p{L}\p{M} _&/-]*")  # an id that is a name too
_MOST_DESCRIBED = (
    200  # classes; a larger vocabulary's names are matched whole, as no description is
)


class KnownClasses(NamedTuple):
    names: list[list[str]]  # each class's own, and then its synonyms and descriptions
    broader: Matrix  # sparse, classes by classes


def only_offered(classes: list[Any], vocabulary: Vocabulary | None) -> list[str]:
    """The classes that a model may give although no document has them."""
    if vocabulary is None:
        return []
    known = set(map(str, classes))
    offered = zip(vocabulary.ids, vocabulary.offered.tolist(), strict=True)
    return [name for name, is_offered in offered if is_offered and name not in known]


def shown_names(classes: list[Any], vocabulary: Vocabulary | None) -> list[str] | None:
    """A class that the vocabulary lacks is shown by its label."""
    if vocabulary is None:
        return None
    name_of = dict(zip(vocabulary.ids, vocabulary.names, strict=True))
    return [name_of.get(label, label) for label in map(str, classes)]


def known_classes(classes: list[Any], vocabulary: Vocabulary | None) -> KnownClasses:
    """A class that no vocabulary has is named by its label, read as words."""
    labels = list(map(str, classes))
    names = [[_as_words(label)] for label in labels]
    if vocabulary is None:
        return KnownClasses(names, csr_array((len(labels), len(labels)), dtype=np.float32))
    places = places_in(index_of(vocabulary.ids), labels)
    found = np.flatnonzero(places >= 0)
    for column, place in zip(found.tolist(), places[found].tolist(), strict=True):
        name, label = vocabulary.names[place], labels[column]
        names[column] = [_as_words(name) if name == label else name, *vocabulary.synonyms[place]]
        if len(labels) <= _MOST_DESCRIBED:
            names[column] += vocabulary.descriptions[place] if vocabulary.descriptions else []
            names[column] += [_as_words(label)] * (name != label and bool(_WORDS.fullmatch(label)))
    entries = (np.ones(len(found), np.float32), (found, places[found]))
    picking = csr_array(entries, shape=(len(labels), len(vocabulary.ids)))
    return KnownClasses(names, csr_array(picking @ vocabulary.broader @ picking.T))


def _as_words(label: str) -> str:
    return _INSIDE_CAMEL_CASE.sub(" ", label).replace("_", " ")


def with_model_ids(corpus: Corpus, model: Model) -> Corpus:
    """The corpus as if it had been read with the model's vocabulary."""
    if not (model.glossary and model.names):
        return corpus
    ids_for = cache(model.glossary.lookup(model.classes, model.names).ids_for)
    labels = [own and (sorted({*chain(*map(ids_for, own))}) or None) for own in corpus.labels]
    dropped = sum(not ids_for(label) for own in corpus.labels for label in own or ())
    note = f"Deprecated labels with no replacement, dropped: {dropped:,}."
    votes = corpus.votes and [
        own and own._replace(labels=[sorted({*chain(*map(ids_for, each))}) for each in own.labels])
        for own in corpus.votes
    ]
    return replace(corpus, labels=labels, votes=votes, notes=corpus.notes + [note] * bool(dropped))
