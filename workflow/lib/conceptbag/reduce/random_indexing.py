"""Random indexing: concept vectors grown a document at a time (Täckström 2005, §3.3.3)."""

import numpy as np

from conceptbag.arrays.matrices import Floats, Integers, batches
from conceptbag.reduce.random_mapping import RandomMatrix
from conceptbag.represent.bag import Bag
from conceptbag.represent.concepts import window_weight


def index_randomly(bag: Bag, context: str, window: int, mapping: RandomMatrix) -> Floats:
    """Algorithm 1, and its like for the two TCOR contexts. No term-by-context matrix is built."""
    vectors = np.zeros((len(bag.vocabulary), mapping.k), np.float32)
    if context == "tcor-sw":
        term_indexes = mapping.rows(0, len(vectors))
        for tokens in np.split(bag.token_ids, bag.token_offsets[1:-1]):
            np.add.at(vectors, tokens, _window_sums(tokens, term_indexes, window))
        return vectors
    counts = bag.counts
    term_indexes = mapping.rows(0, len(vectors) if context == "tcor-doc" else 1)
    for batch in batches(counts.shape[0], mapping.k):
        if context == "dor":
            document_indexes = mapping.rows(batch.start, batch.stop)
        else:
            document_indexes = counts[batch] @ term_indexes
        for document, index_vector in enumerate(document_indexes, batch.start):
            entries = slice(*counts.indptr[document : document + 2])
            vectors[counts.indices[entries]] += np.outer(counts.data[entries], index_vector)
    return vectors


def _window_sums(tokens: Integers, term_indexes: Floats, window: int) -> Floats:
    own = term_indexes[tokens]
    sums = np.zeros_like(own)
    for distance in range(1, window + 1):
        sums[:-distance] += window_weight(distance) * own[distance:]
        sums[distance:] += window_weight(distance) * own[:-distance]
    return sums
