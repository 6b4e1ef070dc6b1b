"""`association: ppmi`: how much more often a term meets a context than chance would have it."""

from collections.abc import Iterator
from functools import reduce
from operator import matmul

import numpy as np

from conceptbag.arrays.matrices import Matrix, batches, stack_sparse_rows
from conceptbag.errors import LimitError
from conceptbag.limits import MAX_DENSE_BYTES

_BYTES_AN_ENTRY = 8


def positive_pmi(factors: list[Matrix]) -> Matrix:
    """max(0, ln(n(t, c) n / (n(t) n(c)))) for the term-by-context counts n(t, c).

    The counts are the product of the sparse `factors`, and are made a batch of terms at a time.
    """
    first, *rest = factors
    of_contexts = reduce(matmul, factors, np.ones(first.shape[0]))
    total = of_contexts.sum()

    def blocks() -> Iterator[Matrix]:
        entries = 0
        for terms in batches(first.shape[0], len(of_contexts)):
            block = reduce(matmul, rest, first[terms]).astype(np.float64)
            of_terms = np.repeat(block.sum(axis=1), np.diff(block.indptr))
            by_chance = of_terms * of_contexts[block.indices] / total
            block.data = np.log(np.maximum(block.data / by_chance, 1))
            block.eliminate_zeros()
            entries += block.nnz
            _check_size(entries, first.shape[0])
            yield block

    return stack_sparse_rows(blocks())


def _check_size(entries: int, terms: int) -> None:
    if _BYTES_AN_ENTRY * entries > MAX_DENSE_BYTES:
        raise LimitError(
            f"With association: ppmi, the concept vectors of {terms:,} terms would take more than "
            f"the limit of {MAX_DENSE_BYTES / 1e9:.0f} GB. Raise min_documents, or use the "
            "context dor."
        )
