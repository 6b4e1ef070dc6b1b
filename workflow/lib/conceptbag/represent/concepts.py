"""Concept vectors: each term as the contexts that it occurs in (Täckström 2005, §2.2.2)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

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
from conceptbag.io import layout
from conceptbag.represent.association import positive_pmi
from conceptbag.represent.bag import Bag, BagStep
from conceptbag.represent.features import column_batches, multiply
from conceptbag.represent.steps import Fitted, Need, Step
from conceptbag.represent.stored import Thesaurus, WordTable, WordVectors
from conceptbag.represent.thesaurus import entries_of_terms
from conceptbag.text.chunks import words_as_written
from conceptbag.text.terms import Sequences, index_of, places_in
from conceptbag.text.tokenizer import Tokenizer


@dataclass(frozen=True)
class Concepts(Artifact):
    """The term-by-context matrix is the product of `factors`, which are sparse if counted."""

    factors: list[Matrix]
    unit_scale: Floats  # what gives each term's concept vector unit length

    @classmethod
    def of(cls, factors: list[Matrix]) -> "Concepts":
        first, last = factors[0], factors[-1]
        if len(factors) == 1:
            return cls(factors, inverse_lengths(squared_lengths(first)))
        terms = batches(first.shape[0], last.shape[1])
        squares = [squared_lengths(first[rows] @ last) for rows in terms]
        return cls(factors, inverse_lengths(np.concatenate(squares)))


@dataclass(frozen=True)
class ConceptStep(Step[Concepts]):
    """Give each of a fold's terms a concept vector."""

    rule = "build_concepts"
    file = layout.CONCEPTS
    result = Concepts

    bag: BagStep
    context: str
    window: int = 8
    word_table: WordTable | None = None  # for the context "pretrained"
    association: str = "counts"

    @property
    def name(self) -> str:
        context = self.word_table.name if self.word_table else self.context
        window = f"-win{self.window}" if self.window != ConceptStep.window else ""
        return context + window + "-ppmi" * (self.association == "ppmi") + self.bag.suffix

    @property
    def needs(self) -> Sequence[Need[Any]]:
        thesaurus = [Thesaurus()] * (self.context == "vocabulary")
        return [self.bag, *thesaurus, *filter(None, [self.word_table])]

    def fit(self, fitted: Fitted) -> Concepts:
        bag, tokenizer = fitted[self.bag], Tokenizer(**fitted.part.tokenizer)
        if self.word_table:
            written = words_as_written(self.bag.documents(fitted.part).texts, tokenizer)
            return pretrained_concepts(bag, fitted[self.word_table], written)
        if self.context == "vocabulary":
            factors = [entries_of_terms(bag, self.bag.terms, fitted[Thesaurus()], tokenizer)]
        else:
            factors = context_counts(bag, self.context, self.window)
        return Concepts.of([positive_pmi(factors)] if self.association == "ppmi" else factors)


def pretrained_concepts(bag: Bag, table: WordVectors, written: Sequences) -> Concepts:
    """A term is the mean of its spellings' vectors, over their uses in the `written` documents."""
    uses = written.restricted_to(table.words).word_counts().sum(axis=0)
    terms = places_in(index_of(bag.vocabulary), table.terms)
    used = np.flatnonzero((terms >= 0) & (uses > 0))
    shape = (len(bag.vocabulary), len(table.terms))
    weights = csr_array((uses[used], (terms[used], used)), shape=shape, dtype=np.float32)
    vectors = scale_rows(weights, 1 / np.maximum(weights.sum(axis=1), 1)) @ table.vectors
    return Concepts.of([vectors])


def context_counts(bag: Bag, context: str, window: int) -> list[Matrix]:
    """Sparse factors whose product is terms by contexts, for DOR and the two TCORs."""
    if context == "tcor-sw":
        return [window_cooccurrences(bag.sequences, window)]
    occurrences = bag.counts.T.tocsr()
    return [occurrences] if context == "dor" else [occurrences, bag.counts]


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
