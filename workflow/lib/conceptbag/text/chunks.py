"""Read texts into numbered words. A chunk, which is a run between blanks, is worked out once."""

import os
import string
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from conceptbag.arrays.kernels import Bytes, Int32s, Int64s, Kernel, Uint64s
from conceptbag.text.masking import masked
from conceptbag.text.terms import Sequences, numbered, sizes_of
from conceptbag.text.tokenizer import Tokenizer

# No word of a `Tokenizer` spans one of these, so cutting there too leaves it far fewer chunks.
BETWEEN_WORDS = string.punctuation.replace("'", "")

# A file's large batches gain from many chunks. A server's memory must not grow with its requests.
_LEAST_SLOTS, _MOST_SLOTS = 2**16, 2**20
_BYTES_A_SLOT = 4  # of a batch's texts
_MOST_KEPT_BYTES_A_SLOT = 8  # of the chunks that a table remembers
_BYTES_AT_ONCE = 8_000_000
_BLANK = ord(" ")
_SEED = int.from_bytes(os.urandom(7))  # so that nobody can write chunks whose hashes collide


class ChunkReader:
    """Takes texts to `Sequences`, by `words_of`, which takes a chunk to its words.

    Each chunk's words are remembered from one call to the next. Texts are masked before they are
    cut into chunks, unless `mask` is false. The ASCII characters in `cut_at` count as blanks, and
    with `lowercase` ASCII's capitals are read as small letters. Only `chunks` can be used if
    `words_of` packs its words, as into a string. `join` must then join several such results.
    """

    def __init__(
        self,
        words_of: Callable[[str], Sequence[Any]],
        mask: bool = True,
        cut_at: str = "",
        lowercase: bool = False,
        join: Callable[[Iterable[Any]], Any] = lambda runs: tuple(chain.from_iterable(runs)),
    ) -> None:
        self._words_of, self._mask, self._join = words_of, mask, join
        self._read_as = np.arange(256, dtype=np.uint8)
        for code, sign in enumerate(map(chr, range(128))):
            is_blank = sign.isspace() or sign in cut_at
            self._read_as[code] = _BLANK if is_blank else ord(sign.lower() if lowercase else sign)
        self._idle_tables: list[_ChunkTable] = []  # threads cannot share one

    def __call__(self, texts: Iterable[str]) -> Sequences:
        chunks = self.chunks(texts)
        words, runs = numbered(chain.from_iterable(chunks.words))
        return chunks.replaced(words, runs, sizes_of(chunks.words))

    def chunks(self, texts: Iterable[str]) -> Sequences:
        """The texts as runs of chunks, each of which is given as its words. One may come twice."""
        blocks = map(self._block, _blocks(map(masked, texts) if self._mask else texts))
        first = next(blocks)
        if (second := next(blocks, None)) is None:
            return first
        words: list[Any] = []
        ids, offsets = array("i"), array("q", [0])
        for block in chain([first, second], blocks):
            offsets.frombytes((block.offsets[1:] + len(ids)).tobytes())
            ids.frombytes((block.ids + len(words)).tobytes())
            words += block.words
        return Sequences(words, np.frombuffer(ids, np.int32), np.frombuffer(offsets, np.int64))

    def _block(self, texts: list[bytes]) -> Sequences:
        joined = np.frombuffer(b" ".join([*texts, b""]), np.uint8)
        slots = min(
            _MOST_SLOTS, max(_LEAST_SLOTS, 1 << (len(joined) // _BYTES_A_SLOT).bit_length())
        )
        try:
            table = self._idle_tables.pop()
        except IndexError:
            table = _ChunkTable(slots)
        if table.slots < slots:
            table = _ChunkTable(slots)
        numbers, new = table.number(joined, sizes_of(texts), self._read_as)
        words_of, join = self._words_of, self._join
        # Unicode has blanks of its own.
        table.words += [
            words_of(own) if own.isascii() else join(map(words_of, own.split())) for own in new
        ]
        words = list(map(table.words.__getitem__, numbers.words))
        if not table.is_full:
            self._idle_tables.append(table)
        return Sequences(words, numbers.ids, numbers.offsets)


class _ChunkTable:
    """Numbers chunks in the order in which they are first met. `words` has each number's words."""

    def __init__(self, slots: int) -> None:
        self.slots, self.words = slots, list[Any]()
        self._cells, self._bytes = np.zeros(2 * slots, np.uint64), 0

    @property
    def is_full(self) -> bool:
        has_many = 2 * len(self.words) >= self.slots
        return has_many or self._bytes > _MOST_KEPT_BYTES_A_SLOT * self.slots

    def number(self, joined: Bytes, sizes: Any, read_as: Bytes) -> tuple[Sequences, list[str]]:
        """The texts as runs of the table's numbers, and the chunks that got a new number."""
        ids, used = np.empty(len(joined) // 2, np.int32), np.empty(len(joined) // 2, np.int32)
        offsets, spelling = np.zeros(len(sizes) + 1, np.int64), np.empty(len(joined), np.uint8)
        lengths, table = np.zeros(2, np.int64), (self._cells, self.slots, len(self.words))
        found = ids, offsets, used, spelling, lengths
        _number_chunks(joined, sizes, len(sizes), read_as, _SEED, *table, *found)
        distinct, written = lengths.tolist()
        self._bytes += written
        new = spelling[:written].tobytes().decode(errors="surrogatepass").split(" ")[:-1]
        return Sequences(used[:distinct].tolist(), ids[: offsets[-1]], offsets), new


def token_reader(tokenizer: Tokenizer) -> ChunkReader:
    """Reads every word and number as a `Token`."""
    return ChunkReader(tokenizer.tokens, tokenizer.mask, BETWEEN_WORDS, tokenizer.lowercase)


def term_reader(tokenizer: Tokenizer) -> ChunkReader:
    """Reads the stems of the words that are no stop words."""
    return ChunkReader(tokenizer, tokenizer.mask, BETWEEN_WORDS, tokenizer.lowercase)


def words_as_written(texts: Sequence[str], tokenizer: Tokenizer) -> Sequences:
    """Without the tokenizer's stop words, but neither stemmed nor in lower case."""
    as_written = Tokenizer("none", tokenizer.stop_words, lowercase=False, mask=tokenizer.mask)
    return term_reader(as_written)(texts)


def _blocks(texts: Iterable[str]) -> Iterator[list[bytes]]:
    """There is always one, if an empty one."""
    block, size = list[bytes](), 0
    for text in texts:
        if size >= _BYTES_AT_ONCE:
            yield block
            block, size = [], 0
        block.append(text.encode(errors="surrogatepass"))
        size += len(block[-1]) + 1
    yield block


@Kernel
def _number_chunks(
    joined: Bytes,
    sizes: Int32s,
    texts: int,
    read_as: Bytes,
    seed: int,
    cells: Uint64s,
    slots: int,
    known: int,
    ids: Int32s,
    offsets: Int64s,
    used: Int32s,
    spelling: Bytes,
    lengths: Int64s,
) -> None:
    """Each text in `joined` is followed by a blank, and so is each new chunk in `spelling`.

    `ids` are places in `used`, which lists the table's numbers. A slot has two `cells`: a chunk's
    hash, and its number beside its last place in `used`. A table that is half full takes no more
    chunks, so each use of another one gets a new number.
    """
    place = found = written = distinct = 0
    for text in range(texts):
        end = place + sizes[text] + 1
        while place < end:
            start, key = place, np.uint64(seed)
            while read_as[joined[place]] != _BLANK:
                key = (key ^ np.uint64(read_as[joined[place]])) * np.uint64(0x9E3779B97F4A7C15)
                key ^= key >> np.uint64(32)
                place += 1
            place += 1
            if place == start + 1:
                continue
            slot = np.int64(key) & (slots - 1)
            key |= np.uint64(1)  # zero marks a free slot
            while cells[2 * slot] != key and cells[2 * slot] != 0:
                slot = (slot + 1) & (slots - 1)
            both: Any = np.int64(cells[2 * slot + 1])
            number, use = both >> 32, both & 0xFFFFFFFF
            if cells[2 * slot] == 0:
                number, known = known, known + 1
                cells[2 * slot] = key if 2 * number < slots else np.uint64(0)
                for source in range(start, place):
                    spelling[written] = read_as[joined[source]]
                    written += 1
            if use >= distinct or used[use] != number:  # its last use was in another call
                use, used[distinct], distinct = distinct, number, distinct + 1
                cells[2 * slot + 1] = number << 32 | use
            ids[found] = use
            found += 1
        offsets[text + 1] = found
    lengths[0], lengths[1] = distinct, written
