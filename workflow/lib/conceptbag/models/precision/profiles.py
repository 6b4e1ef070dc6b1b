"""What each class's labelled texts are like, and how near a new text comes to that."""

import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from conceptbag.arrays.hash_table import HashTable
from conceptbag.arrays.kernels import Float32s, Float64s, Int32s, Int64s, Kernel, Uint32s, prefetch
from conceptbag.arrays.matrices import (
    Floats,
    Integers,
    Matrix,
    inverse_lengths,
    sparse_rows,
    unit_rows,
)
from conceptbag.artifacts import Artifact
from conceptbag.text.chunks import BETWEEN_WORDS, ChunkReader
from conceptbag.text.language.pieces import pieces
from conceptbag.text.language.stemming import with_commas
from conceptbag.text.masking import masked_opening
from conceptbag.text.terms import sizes_of
from conceptbag.text.tokenizer import Tokenizer

Hashes = NDArray[np.uint32]

OPENING = 1000  # characters of a text that are read
_AHEAD = 8  # terms whose data is being fetched
_HASHES = 2**32
_MOST_TERMS_A_TEXT = 30 * OPENING  # normalising makes at most a few words of one character
_SPREAD = 0x9E3779B1  # odd, so that a pair's hash depends on all of its first word's
_LEAST_COSINE, _LEAST_COVER = 0.02, 0.02  # so that the logarithms are finite
# With a dictionary, the pairs of a single text could be chained into its sentences.
_LEAST_TEXTS_A_PAIR = 2
_TOKENIZER = Tokenizer()


def _word_hashes(chunk: str) -> bytes:
    """In a script with no spaces, each ideograph or two letters are a word."""
    if chunk.isascii() and chunk.isalpha():  # as most are, which spares the tokenizer
        return _packed(zlib.crc32(chunk.encode()))
    words = (with_commas(token.word) for token in _TOKENIZER.tokens(chunk))
    parts = (part for word in words for part in pieces(word, ideographs=1, letters=2))
    return b"".join([_packed(zlib.crc32(part.encode())) for part in parts])


_packed = struct.Struct("I").pack
# It does not mask, since a text is masked before its opening is cut off.
_reader = ChunkReader(_word_hashes, False, BETWEEN_WORDS, lowercase=True, join=b"".join)


@dataclass(frozen=True)
class TextTerms:
    """Each text's distinct words and pairs of words, unknown ones too.

    Saved models hold their hashes, so another way to read needs another format version.
    """

    present: Matrix  # 0/1, texts by all possible hashes
    words: Hashes  # of the terms that are words, and no pairs

    @classmethod
    def of(cls, texts: Sequence[str], mask: bool = True) -> Self:
        read = _reader.chunks(masked_opening(t, OPENING) if mask else t[:OPENING] for t in texts)
        words = np.frombuffer(b"".join(read.words), np.uint32)
        sizes = sizes_of(read.words) // words.itemsize
        most = 2 * int(sizes.take(read.ids).sum())
        hashes, offsets = np.empty(most, np.int64), np.zeros(len(read) + 1, np.int64)
        met = np.zeros(2 ** min(2 * most, _MOST_TERMS_A_TEXT).bit_length(), np.int64)
        chunks = read.ids, read.offsets, len(read), words, sizes.cumsum(), sizes
        _list_terms(*chunks, met, len(met), hashes, offsets)
        hashes = hashes[: offsets[-1]]
        return cls(sparse_rows(np.ones(len(hashes), bool), hashes, offsets, _HASHES), words)

    def take(self, rows: Integers) -> "TextTerms":
        return TextTerms(self.present[rows], self.words)

    @cached_property
    def numbered(self) -> tuple[Hashes, Matrix]:
        """The hashes that occur, in order, and `present` with a column for each of those."""
        hashes, columns = np.unique(self.present.indices.astype(np.uint32), return_inverse=True)
        return hashes, sparse_rows(self.present.data, columns, self.present.indptr, len(hashes))


