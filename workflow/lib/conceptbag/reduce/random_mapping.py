"""Random mapping (Täckström 2005, §3.3.2), at once or in batches (§3.3.3)."""

from dataclasses import dataclass

import numpy as np

from conceptbag.arrays.matrices import Floats, Matrix, batches

_ROWS_A_DRAW = 1024


@dataclass(frozen=True)
class RandomMatrix:
    """The random matrix R, a row for each context. Any range of rows can be drawn alone."""

    k: int
    e: int = 2
    matrix: str = "ternary"
    seed: tuple[int, ...] = (0,)

    def rows(self, start: int, stop: int) -> Floats:
        first = start // _ROWS_A_DRAW
        draws = [self._draw(number) for number in range(first, (stop - 1) // _ROWS_A_DRAW + 1)]
        skipped = first * _ROWS_A_DRAW
        return np.concatenate(draws, dtype=np.float32)[start - skipped : stop - skipped]

    def _draw(self, number: int) -> Floats:
        """Each kind is scaled so that the mapping keeps lengths on average."""
        rng = np.random.default_rng([*self.seed, self.k, number])
        shape = (_ROWS_A_DRAW, self.k)
        if self.matrix == "gaussian":
            return rng.standard_normal(shape) / np.sqrt(self.k)
        if self.matrix == "achlioptas-dense":  # eq. 3.8
            return rng.choice([1, -1], shape) / np.sqrt(self.k)
        if self.matrix == "achlioptas-sparse":  # eq. 3.9
            return rng.choice([1, 0, 0, 0, 0, -1], shape) * np.sqrt(3 / self.k)
        row = np.zeros(self.k)  # eq. 3.10, with as many +1 as -1 in each row
        row[: self.e] = np.resize([1, -1], self.e) / np.sqrt(self.e)
        return rng.permuted(np.broadcast_to(row, shape), axis=1)


def map_at_once(factors: list[Matrix], mapping: RandomMatrix) -> Floats:
    """Eq. 3.7, for the product of the factors."""
    mapped = mapping.rows(0, factors[-1].shape[1])
    for factor in reversed(factors):
        mapped = factor @ mapped
    return mapped


def map_in_batches(factors: list[Matrix], mapping: RandomMatrix) -> Floats:
    """The same sum, over a batch of contexts at a time, so that memory does not grow with them."""
    first = factors[0].tocsc()
    term_indexes = mapping.rows(0, factors[1].shape[1]) if len(factors) > 1 else None
    mapped = np.zeros((first.shape[0], mapping.k), np.float32)
    for batch in batches(first.shape[1], mapping.k):
        if term_indexes is None:
            mapped += first[:, batch] @ mapping.rows(batch.start, batch.stop)
        else:
            mapped += first[:, batch] @ (factors[1][batch] @ term_indexes)
    return mapped
