"""Concept vectors: each term as the contexts that it occurs in (Täckström 2005, §2.2.2)."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, eye_array

from conceptbag.arrays.matrices import (
    Floats,
    Matrix,
    batches,
    inverse_lengths,
    scale_rows,
    squared_lengths,
)
from conceptbag.artifacts import Artifact
from conceptbag.represent.bag import Bag
from conceptbag.represent.features import FeatureMap, check_features_size, column_batches, multiply
from conceptbag.settings.representation import Representation
from conceptbag.text.terms import Sequences


@dataclass(frozen=True)
class Concepts(Artifact):
    """The term-by-context matrix is the product of `factors`, which are sparse if counted."""

    factors: list[Matrix]
    unit_scale: Floats  # what gives each term's concept vector unit length


def concept_factors(concepts: Concepts | None, representation: Representation) -> list[Matrix]:
    """The factors as a representation uses them; none if it is made of words."""
    if concepts is None:
        return []
    first, *rest = concepts.factors
    return [
        scale_rows(first, concepts.unit_scale) if representation.unit_concepts else first,
        *rest,
    ]


def unreduced(bag: Bag, concepts: Concepts | None, representation: Representation) -> FeatureMap:
    factors = concept_factors(concepts, representation)
    if factors:
        check_features_size(representation, bag.labelled, factors[-1].shape[1])
    return FeatureMap(factors, unit=bool(factors))


def fit_concepts(bag: Bag, context: str, window: int) -> Concepts:
    if context == "tcor-sw":
        matrix = window_cooccurrences(bag.sequences, window)
        return Concepts([matrix], inverse_lengths(squared_lengths(matrix)))
    counts = bag.counts[bag.fitted]
    occurrences = counts.T.tocsr()
    if context == "dor":
        return Concepts([occurrences], inverse_lengths(squared_lengths(occurrences)))
    terms = counts.shape[1]
    squares = [squared_lengths(occurrences[rows] @ counts) for rows in batches(terms, terms)]
    return Concepts([occurrences, counts], inverse_lengths(np.concatenate(squares)))


def term_cosines(row: Matrix, factors: list[Matrix]) -> Floats:
    """Of each term's concept vector with the sum of those of a row's terms."""
    terms = eye_array(row.shape[1], dtype=np.float32, format="csr")
    products, squares = np.zeros(row.shape[1]), np.zeros(row.shape[1])
    for columns in column_batches(terms, factors):
        vectors = multiply(terms, factors, columns)
        products += vectors @ (row @ vectors)[0]
        squares += squared_lengths(vectors)
    return products * inverse_lengths(squares) * inverse_lengths(row @ products)


def window_weight(distance: int) -> float:
    """§6.3."""
    return 2.0 ** (1 - distance)


def window_cooccurrences(documents: Sequences, window: int) -> Matrix:
    """The window leaves out the focus token and stops at the document's end."""
    shape = (len(documents.words),) * 2
    owners = documents.document_of_each_token()
    following = csr_array(shape, dtype=np.float32)
    for distance in range(1, window + 1):
        together = owners[:-distance] == owners[distance:]
        pairs = (documents.ids[:-distance][together], documents.ids[distance:][together])
        weights = np.full(len(pairs[0]), window_weight(distance), np.float32)
        following += csr_array((weights, pairs), shape=shape)
    return (following + following.T).tocsr()
