"""Packed matrices and their products, against numpy's dense ones."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array, random_array

from conceptbag.arrays.shortlists import row_numbers
from conceptbag.learn.tree import products
from conceptbag.learn.tree.packed import FINE, ROUGH, Packed


def sparse(rows, columns, density, seed):
    return csr_array(random_array((rows, columns), density=density, rng=seed, dtype=np.float32))


@pytest.mark.parametrize(
    ("width", "bits", "entry_bytes"), [(3, FINE, 4), (2**22, ROUGH, 4), (2**22 + 1, ROUGH, 8)]
)
def test_packing_keeps_columns_and_whole_numbers_and_rounds_the_rest(width, bits, entry_bytes):
    values, columns = [-7.3, 0.01, 1, 3, 1e-4], [0, width - 1, 1, 2, 1]
    matrix = csr_array((values, columns, [0, 2, 2, 4, 5]), shape=(4, width))
    packed = Packed.of_blocks([matrix[:1], matrix[1:]], bits)
    found = packed.unpacked()
    assert packed.entries.itemsize == entry_bytes
    assert (found.indices.tolist(), found.indptr.tolist()) == (columns, [0, 2, 2, 4, 5])
    assert found.data[2:4].tolist() == [1, 3]
    assert (abs(found.data - values) <= np.array([7.3, 7.3, 3, 3, 1e-4]) * 2.0 ** (1 - bits)).all()


@pytest.mark.parametrize(
    "change",
    [
        {"entries": np.array([3 << 30, 0], np.uint32)},
        {"entries": np.zeros(1, np.uint32)},
        {"entries": np.zeros(2, np.float32)},
        {"starts": np.array([0, 3, 2], np.uint64)},
        {"steps": np.ones(3, np.float32)},
    ],
)
def test_a_packed_matrix_that_would_lead_a_loop_astray_is_refused(change):
    with pytest.raises(ValueError, match="do not fit"):
        replace(Packed.of(csr_array(np.eye(2, 3))), **change)


@pytest.mark.parametrize(("width", "density"), [(50, 0.3), (3000, 0.3), (3000, 0.004)])
def test_products_are_numpys(width, density):
    rows, wide = sparse(30, 20, 0.2, 0), sparse(20, width, density, 1)
    packed, targets = Packed.of(wide), Packed.of(wide.T.tocsr())
    whole = rows.toarray() @ wide.toarray()
    assert np.allclose(products.dense_product(rows, wide), whole)
    assert np.allclose(products.dense_product(rows, packed), whole, atol=1e-5)
    for count in (4, 300):
        floors = np.sort(whole, axis=1)[:, [-min(count, width)]]
        expected = np.where(whole >= floors, whole, 0)
        best = products.largest_products(rows, packed, count)
        assert np.allclose(best.toarray(), expected, atol=1e-5)
        assert np.allclose(
            products.largest(whole - 5, count, -5).toarray(), (expected - 5) * (expected > 0)
        )
    assert np.allclose(products.sums_at(rows, packed, best), best.data)
    assert np.allclose(products.products_at(rows, targets, best), best.data, atol=1e-5)
    assert np.allclose(
        products.products_at(rows.toarray(), wide.T.toarray(), best), best.data, atol=1e-5
    )


def test_a_product_may_go_through_a_matrix_and_take_the_best_of_several_targets():
    rows, through, targets = sparse(9, 8, 0.4, 0), sparse(8, 40, 0.3, 1), sparse(6, 40, 0.3, 2)
    whole, pairs = (rows @ through @ targets.T).toarray(), sparse(9, 3, 0.7, 3)
    expected = np.column_stack([whole[:, :3].max(axis=1), whole[:, 3], whole[:, 4:].max(axis=1)])
    firsts = np.array([0, 3, 4, 6])
    found = products.products_at(rows, Packed.of(targets), pairs, Packed.of(through), firsts)
    assert found == pytest.approx(expected[row_numbers(pairs), pairs.indices], abs=1e-5)


def test_of_equal_values_the_first_columns_are_kept():
    values = np.ones((1, 1000), np.float32)
    values[0, 700] = 2
    in_product = products.largest_products(csr_array([[1.0]]), Packed.of(csr_array(values)), 3)
    assert (
        in_product.indices.tolist() == products.largest(values, 3).indices.tolist() == [0, 1, 700]
    )


@pytest.mark.parametrize(
    ("budget", "expected"), [(7, [6, 4, 1, 1]), (6, [5, 3, 0, 0]), (2, [2, 0, 0, 0])]
)
def test_a_budget_leaves_out_the_terms_with_most_entries_for_their_weight(budget, expected):
    wide = Packed.of(csr_array([[1.0, 1, 1, 1], [1, 0, 0, 0], [1, 1, 0, 0]]))
    found = products.largest_products(csr_array([[1, 2.0, 3]]), wide, 4, budget)
    assert found.toarray()[0].tolist() == expected


def test_the_heaviest_entries_may_be_negative():
    (kept,) = products.heaviest_in_rows(csr_array([[-3.0, 1, 2], [0, 0, -1]]), 2)
    assert kept.toarray().tolist() == [[-3, 0, 2], [0, 0, -1]]


def test_a_common_term_keeps_its_heaviest_rows(monkeypatch):
    monkeypatch.setattr(products, "_ROWS_A_TERM", 2)
    rows = csr_array([[3.0, 0], [1, 1], [2, 0]])
    assert products.inverted(rows).unpacked().toarray().tolist() == [[3, 0, 2], [0, 1, 0]]
