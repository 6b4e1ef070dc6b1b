import numpy as np
import pytest
from scipy.sparse import csr_array, random_array

from conceptbag.arrays.matrices import sparse_rows
from conceptbag.arrays.row_products import rescaled_products, sparse_product


def drawn(shape, density, seed):
    return random_array(shape, density=density, format="csr", dtype=np.float32, rng=seed)


@pytest.mark.parametrize("classes", [1, 3, 23, 70])
@pytest.mark.parametrize("density", [0, 0.05, 0.7])
def test_products_equal_numpys(classes, density):
    rows = drawn((30, 40), density, 0)
    weights, scales = (drawn((40, classes), 1, seed).toarray() for seed in (1, 2))
    full, biases = rows.toarray(), weights[0]
    for own in (scales, scales[:, :1]):
        lengths = np.sqrt(full**2 @ own)
        literal = full @ weights / np.where(lengths, lengths, 1) + biases
        for given in (rows, full):
            found = rescaled_products(given, weights, own, biases)
            np.testing.assert_allclose(found, literal, rtol=1e-5)
    factor = drawn((40, classes), 0.3, 3)
    product = sparse_product(rows, factor)
    assert product.has_canonical_format
    np.testing.assert_allclose(product.toarray(), rows.toarray() @ factor.toarray(), rtol=1e-5)


def test_a_matrix_of_another_size_is_refused_before_a_kernel_reads_it():
    rows, short = drawn((3, 40), 0.5, 0), np.ones((39, 2), np.float32)
    with pytest.raises(ValueError, match="do not fit"):
        rescaled_products(rows, np.ones((40, 2), np.float32), short, np.zeros(2))
    with pytest.raises(ValueError, match="does not fit"):
        sparse_product(rows, csr_array(short))


def test_matrices_made_without_checks_pass_them_and_share_no_state():
    offsets = np.array([0, 2, 2])
    unsorted, in_order = (
        sparse_rows(np.array([1.0, 2.0]), np.array(columns), offsets, 4)
        for columns in ([3, 1], [1, 3])
    )
    assert (in_order.has_sorted_indices, unsorted.has_sorted_indices) == (True, False)
    unsorted.check_format()
    assert unsorted.toarray().tolist() == [[0, 2, 0, 1], [0, 0, 0, 0]]
