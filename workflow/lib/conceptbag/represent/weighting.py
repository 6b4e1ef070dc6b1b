"""tf-idf as Täckström (2005) gives it. scikit-learn's idf differs, by adding one."""

import numpy as np

from conceptbag.matrices import Floats, Integers, Matrix, unit_rows


def inverse_document_frequency(frequencies: Floats | Integers, documents: int) -> Floats:
    """Eq. 2.3, from how many documents have each term. A term that none has gets no weight."""
    ratios = documents / np.maximum(frequencies, 1)
    return np.where(frequencies > 0, np.log(ratios), 0).astype(np.float32)


def term_frequency(counts: Matrix) -> Matrix:
    """Eq. 2.2."""
    weights = 1 + np.log(counts.data, dtype=np.float32)
    return type(counts)((weights, counts.indices, counts.indptr), shape=counts.shape)


def tf_idf(counts: Matrix, idf: Floats) -> Matrix:
    """Eq. 2.1, with rows of unit length (eq. 2.4)."""
    weights = term_frequency(counts)
    weights.data *= idf[weights.indices]
    return unit_rows(weights)
