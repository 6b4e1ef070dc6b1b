"""The Gram matrices of one set of rows, laid out for the SMO."""

from typing import Any, NamedTuple

import numpy as np

from conceptbag.arrays.compiling import compiled
from conceptbag.arrays.lanes import LANES, aligned_zeros, larger, load, store
from conceptbag.arrays.matrices import Floats, Matrix, batches, inner_products, is_sparse
from conceptbag.learn.class_model import kernel_values, squared_distances

_SAMPLED_ROWS = 32
# An RBF kernel is nearly diagonal if a row's values, beside its own, sum to less than this.
_FEW_NEIGHBOURS = 3.0


class Gram(NamedTuple):
    values: Floats  # each row is padded to whole groups of lanes
    diagonal: Floats
    is_nearly_diagonal: bool = False


def padded(count: int) -> int:
    """The count, rounded up to whole groups of lanes."""
    return -(-count // LANES) * LANES


class GramMatrices:
    """Keeps the inner products, or the squared distances, and the last kernel made from them."""

    def __init__(self, rows: Matrix, of_distances: bool) -> None:
        count = rows.shape[0]
        self._inputs = aligned_zeros(count, padded(count))
        products = self._inputs[:, :count]
        if is_sparse(rows):
            for batch in batches(count, count):
                products[batch] = inner_products(rows[batch], rows)
        else:
            np.matmul(rows, rows.T.copy(), out=products)  # numpy is slower if it sees the symmetry
        if of_distances:
            squares = products.diagonal().copy()
            squared_distances(products, squares, squares)
        self._kernel: dict[str, Any] = {}
        self._gram = Gram(self._inputs, self._inputs.diagonal().copy())

    def of(self, kernel: dict[str, Any]) -> Gram:
        """`kernel` holds the arguments of `kernel_values`, or none. Overwrites the last result."""
        if kernel == self._kernel:
            return self._gram
        values = self._gram.values if self._kernel else aligned_zeros(*self._inputs.shape)
        count, is_nearly_diagonal = len(values), False
        if "degree" in kernel:
            for batch in batches(*values.shape):
                values[batch] = kernel_values(self._inputs[batch], **kernel)
        else:
            _fill_rbf(self._inputs, float(kernel["gamma"]), values)
            sample = values[:: max(1, count // _SAMPLED_ROWS), :count]
            is_nearly_diagonal = bool((sample + 1).sum(axis=1).mean() - 1 < _FEW_NEIGHBOURS)
        self._kernel = kernel
        self._gram = Gram(values, values.diagonal().copy(), is_nearly_diagonal)
        return self._gram


@compiled(no_cfunc_wrapper=True)
def _fill_rbf(squared_distance: Floats, gamma: float, values: Floats) -> None:
    """`kernel_values` for the RBF, many times quicker than by numpy's expm1."""
    for group in range(values.size // LANES):
        # Below -18 the result is -1 in float32. Taylor's series serves for a 32nd of the argument.
        x = larger(load(squared_distance, group) * (-gamma / 32), -18 / 32)
        value = x + x * x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x * (1 / 720)))))
        for _ in range(5):
            value = value * (value + 2)  # expm1(2x) from expm1(x)
        store(values, group, value)
