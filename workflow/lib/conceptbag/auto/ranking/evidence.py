"""Each text's shortlist of classes, and what every member says of each class on it."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from conceptbag.auto.ranking.classes import Classes
from conceptbag.auto.ranking.examples import Examples
from conceptbag.auto.ranking.texts import NAME_PLACES, Texts
from conceptbag.learn.label_tree import WORST_PATH, LabelTree
from conceptbag.learn.products import blocks, largest, largest_products, products_at
from conceptbag.matrices import Floats, Matrix, scale_rows
from conceptbag.shortlists import ranks, row_maxima, row_numbers, union, values_at, with_values

_NEIGHBOURS = 60
_FROM_TREES = 60
_HOPELESS_PATH, _HOPELESS_MARGIN = -12, -1.5  # below these, differences say nothing

Columns = list[Any]  # each has a value for each pair of a text and a class


class Evidence(NamedTuple):
    pairs: Matrix  # the shortlists
    columns: dict[str, Columns]  # by member

    @property
    def tree_ranks(self) -> Floats:
        return np.expm1(self.columns["trees"][0])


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

    @cached_property
    def neighbours(self) -> Matrix:
        """Each text's cosines with the nearest training documents."""
        return largest_products(self.texts.rows[0], self.examples.documents, _NEIGHBOURS)

    def voters(self, power: int) -> Matrix:
        """The neighbours' shares of the vote. A higher power favours the nearest."""
        cosines = self.neighbours.data
        weights = with_values(
            self.neighbours, (cosines / row_maxima(self.neighbours, cosines)) ** power
        )
        return scale_rows(weights, 1 / np.maximum(weights.sum(axis=1), 1))

    def likeliest(self, count: int) -> Matrix:
        """A first guess at each text's classes."""
        return largest_products(self.voters(6), self.examples.labels, count)


def gather_evidence(case: Case, members: Collection[str], wanted: int | None = None) -> Evidence:
    """`wanted` is a class to put on every shortlist."""
    opinions = {name: member(case) for name, member in MEMBERS.items() if name in members}
    proposals = [each for opinion in opinions.values() for each in opinion.proposals]
    rows = np.arange(0 if wanted is None else len(case.texts))
    shape = (len(case.texts), len(case.examples.sizes))
    proposals.append(csr_array((rows >= 0, (rows, np.full(len(rows), wanted or 0))), shape))
    pairs, from_trees = _with_trees(case, union(proposals))
    columns = {"trees": from_trees, "sizes": _sizes(case, pairs)}
    columns |= {name: opinion.describe(pairs) for name, opinion in opinions.items()}
    return Evidence(pairs, {name: list(np.array(own, np.float32)) for name, own in columns.items()})


def _with_trees(case: Case, proposed: Matrix) -> tuple[Matrix, Columns]:
    """The trees come last: one pass over all classes both adds to the lists and scores them."""
    trees = [LabelTree(**tree) for tree in case.examples.trees]
    lists, found = [], []
    for part in blocks(*proposed.shape):
        scores = [t.scores(rows[part]) for t, rows in zip(trees, case.texts.rows, strict=True)]
        own = largest(reduce(np.add, (paths for paths, _ in scores)), _FROM_TREES, WORST_PATH)
        lists.append(union([proposed[part], own]))
        found.append([values_at(matrix, lists[-1]) for both in scores for matrix in both])
    pairs, values = vstack(lists, format="csr"), np.hstack(found)
    columns = [np.log1p(ranks(with_values(pairs, values[::2].sum(axis=0))))]
    for paths, margins in zip(values[::2], values[1::2], strict=True):
        behind = paths - row_maxima(pairs, paths)
        columns += [np.exp(paths), *np.maximum([paths, behind], _HOPELESS_PATH)]
        columns.append(np.maximum(margins, _HOPELESS_MARGIN))
    return pairs, columns


