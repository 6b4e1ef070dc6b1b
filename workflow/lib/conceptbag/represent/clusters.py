"""The map from words to their clusters (Bekkerman et al. 2001)."""

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Booleans, Floats, Matrix, check_dense_size
from conceptbag.errors import InputError
from conceptbag.represent.bottleneck import cluster_words
from conceptbag.represent.features import FeatureMap
from conceptbag.represent.weighting import inverse_document_frequency
from conceptbag.text.terms import document_frequencies


def word_class_counts(counts: Matrix, labels: Booleans) -> Floats:
    """The last column counts the words of documents that are in no class."""
    check_dense_size(counts.shape[1], labels.shape[1], "Raise min_documents to have fewer words.")
    return counts.T @ np.column_stack([labels, ~labels.any(axis=1)]).astype(np.float32)


def fit_clusters(
    counts: Matrix, labels: Booleans, k: int, seeds: list[int], with_idf: bool
) -> FeatureMap:
    """`counts` and `labels` are the training documents'. A word that they lack joins no cluster."""
    by_class = word_class_counts(counts, labels)
    seen = np.flatnonzero(by_class.any(axis=1)).astype(np.int32)
    if not len(seen):
        raise InputError("Some training documents have no word to cluster. Lower min_documents.")
    cluster_of = cluster_words(by_class[seen], k, seeds).astype(np.int32)
    shape = (counts.shape[1], cluster_of.max() + 1)
    membership = csr_array((np.ones(len(seen), np.float32), (seen, cluster_of)), shape=shape)
    idf = (
        inverse_document_frequency(document_frequencies(counts @ membership), counts.shape[0])
        if with_idf
        else None
    )
    return FeatureMap([membership], keeps_sparse=True, idf=idf, unit=False)
