import numpy as np
import pytest
from scipy.sparse import csr_array, random_array

from conceptbag.arrays.matrices import unit_rows
from conceptbag.auto.ranking.class_terms import ClassTerms


def test_a_class_is_one_document_of_all_its_texts_terms():
    rows = unit_rows(csr_array(random_array((30, 40), density=0.1, rng=0, dtype=np.float32)))
    labels = (np.arange(30) % 5 + 1)[:, None] == np.arange(6)  # the first class has no text
    terms, pairs = ClassTerms.fit(rows, csr_array(labels)), csr_array(np.ones((30, 6)))
    present = rows.toarray() > 0
    counts = np.log1p(labels.T.astype(int) @ present)
    idf = np.log((5 + 1) / ((counts > 0).sum(axis=0) + 0.5))
    cosines = unit_rows(present * idf) @ unit_rows(counts * idf).T
    assert terms.cosines(rows, pairs) == pytest.approx(cosines.ravel(), abs=1e-5)
    cover = rows.toarray() ** 2 @ counts.T
    assert terms.cover(rows, pairs) == pytest.approx(cover.ravel(), abs=1e-5)
