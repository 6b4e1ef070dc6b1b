"""Texts as numbered words, working out each distinct run of characters between blanks once."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import count
from typing import Any

import numpy as np

from conceptbag.text.terms import Sequences
from conceptbag.text.tokenizer import Memo

_MOST_WORDS_KEPT = 500_000


class ChunkReader:
    """`words_of` takes a chunk to its words. What it gives is kept from one call to the next."""

    def __init__(self, words_of: Callable[[str], Iterable[Any]]) -> None:
        self._words_of = words_of
        self._idle: list[tuple[dict[Any, int], Memo]] = []  # so that threads never share one

    def __call__(self, texts: Iterable[str]) -> Sequences:
        try:
            numbers, memo = self._idle.pop()
        except IndexError:
            numbers, memo = self._new_numbering()
        runs = [b"".join(map(memo.__getitem__, text.split())) for text in texts]
        ids = np.frombuffer(b"".join(runs), np.int32)
        found = Sequences(list(numbers), ids, np.cumsum([0, *map(len, runs)]) // ids.itemsize)
        if len(numbers) <= _MOST_WORDS_KEPT:
            self._idle.append((numbers, memo))
        return found.compacted()

    def _new_numbering(self) -> tuple[dict[Any, int], Memo]:
        numbers: dict[Any, int] = defaultdict(count().__next__)
        number_of, words_of = numbers.__getitem__, self._words_of
        return numbers, Memo(lambda chunk: array("i", map(number_of, words_of(chunk))).tobytes())
