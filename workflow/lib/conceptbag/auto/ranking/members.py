"""The ranking model's members: which classes each proposes, and what it says of any class."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import vstack

from conceptbag.arrays.matrices import Floats, Matrix, scale_rows, with_values
from conceptbag.arrays.shortlists import row_maxima, row_numbers
from conceptbag.auto.ranking.class_terms import CLASS_TERMS
from conceptbag.auto.ranking.classes import Classes
from conceptbag.auto.ranking.examples import Examples
from conceptbag.auto.ranking.texts import NAME_PLACES, Texts
from conceptbag.learn.tree.products import blocks, largest, largest_products, products_at, sums_at

_NEIGHBOURS = 60
_NAME_NGRAMS = 2000  # of a text's likely classes, which is all unless the names are very long
_LIFT = 1024  # keeps a high power of a cosine within the range of float32

Columns = list[Any]  # each has a value for each pair of a text and a class


class Opinion(NamedTuple):
    """The classes that a member proposes, and what it says of any shortlist."""

    proposals: list[Matrix]
    describe: Callable[[Matrix], Columns]


@dataclass(frozen=True)
class Case:
    """Some texts, and all that is known to judge them by."""

    texts: Texts
    examples: Examples
    classes: Classes
    budget: int | None  # the most entries of an index that one search for classes may read

    @cached_property
    def neighbours(self) -> Matrix:
        """Each text's cosines with the nearest training documents."""
        return largest_products(self.texts.rows[0], self.examples.documents, _NEIGHBOURS)

    @cached_property
    def voters(self) -> dict[int, Matrix]:
        """The neighbours' shares of the vote, by a power. The higher one favours the nearest."""
        nearest, cosines = self.neighbours, self.neighbours.data
        relative = cosines / row_maxima(nearest, cosines)
        weights = {power: with_values(nearest, relative**power) for power in (2, 6)}
        return {p: scale_rows(w, 1 / np.maximum(w.sum(axis=1), 1)) for p, w in weights.items()}

    @cached_property
    def by_neighbours(self) -> Matrix:
        """A first guess at each text's classes, from those of its neighbours."""
        return largest_products(self.voters[6], self.examples.labels, 10)

    @cached_property
    def by_centroids(self) -> Matrix:
        """Another guess at the classes: the cosines with their mean documents."""
        return largest_products(
            self.texts.rows[0], self.examples.centroids_by_term, 30, self.budget
        )


def _neighbours(case: Case) -> Opinion:
    """The classes of the nearest training documents."""
    labels, cosines = case.examples.labels, case.neighbours

    def describe(pairs: Matrix) -> Columns:
        votes, rows = (
            [sums_at(each, labels, pairs) for each in case.voters.values()],
            row_numbers(pairs),
        )
        # Such a high power of the cosines leaves little but the class's nearest document.
        nearest = sums_at(with_values(cosines, (_LIFT * cosines.data) ** 8), labels, pairs)
        best = np.zeros(pairs.shape[0], np.float32)
        np.maximum.at(best, row_numbers(cosines), cosines.data)
        return [
            *map(np.sqrt, votes),
            nearest ** (1 / 8) / _LIFT,
            np.sqrt(best)[rows],
            np.log1p(case.voters[2] @ labels.row_sums)[rows],
        ]

    return Opinion([largest_products(case.voters[2], labels, 40)], describe)


def _centroids(case: Case) -> Opinion:
    """The cosine with the mean of a class's documents."""
    rows, examples = case.texts.rows[0], case.examples

    def describe(pairs: Matrix) -> Columns:
        cosines = products_at(rows, examples.centroids, pairs)
        return [np.sqrt(cosines), cosines / (row_maxima(pairs, cosines) + 1e-6)]

    return Opinion([case.by_centroids], describe)


def _class_terms(case: Case) -> Opinion:
    """How many of the text's terms the class's documents have between them, in each space."""

    def describe(pairs: Matrix) -> Iterable[Floats]:
        for terms, rows in zip(case.examples.class_terms, case.texts.rows, strict=True):
            for values in (terms.cosines(rows, pairs), terms.cover(rows, pairs)):
                yield from (np.sqrt(values), values / (row_maxima(pairs, values) + 1e-6))

    return Opinion([], lambda pairs: list(describe(pairs)))


