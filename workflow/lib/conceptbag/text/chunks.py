"""Read texts into numbered words. A chunk, which is a run between blanks, is worked out once."""

import os
import string
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count
from typing import Any

import numpy as np

from conceptbag.arrays.kernels import Bytes, Int32s, Int64s, Kernel, Uint64s
from conceptbag.text.masking import masked
from conceptbag.text.terms import Sequences, sizes_of
from conceptbag.text.tokenizer import Memo, Tokenizer

# No word of a `Tokenizer` spans one of these, so cutting there too leaves it far fewer chunks.
BETWEEN_WORDS = string.punctuation.replace("'", "")

# A file's large batches gain from many chunks. A server's memory must not grow with its requests.
_LEAST_KEPT, _MOST_KEPT = 30_000, 500_000
_BYTES_AT_ONCE = 8_000_000
_MOST_SLOTS = 2**18
_BLANK = ord(" ")
_SEED = int.from_bytes(os.urandom(7))  # so that nobody can write chunks whose hashes collide


class ChunkReader:
    """Takes texts to `Sequences`, by `words_of`, which takes a chunk to its words.

    Each chunk's words are remembered from one call to the next, as what `pack` makes of them. Texts
    are masked before they are cut into chunks, unless `mask` is false. The ASCII characters in
    `cut_at` count as blanks.
    """

    def __init__(
        self,
        words_of: Callable[[str], Iterable[Any]],
        mask: bool = True,
        cut_at: str = "",
        pack: Callable[[Iterable[Any]], Any] = tuple,
    ) -> None:
        def words(run: str) -> Any:
            if run.isascii():
                return pack(words_of(run))
            return pack(chain.from_iterable(map(words_of, run.split())))  # at Unicode's blanks

        self._mask, self._words = mask, Memo(words, _LEAST_KEPT)
        self._is_blank = np.zeros(256, np.uint8)
        self._is_blank[:128] = [chr(code).isspace() or chr(code) in cut_at for code in range(128)]

    def __call__(self, texts: Iterable[str]) -> Sequences:
        chunks, numbers = self.chunks(texts), defaultdict[Any, int](count().__next__)
        runs = np.fromiter(map(numbers.__getitem__, chain.from_iterable(chunks.words)), np.int32)
        return chunks.replaced(list(numbers), runs, sizes_of(chunks.words))

    def chunks(self, texts: Iterable[str]) -> Sequences:
        """The texts as runs of chunks, each of which is given as its packed words."""
        words: list[Any] = []
        ids, offsets = array("i"), array("q", [0])
        for block in _blocks(map(masked, texts) if self._mask else texts):
            found = _chunks(block, self._is_blank)
            self._words.size = max(self._words.size, min(len(found.ids), _MOST_KEPT))
            offsets.frombytes((found.offsets[1:] + len(ids)).tobytes())
            ids.frombytes((found.ids + len(words)).tobytes())
            words += map(self._words.__getitem__, found.words)
        return Sequences(words, np.frombuffer(ids, np.int32), np.frombuffer(offsets, np.int64))


def token_reader(tokenizer: Tokenizer) -> ChunkReader:
    """Reads every word and number as a `Token`."""
    return ChunkReader(tokenizer.tokens, tokenizer.mask, BETWEEN_WORDS)


def term_reader(tokenizer: Tokenizer) -> ChunkReader:
    """Reads the stems of the words that are no stop words."""
    return ChunkReader(tokenizer, tokenizer.mask, BETWEEN_WORDS)


def words_as_written(texts: Sequence[str], tokenizer: Tokenizer) -> Sequences:
    """Without the tokenizer's stop words, but neither stemmed nor in lower case."""
    as_written = Tokenizer("none", tokenizer.stop_words, lowercase=False, mask=tokenizer.mask)
    return term_reader(as_written)(texts)


def _blocks(texts: Iterable[str]) -> Iterator[list[bytes]]:
    block, size = [], 0
    for text in texts:
        block.append(text.encode(errors="surrogatepass"))
        size += len(block[-1]) + 1
        if size >= _BYTES_AT_ONCE:
            yield block
            block, size = [], 0
    if block:
        yield block


def _chunks(texts: list[bytes], is_blank: Bytes) -> Sequences:
    """The texts as runs of chunks. The list of chunks may name one twice."""
    joined = np.frombuffer(b" ".join([*texts, b""]), np.uint8)
    ends = (sizes_of(texts) + 1).cumsum()
    slots = min(_MOST_SLOTS, 1 << len(joined).bit_length())
    ids, offsets = np.empty(len(joined) // 2, np.int32), np.zeros(len(texts) + 1, np.int64)
    spelling, length = np.empty(len(joined), np.uint8), np.zeros(1, np.int64)
    table = np.zeros(slots, np.uint64), np.empty(slots, np.int32), slots
    _number_chunks(
        joined, ends, len(texts), is_blank, _SEED, *table, ids, offsets, spelling, length
    )
    chunks = spelling[: length[0]].tobytes().decode(errors="surrogatepass").split(" ")[:-1]
    return Sequences(chunks, ids[: offsets[-1]], offsets)


@Kernel
def _number_chunks(
    joined: Bytes,
    ends: Int64s,
    texts: int,
    is_blank: Bytes,
    seed: int,
    hashes: Uint64s,
    numbers: Int32s,
    slots: int,
    ids: Int32s,
    offsets: Int64s,
    spelling: Bytes,
    length: Int64s,
) -> None:
    """Each text in `joined` ends with a blank, and so does each new chunk in `spelling`.

    `hashes` and `numbers` are a table of the chunks met. It is emptied when it is half full.
    """
    place = found = written = distinct = held = 0
    for text in range(texts):
        while place < ends[text]:
            start, key = place, np.uint64(seed)
            while not is_blank[joined[place]]:
                key = (key ^ np.uint64(joined[place])) * np.uint64(0x9E3779B97F4A7C15)
                key ^= key >> np.uint64(32)
                place += 1
            place += 1
            if place == start + 1:
                continue
            slot = np.int64(key) & (slots - 1)
            key |= np.uint64(1)  # zero marks a free slot
            while hashes[slot] != key and hashes[slot] != 0:
                slot = (slot + 1) & (slots - 1)
            if hashes[slot] == 0:
                hashes[slot], numbers[slot] = key, distinct
                distinct, held = distinct + 1, held + 1
                for source in range(start, place):
                    spelling[written] = joined[source]
                    written += 1
                spelling[written - 1] = _BLANK
                if 2 * held > slots:
                    for other in range(slots):
                        hashes[other] = 0
                    held = 0
            ids[found] = numbers[slot]
            found += 1
        offsets[text + 1] = found
    length[0] = written
