"""A sparse matrix in half the room of CSR: one number holds an entry's column and its value."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.compiling import compiled
from conceptbag.arrays.matrices import Floats, Integers, Matrix, squared_lengths
from conceptbag.artifacts import Artifact

ROUGH, FINE = 10, 20  # the fewest bits for a value: in a new model, and in one that was not packed
_MOST_BITS = 31

PackedParts = tuple[
    Any, Any, Floats, int
]  # the entries, starts, steps and bits, for compiled loops


@dataclass(frozen=True)
class Packed(Artifact):
    """An entry's high bits are its column. The low ones count steps of its row, from mid-range."""

    entries: Integers
    starts: Integers  # each row's first entry, and then the number of entries
    steps: Floats  # of each row
    width: int

    def __post_init__(self) -> None:
        entries, starts = self.entries, self.starts
        if not (
            entries.dtype in (np.uint32, np.uint64)
            and starts.dtype == np.uint64
            and starts.shape == (len(self.steps) + 1,)
            and entries.shape == (starts[-1],)
            and (starts[:-1] <= starts[1:]).all()
            and (not len(entries) or int(entries.max()) >> self._bits < self.width)
        ):
            raise ValueError("the parts of a packed matrix do not fit each other")

    @classmethod
    def of(cls, matrix: Matrix, least_bits: int = ROUGH) -> Self:
        """An entry takes four bytes, or eight if four would leave its value too few bits."""
        width = int(matrix.shape[1])
        entries = np.empty(matrix.nnz, "u4" if _value_bits(4, width) >= least_bits else "u8")
        starts, steps = matrix.indptr.astype(np.uint64), np.empty(matrix.shape[0], np.float32)
        values, columns = np.asarray(matrix.data, np.float32), np.asarray(matrix.indices, np.int32)
        _pack(values, columns, (entries, starts, steps, _value_bits(entries.itemsize, width)))
        return cls(entries, starts, steps, width)

    @classmethod
    def of_blocks(cls, blocks: Iterable[Matrix], least_bits: int = ROUGH) -> Self:
        """Blocks of rows that come one by one, and are never all held unpacked."""
        entries, sizes, steps = array("B"), [np.zeros(1, np.uint64)], []
        for block in blocks:
            own = cls.of(block, least_bits)
            entries.frombytes(own.entries.tobytes())
            sizes.append(np.diff(own.starts))
            steps.append(own.steps)
        whole, starts = np.frombuffer(entries, own.entries.dtype), np.cumsum(np.concatenate(sizes))
        return cls(whole, starts, np.concatenate(steps), own.width)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.steps), self.width

    @property
    def _bits(self) -> int:
        return _value_bits(self.entries.itemsize, self.width)

    @cached_property
    def parts(self) -> PackedParts:
        """Read-only, as those of a saved model are, so that a loop is compiled once for both."""
        entries, starts, steps = views = self.entries.view(), self.starts.view(), self.steps.view()
        for view in views:
            view.flags.writeable = False
        return entries, starts, steps, self._bits

    def unpacked(self) -> Matrix:
        starts, middle = self.starts.astype(np.int64), 2 ** (self._bits - 1)
        counts = (self.entries & (2 * middle - 1)).astype(np.int32) - middle
        values = counts.astype(np.float32) * np.repeat(self.steps, np.diff(starts))
        return csr_array((values, self.entries >> self._bits, starts), shape=self.shape)

    @cached_property
    def row_sums(self) -> Floats:
        return self.unpacked().sum(axis=1)

    @cached_property
    def squared_lengths(self) -> Floats:
        return squared_lengths(self.unpacked()).astype(np.float32)


def _value_bits(entry_bytes: int, width: int) -> int:
    return min(8 * entry_bytes - max(0, width - 1).bit_length(), _MOST_BITS)


@compiled(nogil=True, error_model="numpy")
def _pack(values: Floats, columns: Integers, packed: PackedParts) -> None:
    entries, starts, steps, bits = packed
    middle = 1 << (bits - 1)
    for row in range(len(steps)):
        most = 0.0
        for at in range(starts[row], starts[row + 1]):
            most = max(most, abs(values[at]))
        # A step that is a power of two keeps whole numbers exact.
        step = steps[row] = 2.0 ** np.ceil(np.log2(max(most, 1e-20) / (middle - 1)))
        for at in range(starts[row], starts[row + 1]):
            count = np.int64(np.rint(values[at] / step))
            entries[at] = (np.int64(columns[at]) << bits) + middle + count