def _names(case: Case) -> Opinion:
    """How much of a class's name the text holds, and how far that has told the class before."""
    texts, names, examples = case.texts, case.classes.names, case.examples

    def describe(pairs: Matrix) -> Columns:
        held = {at: names[at[0]].held(texts.present(*at), pairs) for at in NAME_PLACES}
        often = [names[k].held(texts.name_terms[k, ""], pairs) for k in ("stems", "characters")]
        is_whole, is_in_title = (held["stems", place] > 0.99 for place in ("", "title "))
        sizes, named, rightly, spelt = (
            each[pairs.indices]
            for each in (
                examples.sizes,
                examples.times_named,
                examples.times_named_rightly,
                examples.spelt,
            )
        )
        precision = (rightly + 0.2) / (named + 1)
        return [
            *held.values(),
            *often,
            is_whole,
            is_in_title,
            *(np.log1p(own.own_totals[pairs.indices]) for own in names.values()),
            precision,
            precision * is_whole,
            (rightly + 0.3) / (sizes + 1),
            (spelt + 0.4) / (sizes + 1),
            np.log1p(named),
        ]

    counts = {("stems", ""): 40, ("stems", "title "): 10}
    counts |= {("characters", ""): 20, ("characters", "title "): 10}
    proposals = [
        names[at[0]].best_held(texts.present(*at), n, case.budget) for at, n in counts.items()
    ]
    return Opinion(proposals, describe)


def _namesakes(case: Case) -> Opinion:
    """Classes whose names are like those of likely classes. The text's language plays no part."""
    names = case.classes.names
    guesses = (case.by_neighbours, with_values(case.by_centroids, case.by_centroids.data**2))
    stems, characters = names["stems"].own_vectors, names["characters"].own_vectors

    def describe(pairs: Matrix) -> Columns:
        return [
            np.sqrt(products_at(guess, vectors, pairs, through=vectors))
            for vectors in (stems, characters)
            for guess in guesses
        ]

    by_ngram = case.classes.by_name_ngram
    likely = (largest_products(guess, characters, _NAME_NGRAMS) for guess in guesses)
    return Opinion([largest_products(own, by_ngram, 12, case.budget) for own in likely], describe)


def _companions(case: Case) -> Opinion:
    """Classes that often come with the likely ones."""
    likely, follows = case.by_neighbours, case.examples.follows
    return Opinion(
        [largest_products(likely, follows, 15)],
        lambda pairs: [np.sqrt(sums_at(likely, follows, pairs))],
    )


def _concepts(case: Case) -> Opinion:
    """The text and the class's name as bags of concepts (Täckström 2005, §2.2.3).

    A word's concept vector is the training documents that it occurs in (DOR). The text's sum of
    those keeps only its largest entries, which are its neighbours. So a name scores if the
    neighbours hold its words, even where the text does not.
    """
    names, voters, stems = case.classes.names["stems"], case.voters[2], case.examples.name_stems
    return Opinion([], lambda pairs: [np.sqrt(names.held(voters, pairs, own)) for own in stems])


def _hierarchy(case: Case) -> Opinion:
    """The parents and children of likely classes, and the parents of those that the text names."""
    classes, likeliest = case.classes, case.by_neighbours

    def describe(pairs: Matrix) -> Columns:
        return [np.log1p(each[pairs.indices]) for each in case.examples.kin]

    named = classes.names["stems"].best_held(case.texts.present("stems"), 5, case.budget)
    steps = ((likeliest, classes.broader), (likeliest, classes.narrower), (named, classes.broader))
    return Opinion([largest_products(start, step, 5) for start, step in steps], describe)


def _encoder(case: Case) -> Opinion:
    """The cosines of the text's embedding with the class's mean one, and with its name's."""
    rows: Matrix = case.texts.embeddings
    targets: list[Matrix] = [case.examples.mean_embeddings, case.classes.name_embeddings]

    def propose(vectors: Floats) -> Matrix:
        parts = blocks(len(rows), len(vectors))
        return vstack([largest(rows[part] @ vectors.T, 20) for part in parts], format="csr")

    def describe(pairs: Matrix) -> Iterable[Floats]:
        for vectors in targets:
            cosines = products_at(rows, vectors, pairs)
            yield from (cosines, cosines - row_maxima(pairs, cosines))

    return Opinion(list(map(propose, targets)), lambda pairs: list(describe(pairs)))


def _self_trained(case: Case) -> Opinion:
    """The scores of the members that learn from unlabelled texts."""
    scores: Any = case.texts.pool_scores
    return Opinion([scores.proposals(len(case.examples.sizes))], scores.columns)


SELF_TRAINED = "self-trained"
MEMBERS: dict[str, Callable[[Case], Opinion]] = {
    "neighbours": _neighbours,
    "centroids": _centroids,
    CLASS_TERMS: _class_terms,
    "names": _names,
    "namesakes": _namesakes,
    "companions": _companions,
    "concepts": _concepts,
    "hierarchy": _hierarchy,
    "encoder": _encoder,
    SELF_TRAINED: _self_trained,
}
