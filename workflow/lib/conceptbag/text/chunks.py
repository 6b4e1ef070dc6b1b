"""Read texts into numbered words. A chunk, which is a run between blanks, is worked out once."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count, islice
from typing import Any

import numpy as np

from conceptbag.text.masking import masked
from conceptbag.text.terms import Sequences
from conceptbag.text.tokenizer import Memo, Tokenizer

# A file's large batches gain from many words. A server's memory must not grow with what it is sent.
_LEAST_KEPT, _MOST_KEPT = 50_000, 500_000

_Numbering = tuple[list[Any], dict[Any, int], Memo]  # the words, their numbers, and each chunk's


class ChunkReader:
    """Takes texts to `Sequences`, by `words_of`, which takes a chunk to its words.

    Each chunk's words are remembered from one call to the next. Texts are masked before they are
    cut into chunks, unless `mask` is false.
    """

    def __init__(self, words_of: Callable[[str], Iterable[Any]], mask: bool = True) -> None:
        self._words_of, self._mask = words_of, mask
        self._room = _LEAST_KEPT  # words to keep: as many as the largest batch had
        self._idle: list[_Numbering] = []  # so that threads never share one

    def __call__(self, texts: Iterable[str]) -> Sequences:
        try:
            words, numbers, memo = self._idle.pop()
        except IndexError:
            words, numbers, memo = self._new_numbering()
        texts = map(masked, texts) if self._mask else texts
        runs = [b"".join(map(memo.__getitem__, text.split())) for text in texts]
        ids = np.frombuffer(b"".join(runs), np.int32)
        # Only the new words are copied, or a server would slow down with every word that it met.
        words += list(islice(reversed(numbers), len(numbers) - len(words)))[::-1]
        found = Sequences(words, ids, np.cumsum([0, *map(len, runs)]) // ids.itemsize).compacted()
        self._room = max(self._room, min(len(ids), _MOST_KEPT))
        if max(len(numbers), len(memo) // 2) <= self._room:
            self._idle.append((words, numbers, memo))
        return found

    def _new_numbering(self) -> _Numbering:
        numbers: dict[Any, int] = defaultdict(count().__next__)
        number_of, words_of = numbers.__getitem__, self._words_of
        memo = Memo(lambda chunk: array("i", map(number_of, words_of(chunk))).tobytes(), _MOST_KEPT)
        return [], numbers, memo


def words_as_written(texts: Sequence[str], tokenizer: Tokenizer) -> Sequences:
    """Without the tokenizer's stop words, but neither stemmed nor in lower case."""
    as_written = Tokenizer("none", tokenizer.stop_words, lowercase=False)
    return ChunkReader(as_written, tokenizer.mask)(texts)
