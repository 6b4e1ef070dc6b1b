"""Latent semantic indexing (Täckström 2005, §3.3.1)."""

import numpy as np
from scipy.sparse.linalg import aslinearoperator, svds

from conceptbag.arrays.matrices import Floats, Matrix
from conceptbag.errors import InputError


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
