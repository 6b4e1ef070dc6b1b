"""Each class's telling words, and the terms that the representations put beside them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from conceptbag.arrays.matrices import Floats, Matrix, batches, dense
from conceptbag.artifacts import load_record
from conceptbag.auto.pool.selection import sample
from conceptbag.evaluate.study.results import Results
from conceptbag.io import layout
from conceptbag.models.model import Model
from conceptbag.reduce.ranking import best_columns, rank_words
from conceptbag.represent.concepts import Concepts
from conceptbag.represent.kinds.clusters import ClusterCounts
from conceptbag.represent.kinds.concepts import SummedConcepts
from conceptbag.represent.kinds.words import Words
from conceptbag.splitting.parts import TrainingPart
from conceptbag.text.spellings import count_spellings
from conceptbag.text.terms import Sequences, index_of
from conceptbag.text.tokenizer import Tokenizer
from conceptbag.text.tokens import Tokens

_WORDS_A_CLASS = 6
_NEIGHBOURS = 5
_RANKING_COPIES = 4  # of classes by terms, while they are ranked
_TEXTS_SPELT, _TEXTS_A_STEM = 3000, 10
_TEXTS_GUESSED = 2000


@dataclass(frozen=True)
class TellingWord:
    term: str
    inside: float  # the share of the class's documents that have it
    outside: float  # the same, of the other documents


def telling_words(results: Results, classes: Sequence[str]) -> dict[str, list[TellingWord]]:
    """The terms that speak for a class, by mutual information in the first fold's training part."""
    part = TrainingPart.load(results.path(layout.TRAINING))
    if set(classes) <= set(part.classes):
        known, given, (vocabulary, counts) = (
            part.classes,
            part.labels,
            _training_counts(results, part),
        )
    else:
        known, given, stems = _guessed(results, part)
        vocabulary, counts = stems.words, stems.word_counts()
    words: dict[str, list[TellingWord]] = {name: [] for name in classes}
    place_of, sizes = index_of(known), given.sum(axis=0)
    classes = [name for name in classes if name in place_of and sizes[place_of[name]]]
    places, present = [place_of[name] for name in classes], (counts > 0).tocsc()
    for batch in batches(len(classes), _RANKING_COPIES * max(counts.shape)):
        labels = dense(given[:, places[batch]]) > 0
        ranking = rank_words(counts, labels, "mutual-information")
        merits = ranking.values * ranking.signs
        for name, merit, positive in zip(classes[batch], merits, labels.T, strict=True):
            columns = [c for c in best_columns(merit, _WORDS_A_CLASS) if merit[c] > 0]
            having = dense(present[:, columns])
            shares = zip(having[positive].mean(axis=0), having[~positive].mean(axis=0), strict=True)
            words[name] = [
                TellingWord(vocabulary[c], *s) for c, s in zip(columns, shares, strict=True)
            ]
    return words


def _guessed(results: Results, part: TrainingPart) -> tuple[list[str], Matrix, Sequences]:
    """The automatic model's classes, and its labels for some unlabelled texts, with their stems."""
    model = Model.from_record(load_record(results.path(layout.AUTO_MODEL)))
    documents = part.unlabelled.take(sample(np.arange(len(part.unlabelled)), 0, _TEXTS_GUESSED))
    return model.classes, model.rule(model.score_all(documents.texts)), documents.stems


def _training_counts(results: Results, part: TrainingPart) -> tuple[list[str], Matrix]:
    """In the terms of the best representation that has any, if they are words; else in words."""
    best = results.best_representation(Words, SummedConcepts, ClusterCounts)
    if best and not best.char_ngrams:
        bag = load_record(results.path(best.bag.artifact), ["vocabulary", "counts", "labelled"])
        return bag["vocabulary"], bag["counts"][: bag["labelled"]]
    return part.documents.stems.words, part.documents.stems.word_counts()


def commonest_spellings(results: Results, terms: Collection[str]) -> dict[str, str]:
    """Each term as it is most often written, and a phrase word by word.

    Of a large corpus, the first texts are read, and a few more for each stem.
    """
    tokens = Tokens.load(results.path(layout.TOKENS))
    stems = sorted({stem for term in terms for stem in term.split(" ")})
    labelled = results.folds.rows
    uses = tokens.sequences.restricted_to(stems).word_counts()[labelled].tocsc()
    firsts = [rows[:_TEXTS_A_STEM] for rows in np.split(uses.indices, uses.indptr[1:-1])]
    texts = results.texts({*labelled[:_TEXTS_SPELT], *labelled[np.concatenate(firsts)]})
    spelt = count_spellings(list(texts.values()), Tokenizer(**tokens.tokenizer), 1).commonest()
    return {term: " ".join(spelt.get(stem, stem) for stem in term.split(" ")) for term in terms}


def nearest_concepts(results: Results, terms: Sequence[str]) -> dict[str, list[str]]:
    """By the cosine of the unreduced concept vectors of the best bag of concepts."""
    representation = results.best_representation(SummedConcepts)
    if representation is None:
        return {}
    bag = load_record(results.path(representation.bag.artifact), ["vocabulary"])
    vocabulary, place_of = bag["vocabulary"], index_of(bag["vocabulary"])
    concepts = Concepts.load(results.path(representation.concepts.artifact))
    places = [place_of[term] for term in terms if term in place_of]
    nearest = {}
    for batch in batches(len(places), max(concepts.factors[0].shape)):
        for place, cosines in zip(places[batch], _cosines(concepts, places[batch]), strict=True):
            cosines[place] = 0
            best = best_columns(cosines, _NEIGHBOURS)
            nearest[vocabulary[place]] = [vocabulary[term] for term in best if cosines[term] > 0]
    return nearest


def _cosines(concepts: Concepts, places: list[int]) -> Floats:
    """A row for each of some terms, and a column for every term."""
    first, *rest = concepts.factors
    products = dense(first[places]) * concepts.unit_scale[places, None]
    for factor in [*rest, *(factor.T for factor in reversed(concepts.factors))]:
        products = products @ factor
    return products * concepts.unit_scale


def cluster_mates(results: Results, terms: Sequence[str]) -> dict[str, list[str]]:
    """The most frequent other words of each term's cluster, in the best clustering."""
    representation = results.best_representation(ClusterCounts)
    if representation is None:
        return {}
    bag = load_record(results.path(representation.bag.artifact), ["vocabulary", "counts"])
    features = load_record(results.path(representation.artifact), ["feature_map"])
    words, clusters = features["feature_map"]["factors"][0].nonzero()
    by_frequency = np.argsort(-bag["counts"].sum(axis=0)[words], kind="stable")
    names = [bag["vocabulary"][word] for word in words[by_frequency]]
    clusters, place_of = clusters[by_frequency], index_of(names)
    mates = {}
    for term in filter(place_of.__contains__, terms):
        members = np.flatnonzero(clusters == clusters[place_of[term]])
        mates[term] = [names[m] for m in members[members != place_of[term]][:_NEIGHBOURS]]
    return mates
