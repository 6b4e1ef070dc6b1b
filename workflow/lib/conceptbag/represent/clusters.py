"""Documents as counts of word clusters (Bekkerman et al. 2001)."""

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Booleans, Floats, Matrix, check_dense_size
from conceptbag.errors import InputError
from conceptbag.represent.bottleneck import cluster_words
from conceptbag.represent.features import FeatureMap, Features
from conceptbag.represent.weighting import inverse_document_frequency
from conceptbag.settings.representation import Representation
from conceptbag.splitting.by_time import used_and_held_out
from conceptbag.splitting.stratified import Split
from conceptbag.text.terms import document_frequencies


def word_class_counts(counts: Matrix, labels: Booleans) -> Floats:
    """The last column counts the words of documents that are in no class."""
    check_dense_size(counts.shape[1], labels.shape[1], "Raise min_documents to have fewer words.")
    return counts.T @ np.column_stack([labels, ~labels.any(axis=1)]).astype(np.float32)


def fit_clusters(
    counts: Matrix, labels: Booleans, representation: Representation, seed: int
) -> FeatureMap:
    """`counts` and `labels` are the training documents'. A word that they lack joins no cluster."""
    by_class = word_class_counts(counts, labels)
    seen = np.flatnonzero(by_class.any(axis=1)).astype(np.int32)
    if not len(seen):
        raise InputError("Some training documents have no word to cluster. Lower min_documents.")
    cluster_of = cluster_words(
        by_class[seen], representation.k or 1, [seed, representation.seed]
    ).astype(np.int32)
    shape = (counts.shape[1], cluster_of.max() + 1)
    membership = csr_array((np.ones(len(seen), np.float32), (seen, cluster_of)), shape=shape)
    idf = (
        inverse_document_frequency(document_frequencies(counts @ membership), counts.shape[0])
        if representation.weighting == "tf-idf"
        else None
    )
    return FeatureMap([membership], keeps_sparse=True, idf=idf, unit=False)


def cluster_features(
    counts: Matrix, split: Split, representation: Representation, seed: int
) -> Features:
    """A rare word's cluster gives away its document's label, so tuning gets clusters of its own."""
    training, labels = counts[: len(split.train)], split.train_labels
    inner = [
        fit_clusters(training[used], labels[used], representation, seed)(training)
        for used, _ in used_and_held_out(split.inner_fold, split.inner_dates)
    ]
    feature_map = fit_clusters(training, labels, representation, seed)
    return Features.mapped(counts, feature_map, inner_matrices=inner)
