"""`pooling: clustered`: a document's concept vectors summed apart for each cluster of them."""

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from conceptbag.arrays.matrices import Floats, Matrix

_MOST_ROUNDS = 30


def residuals_by_cluster(vectors: Floats, clusters: int, seed: int) -> Matrix:
    """Terms by a block of columns for each k-means cluster of the terms' concept vectors.

    A term's own block holds its vector less the cluster's centre. A vector of zeros stands for no
    concept, and is in no cluster. The weighted sum of these rows is known as VLAD.
    """
    from sklearn.cluster import KMeans  # which takes seconds to import

    terms, dimensions = np.flatnonzero(vectors.any(axis=1)), vectors.shape[1]
    shape, own = (len(vectors), clusters * dimensions), vectors[terms]
    if not len(terms):
        return csr_array(shape, dtype=np.float32)
    count = min(clusters, len(np.unique(own, axis=0)))
    with threadpool_limits(1):  # so that the rounding is the same on any number of cores
        means = KMeans(count, n_init=1, max_iter=_MOST_ROUNDS, random_state=seed % 2**32).fit(own)
    residuals = own - means.cluster_centers_[means.labels_]
    columns = dimensions * means.labels_[:, None] + np.arange(dimensions, dtype=np.int32)
    rows = np.repeat(terms.astype(np.int32), dimensions)
    return csr_array((residuals.ravel(), (rows, columns.ravel())), shape=shape, dtype=np.float32)
