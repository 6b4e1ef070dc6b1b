"""Concept vectors that come from a pretrained model, and not from the corpus's contexts."""

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Integers, inverse_lengths, scale_rows, squared_lengths
from conceptbag.represent.bag import Bag
from conceptbag.represent.concepts import Concepts
from conceptbag.represent.word_vectors import WordVectors
from conceptbag.text.terms import index_of, places_in


def pretrained_concepts(bag: Bag, words: WordVectors, rows: Integers | None = None) -> Concepts:
    """A term is the mean of its spellings' vectors, over their uses in the fitted documents.

    `rows` says which of the documents of `words` each of the bag's is, if not the same.
    """
    uses = words.counts[bag.fitted if rows is None else rows[bag.fitted]].sum(axis=0)
    terms = places_in(index_of(bag.vocabulary), words.terms)
    used = np.flatnonzero((terms >= 0) & (uses > 0))
    shape = (len(bag.vocabulary), len(words.terms))
    weights = csr_array((uses[used], (terms[used], used)), shape=shape, dtype=np.float32)
    vectors = scale_rows(weights, 1 / np.maximum(weights.sum(axis=1), 1)) @ words.vectors
    return Concepts([vectors], inverse_lengths(squared_lengths(vectors)))