@dataclass(frozen=True)
class Profiles(Artifact):
    hashes: Hashes  # of the terms, sorted
    texts: int
    frequencies: Integers  # how many texts have each term
    counts: Matrix  # terms by classes: how many of the class's texts have the term
    scales: Floats  # what takes each class's weighted terms to unit length
    directions: Floats | None  # with an encoder: each class's mean vector, of unit length
    mask: bool  # whether the texts were masked, as new ones then must be

    @classmethod
    def fit(cls, terms: TextTerms, labels: Matrix, embeddings: Floats | None) -> Self:
        """`labels` is sparse, texts by classes. A text with none is left out."""
        used = np.flatnonzero(np.diff(labels.indptr))
        hashes, present = terms.numbered
        present, by_class = present[used], csr_array(labels[used].T, dtype=np.int32)
        frequencies = np.bincount(present.indices, minlength=len(hashes)).astype(np.int32)
        counts = csr_array((by_class @ present).T)
        idf = np.repeat(_idf(frequencies, len(used)), np.diff(counts.indptr))
        squares = np.bincount(counts.indices, (np.log1p(counts.data) * idf) ** 2, counts.shape[1])
        directions = None
        if embeddings is not None:
            directions = unit_rows(by_class @ embeddings[used]).astype(np.float32)
        scales = inverse_lengths(squares.astype(float))
        is_word = HashTable(terms.words).places(hashes) >= 0
        kept = np.flatnonzero(frequencies >= np.where(is_word, 1, _LEAST_TEXTS_A_PAIR))
        frequencies, counts = frequencies[kept], counts[kept]
        return cls(hashes[kept], len(used), frequencies, counts, scales, directions, mask=True)

    @cached_property
    def _table(self) -> HashTable:
        return HashTable(self.hashes)

    @cached_property
    def _weights(self) -> tuple[Floats, Int64s, Int32s, Floats]:
        """The idf, with an unknown term's first, and `counts` as the kernel reads them."""
        counts = self.counts if self.counts.has_sorted_indices else self.counts.sorted_indices()
        held = counts.data.astype(np.float32)
        return (
            _idf(np.append(0, self.frequencies), self.texts),
            counts.indptr.astype(np.int64),
            counts.indices.astype(np.int32),
            np.column_stack([np.log1p(held), held / (held + 0.5)]),
        )

    def likeness(self, terms: TextTerms, classes: Integers, embeddings: Floats | None) -> Floats:
        """Texts by signs, each the best over the text's row of `classes`.

        The signs are the cosine with the class's terms, the share of the text that those cover,
        and with an encoder the cosine with the class's vector.
        """
        places = self._table.places(terms.present.indices)
        signs, shared = np.empty((len(classes), 2)), np.empty((classes.shape[1], 2))
        texts = places, terms.present.indptr, classes, *classes.shape
        _measure_likeness(*texts, *self._weights, self.scales, shared, signs)
        np.log(signs, out=signs)
        if self.directions is None or embeddings is None:
            return signs
        cosines = [np.einsum("ij,ij->i", self.directions[own], embeddings) for own in classes.T]
        return np.column_stack([signs, np.max(cosines, axis=0)])


def _idf(frequencies: Floats | Integers, texts: int) -> Floats:
    """The inverse document frequency, which is highest for an unknown term."""
    return np.log((texts + 1) / (frequencies + 0.5))


@Kernel
def _list_terms(
    ids: Int32s,
    id_offsets: Int64s,
    texts: int,
    words: Uint32s,
    chunk_ends: Int64s,
    chunk_sizes: Int32s,
    met: Int64s,
    slots: int,
    hashes: Int64s,
    offsets: Int64s,
) -> None:
    """Each text's distinct words and pairs, from its chunks and their `words`."""
    end = 0
    for text in range(texts):
        before = -1
        for token in range(id_offsets[text], id_offsets[text + 1]):
            last = chunk_ends[ids[token]]
            for place in range(last - chunk_sizes[ids[token]], last):
                word: Any = np.int64(words[place])
                end = _listed(word, text, met, slots, hashes, end)
                if before >= 0:
                    pair = np.uint64(before) * np.uint64(_SPREAD) + np.uint64(word)
                    end = _listed(np.int64(np.uint32(pair)), text, met, slots, hashes, end)
                before = word
        offsets[text + 1] = end


def _listed(term: Any, text: int, met: Int64s, slots: int, hashes: Int64s, end: int) -> int:
    """List a term unless the table `met` has it for this text. Other texts' slots count as free."""
    marked, slot = (text + 1) * _HASHES + term, term & (slots - 1)
    while met[slot] >> 32 == text + 1 and met[slot] != marked:
        slot = (slot + 1) & (slots - 1)
    if met[slot] == marked:
        return end
    met[slot], hashes[end] = marked, term
    return end + 1


@Kernel
def _measure_likeness(
    terms: Int32s,
    offsets: Int64s,
    classes: Int64s,
    texts: int,
    classes_each: int,
    idf: Float64s,
    term_starts: Int64s,
    holders: Int32s,
    weights: Float32s,
    scales: Float32s,
    shared: Float64s,
    signs: Float64s,
) -> None:
    """Fill `signs` with each text's best cosine and best cover.

    A term's `holders` are the classes that have it, in order. Each has two `weights`, for the
    cosine and for the cover, which are summed in `shared` for each of one text's classes.
    """
    last = offsets[texts] - 1
    for text in range(texts):
        total = squares = cosine = cover = 0.0
        for cell in range(2 * classes_each):
            shared[cell] = 0
        for entry in range(offsets[text], offsets[text + 1]):
            far, near = terms[min(entry + 2 * _AHEAD, last)], terms[min(entry + _AHEAD, last)]
            prefetch(idf, far + 1)
            prefetch(term_starts, far)
            prefetch(holders, term_starts[max(near, 0)])
            prefetch(weights, 2 * term_starts[max(near, 0)])
            term = terms[entry]
            rarity = idf[term + 1]
            total, squares = total + rarity, squares + rarity * rarity
            if term < 0 or term_starts[term] == term_starts[term + 1]:
                continue
            for own in range(classes_each):
                label = classes[text * classes_each + own]
                at, left = term_starts[term], term_starts[term + 1] - term_starts[term]
                while left > 1:
                    at += (left >> 1) & ((holders[at + (left >> 1)] - label - 1) >> 63)
                    left -= left >> 1
                counted = rarity * (holders[at] == label)
                shared[2 * own] += counted * rarity * weights[2 * at]
                shared[2 * own + 1] += counted * weights[2 * at + 1]
        for own in range(classes_each):
            cosine = max(cosine, shared[2 * own] * scales[classes[text * classes_each + own]])
            cover = max(cover, shared[2 * own + 1])
        signs[2 * text] = cosine / np.sqrt(max(squares, 1e-9)) + _LEAST_COSINE
        signs[2 * text + 1] = cover / max(total, 1e-9) + _LEAST_COVER
