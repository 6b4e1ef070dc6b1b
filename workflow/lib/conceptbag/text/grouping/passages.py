"""Which texts share passages: quotes, templates and near-copies.

A text is stood for by a few of its passages, which are runs of four words. Every run of four words
in another text is looked up among those, so a shared stretch is found wherever it starts. A passage
that many texts have is passed over, which keeps the work linear in the number of texts.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import regex
from scipy.sparse import csr_array, vstack

from conceptbag.arrays.hash_table import HashTable
from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix, with_values
from conceptbag.arrays.shortlists import row_numbers
from conceptbag.artifacts import Artifact
from conceptbag.text.chunks import ChunkReader
from conceptbag.text.hashing import Hashes, check_hashes, extended, word_hashes
from conceptbag.text.language.pieces import pieces
from conceptbag.text.tokenizer import normal_form

NEAR_COPY = 0.6  # the share of the shorter text that the other one has too

_WORDS = 4  # of a passage
_MOST_PASSAGES = 24  # that stand for one text
_MOST_CHARACTERS = 20_000  # of a text
_TEXTS_AT_ONCE = 5000
_SPARE_BITS = 6  # of a blurred hash, beyond those that number the passages
# With the mark that ends a sentence, so that "Top up?" is no part of "Top up by card?".
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*+[.?!]?")
_ASCII_WORD = re.compile(r"[a-z]+[.?!]?")


class Words(NamedTuple):
    """A batch of texts as the hashes of their words."""

    hashes: Hashes
    offsets: Integers  # where each text starts, and the last ends


def words_in_batches(texts: Sequence[str]) -> Iterator[Words]:
    read = ChunkReader(_words)
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        batch = read(text[:_MOST_CHARACTERS] for text in texts[start : start + _TEXTS_AT_ONCE])
        yield Words(word_hashes(batch.words)[batch.ids], batch.offsets)


class Overlaps(NamedTuple):
    """An entry for each pair of a text and a known text that have a passage in common."""

    texts: Integers
    known: Integers
    passages: Integers  # how many they share
    shares: Floats  # of the shorter text; a passage counts for less, the more texts have it

    def where(self, chosen: Booleans | Integers) -> "Overlaps":
        return Overlaps._make(own[chosen] for own in self)


@dataclass(frozen=True)
class Passages(Artifact):
    """The passages that stand for some known texts. Saved models hold these."""

    hashes: Hashes  # sorted
    bits: int  # of each hash
    holders: Matrix  # passages by known texts: how rare the passage is, from 0 to 1
    spans: Floats  # for each known text, the number of words that one passage stands for

    def __post_init__(self) -> None:
        check_hashes(self.hashes)
        if self.holders.shape != (len(self.hashes), *self.spans.shape) or not 0 < self.bits <= 64:
            raise ValueError("the passages do not fit their texts")

    @classmethod
    def of(
        cls, texts: Sequence[Words], most_holders: int, length: int = _WORDS
    ) -> tuple[Self, Iterator[Overlaps]]:
        """The passages of some batches of texts, and the texts' overlaps with each other.

        With a `length` of one, single words take the place of passages.
        """
        batches = [_Runs.of(words, length) for words in texts]
        chosen = [runs.standing_for(length) for runs in batches]
        hashes = np.unique(np.concatenate([runs.hashes for runs in chosen]))
        table = HashTable(hashes)
        found = [runs.among(table) for runs in batches]
        holders = vstack([runs.among(table) for runs in chosen], format="csr").T.tocsr()
        counts = np.bincount(np.concatenate([own.indices for own in found]), minlength=len(hashes))
        words = np.concatenate([runs.words for runs in batches])
        rarity = np.log(max(3, len(words)) / counts.clip(2)) / np.log(max(3, len(words)) / 2)
        rarity = (rarity * (counts <= most_holders)).astype(np.float32)
        spans = (words / holders.sum(axis=0).clip(1)).astype(np.float32)
        holders = with_values(holders, rarity[row_numbers(holders)]).copy()
        holders.eliminate_zeros()
        known = cls(hashes, 64, holders, spans)
        return known, known._overlaps(zip(found, (runs.words for runs in batches), strict=True))

    def blurred(self) -> Self:
        """The passages with hashes so short that a great many runs of words have each of them.

        One of them then gives no passage away, while several in one text still tell a near-copy.
        """
        bits = self.holders.nnz.bit_length() + _SPARE_BITS
        short = self.hashes[row_numbers(self.holders)] >> (self.bits - bits)
        hashes, rows = np.unique(short, return_inverse=True)
        entries = (self.holders.data, (rows.astype(np.int32), self.holders.indices))
        holders = csr_array(entries, (len(hashes), len(self.spans)))
        return replace(self, hashes=hashes, bits=bits, holders=holders)

    @cached_property
    def _table(self) -> HashTable:
        return HashTable(self.hashes)

    def rough_lengths(self) -> Floats:
        """Each known text's number of words: about 100 at least, and of a long one's opening."""
        return self.spans * _MOST_PASSAGES

    def has_near_copy_of(self, texts: Sequence[str]) -> Booleans:
        """Whether each text is mostly in a known one, or holds most of one."""
        batches = (_Runs.of(words, _WORDS) for words in words_in_batches(texts))
        found = ((runs.among(self._table, self.bits), runs.words) for runs in batches)
        is_near = np.zeros(len(texts), bool)
        for own in self._overlaps(found):
            is_near[own.texts[(own.shares >= NEAR_COPY) & (own.passages > 1)]] = True
        return is_near

    def _overlaps(self, batches: Iterator[tuple[Matrix, Integers]]) -> Iterator[Overlaps]:
        """The overlaps with the known texts. A batch is texts by passages, and their lengths."""
        wholes, start = self.holders.sum(axis=0), 0
        # One product gives both sums: the real part is the rarity, and the other the count.
        both = with_values(self.holders, self.holders.data + np.complex64(1j))
        for found, words in batches:
            shared = found @ both
            texts, known, rarity = row_numbers(shared), shared.indices, shared.data.real
            shorter = np.minimum(wholes[known], words[texts] / self.spans[known])
            counts = shared.data.imag.astype(np.int32)
            yield Overlaps(start + texts, known, counts, (rarity / shorter).clip(max=1))
            start += len(words)


class _Runs(NamedTuple):
    """Runs of a few words in a batch of texts."""

    hashes: Hashes
    texts: Integers  # whose each is
    places: Integers  # of its first word in that text
    words: Integers  # how many each text has

    @classmethod
    def of(cls, words: Words, length: int) -> Self:
        lengths = np.diff(words.offsets)
        owners = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        places = np.arange(len(owners)) - words.offsets[owners]
        starts = np.flatnonzero(places + length <= lengths[owners])
        hashes = words.hashes[starts]
        for step in range(1, length):
            hashes = extended(hashes, words.hashes[starts + step])
        return cls(hashes, owners[starts], places[starts].astype(np.int32), lengths)

    def standing_for(self, length: int) -> "_Runs":
        """The runs that stand for each text: all of a short one, or some spread over a long one."""
        words = self.words[self.texts]
        step = np.maximum(length, -(-words // _MOST_PASSAGES))
        kept = (self.places % step == 0) | (self.places == words - length)
        return _Runs(self.hashes[kept], self.texts[kept], self.places[kept], self.words)

    def among(self, table: HashTable, bits: int = 64) -> Matrix:
        """A 0/1 matrix of texts by the table's hashes: which of them each text has."""
        columns = table.places(self.hashes >> (64 - bits))
        found = np.flatnonzero(columns >= 0)
        places = (self.texts[found], columns[found])
        return csr_array((np.ones(len(found), bool), places), (len(self.words), len(table)))


def _words(chunk: str) -> list[str]:
    """A chunk's words. Numbers are left out, as the texts of one template differ in them."""
    if chunk.isascii():  # as most are, which spares the slower pattern
        return _ASCII_WORD.findall(chunk.lower())
    words = _WORD.findall(normal_form(chunk))
    return [part for word in words for part in pieces(word, ideographs=2, letters=3)]