def _sizes(case: Case, pairs: Matrix) -> Columns:
    """Of the class, and of the text."""
    sizes, terms = case.examples.sizes[pairs.indices], np.diff(case.texts.rows[0].indptr)
    share = sizes / max(1, case.examples.labels.shape[0])
    return [np.log(share + 1e-6), sizes == 0, 1 / (1 + sizes), np.log1p(terms)[row_numbers(pairs)]]


def _neighbours(case: Case) -> Opinion:
    """The classes of the nearest training documents."""
    labels, cosines = case.examples.labels, case.neighbours

    def describe(pairs: Matrix) -> Columns:
        votes, rows = [case.voters(power) @ labels for power in (2, 6)], row_numbers(pairs)
        # Such a high power of the cosines leaves little but the class's nearest document.
        nearest = values_at(with_values(cosines, cosines.data.astype(float) ** 8) @ labels, pairs)
        best = np.zeros(pairs.shape[0], np.float32)
        np.maximum.at(best, row_numbers(cosines), cosines.data)
        return [
            *(np.sqrt(values_at(each, pairs)) for each in votes),
            nearest ** (1 / 8),
            np.sqrt(best)[rows],
            np.log1p(votes[0].sum(axis=1))[rows],
        ]

    return Opinion([largest_products(case.voters(2), labels, 40)], describe)


def _centroids(case: Case) -> Opinion:
    """The cosine with the mean of a class's documents."""
    rows, examples = case.texts.rows[0], case.examples

    def describe(pairs: Matrix) -> Columns:
        cosines = products_at(rows, examples.centroids, pairs)
        return [np.sqrt(cosines), cosines / (row_maxima(pairs, cosines) + 1e-6)]

    return Opinion([largest_products(rows, examples.centroids_by_term, 30)], describe)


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
                examples.sizes, examples.times_named, examples.times_named_rightly, examples.spelt
            )
        )  # fmt: skip
        precision = (rightly + 0.2) / (named + 1)
        return [
            *held.values(), *often, is_whole, is_in_title,
            *(np.log1p(own.own_totals[pairs.indices]) for own in names.values()),
            precision, precision * is_whole, (rightly + 0.3) / (sizes + 1),
            (spelt + 0.4) / (sizes + 1), np.log1p(named),
        ]  # fmt: skip

    counts = {("stems", ""): 40, ("stems", "title "): 10}
    counts |= {("characters", ""): 20, ("characters", "title "): 10}
    proposals = [names[at[0]].best_held(texts.present(*at), n) for at, n in counts.items()]
    likely_names = case.likeliest(5) @ names["characters"].own_vectors
    proposals.append(largest_products(likely_names, case.classes.by_name_ngram, 10))
    return Opinion(proposals, describe)


def _concepts(case: Case) -> Opinion:
    """The text and the class's name as bags of concepts (Täckström 2005, §2.2.3).

    A word's concept vector is the training documents that it occurs in (DOR). The text's sum of
    those keeps only its largest entries, which are its neighbours. So a name scores if the
    neighbours hold its words, even where the text does not.
    """
    names = case.classes.names["stems"]
    in_neighbours = [case.voters(2) @ stems for stems in case.examples.name_stems]
    return Opinion([], lambda pairs: [np.sqrt(names.held(rows, pairs)) for rows in in_neighbours])


def _hierarchy(case: Case) -> Opinion:
    """Proposes the kin of likely and of named classes. `context` weighs a class's kin."""
    classes, likeliest = case.classes, case.likeliest(10)
    sizes, children = case.examples.sizes, np.diff(classes.narrower.indptr)

    def describe(pairs: Matrix) -> Columns:
        below = classes.narrower @ sizes
        kin = (children, below, classes.broader @ sizes, classes.broader @ below)
        return [np.log1p(each[pairs.indices]) for each in kin]

    named = classes.names["stems"].best_held(case.texts.present("stems"), 5)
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


MEMBERS: dict[str, Callable[[Case], Opinion]] = {
    "neighbours": _neighbours,
    "centroids": _centroids,
    "names": _names,
    "concepts": _concepts,
    "hierarchy": _hierarchy,
    "encoder": _encoder,
}
