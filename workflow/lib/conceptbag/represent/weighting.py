"""tf-idf as Täckström (2005) gives it. scikit-learn's idf differs, by adding one."""

import numpy as np

from conceptbag.arrays.matrices import Floats, Integers, Matrix, unit_rows, with_values
from conceptbag.text.terms import document_frequencies


def inverse_document_frequency(frequencies: Floats | Integers, documents: int) -> Floats:
    """Eq. 2.3, from how many documents have each term. A term that none has gets no weight."""
    ratios = documents / np.maximum(frequencies, 1)
    return np.where(frequencies > 0, np.log(ratios), 0).astype(np.float32)


def smooth_idf(rows: Matrix) -> Floats:
    """Above zero even for a term that all rows have, and largest for one that none has."""
    return np.log((rows.shape[0] + 1) / (document_frequencies(rows) + 0.5)).astype(np.float32)


def scale_columns(rows: Matrix, scales: Floats) -> Matrix:
    return with_values(rows, rows.data * scales[rows.indices])


def term_frequency(counts: Matrix) -> Matrix:
    """Eq. 2.2."""
    weights = np.log(counts.data, dtype=np.float32)
    return with_values(counts, np.add(weights, 1, out=weights))


def tf_idf(counts: Matrix, idf: Floats) -> Matrix:
    """Eq. 2.1, with rows of unit length (eq. 2.4)."""
    weights = term_frequency(counts)
    weights.data *= idf[weights.indices]
    return unit_rows(weights)
