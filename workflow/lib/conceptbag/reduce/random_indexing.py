"""Random indexing: concept vectors grown a document at a time (Täckström 2005, §3.3.3)."""

import numpy as np

from conceptbag.matrices import Floats, Integers, batches
from conceptbag.reduce.random_mapping import RandomLabels
from conceptbag.represent.bag import Bag
from conceptbag.represent.concepts import window_weight


def index_randomly(bag: Bag, context: str, window: int, labels: RandomLabels) -> Floats:
    """Algorithm 1, and its like for the two TCOR contexts. No term-by-context matrix is built."""
    vectors = np.zeros((len(bag.vocabulary), labels.k), np.float32)
    if context == "tcor-sw":
        term_labels = labels.rows(0, len(vectors))
        for tokens in np.split(bag.token_ids, bag.token_offsets[1:-1]):
            np.add.at(vectors, tokens, _window_sums(tokens, term_labels, window))
        return vectors
    counts = bag.counts[bag.fitted]
    term_labels = labels.rows(0, len(vectors) if context == "tcor-doc" else 1)
    for batch in batches(counts.shape[0], labels.k):
        if context == "dor":
            document_labels = labels.rows(batch.start, batch.stop)
        else:
            document_labels = counts[batch] @ term_labels
        for document, label in enumerate(document_labels, batch.start):
            entries = slice(*counts.indptr[document : document + 2])
            vectors[counts.indices[entries]] += np.outer(counts.data[entries], label)
    return vectors


def _window_sums(tokens: Integers, term_labels: Floats, window: int) -> Floats:
    own = term_labels[tokens]
    sums = np.zeros_like(own)
    for distance in range(1, window + 1):
        sums[:-distance] += window_weight(distance) * own[distance:]
        sums[distance:] += window_weight(distance) * own[:-distance]
    return sums
