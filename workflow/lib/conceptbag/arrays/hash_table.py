"""Find where each of many hashes stands in a fixed list of them."""

import numpy as np

from conceptbag.arrays.kernels import Int32s, Kernel, Uint64s
from conceptbag.arrays.matrices import Integers

_SLOTS_A_HASH = 3  # at least, so that a search nearly always ends at its first slot


class HashTable:
    """The hashes are whole numbers of up to 64 bits, with no sign."""

    def __init__(self, hashes: Integers) -> None:
        self._hashes = np.append(hashes.astype(np.uint64, copy=False), np.uint64(0))
        self._bits = max(1, _SLOTS_A_HASH * len(hashes)).bit_length()
        self._slots = np.full(2**self._bits, -1, np.int32)
        _fill(self._hashes, len(hashes), self._bits, self._slots)
        self.arrays = self._hashes, self._bits, self._slots  # for a kernel that calls `find`

    def __len__(self) -> int:
        return len(self._hashes) - 1

    def places(self, wanted: Integers) -> Int32s:
        """Each one's place in the list, or -1."""
        places = np.empty(len(wanted), np.int32)
        _find(*self.arrays, wanted, len(wanted), places)
        return places


def _first_slot(key: np.uint64, bits: int) -> np.int64:
    return np.int64((key * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(64 - bits))


@Kernel
def _fill(hashes: Uint64s, count: int, bits: int, slots: Int32s) -> None:
    for place in range(count):
        slot = _first_slot(hashes[place], bits)
        while slots[slot] >= 0 and hashes[slots[slot]] != hashes[place]:
            slot = (slot + 1) & ((1 << bits) - 1)
        if slots[slot] < 0:
            slots[slot] = place


@Kernel
def _find(
    hashes: Uint64s, bits: int, slots: Int32s, wanted: Uint64s, count: int, places: Int32s
) -> None:
    find(hashes, bits, slots, wanted, count, places)


def find(
    hashes: Uint64s, bits: int, slots: Int32s, wanted: Uint64s, count: int, places: Int32s
) -> None:
    """`HashTable.places` inside a kernel."""
    # Two passes, since the first has no branch, and so waits for many reads of memory at once.
    for each in range(count):
        places[each] = slots[_first_slot(wanted[each], bits)]
    for each in range(count):
        place = places[each]
        if (place >= 0) & (hashes[max(place, 0)] != wanted[each]):
            slot = _first_slot(wanted[each], bits)
            while place >= 0 and hashes[place] != wanted[each]:
                slot = (slot + 1) & ((1 << bits) - 1)
                place = slots[slot]
            places[each] = place
