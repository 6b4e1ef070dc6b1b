"""`reduce: lsi`: latent semantic indexing (Täckström 2005, §3.3.1)."""

import numpy as np
from scipy.sparse.linalg import aslinearoperator, svds

from conceptbag.arrays.matrices import Floats, Matrix
from conceptbag.errors import InputError
from conceptbag.represent.features import FeatureMap, Features
from conceptbag.represent.kinds.reducible import Reducible
from conceptbag.represent.steps import Fitted


def reduce(representation: Reducible, fitted: Fitted) -> Features:
    rows, k = representation.training_rows(fitted), representation.k or 1
    representation.check_dense(max(rows.shape), k)
    with_unlabelled = fitted[representation.bag].all_rows(representation.bag_weights)
    vectors = latent_term_vectors(with_unlabelled, representation.factors(fitted), k)
    return Features.mapped(rows, FeatureMap([vectors]))


def latent_term_vectors(rows: Matrix, factors: list[Matrix], k: int) -> Floats:
    """Takes terms to the k main directions of the documents' words, or of their concepts."""
    documents = aslinearoperator(rows.astype(np.float64))
    for factor in factors:
        documents = documents @ aslinearoperator(factor.astype(np.float64))
    if k >= min(documents.shape):
        raise InputError(
            f"lsi cannot find k = {k} dimensions in {documents.shape[0]:,} documents with "
            f"{documents.shape[1]:,} features. Set k below {min(documents.shape):,}."
        )
    _, values, directions = svds(documents, k, rng=0, return_singular_vectors="vh")
    vectors = directions[np.argsort(-values)].T
    for factor in reversed(factors):
        vectors = factor @ vectors
    return np.ascontiguousarray(vectors, np.float32)
