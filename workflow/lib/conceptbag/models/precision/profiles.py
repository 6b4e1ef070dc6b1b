"""What each class's labelled texts are like, and how near a new text comes to that."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import (
    Booleans,
    Floats,
    Integers,
    Matrix,
    inverse_lengths,
    unit_rows,
)
from conceptbag.artifacts import Artifact
from conceptbag.text.chunks import ChunkReader
from conceptbag.text.language.pieces import pieces
from conceptbag.text.language.stemming import with_commas
from conceptbag.text.masking import masked_opening
from conceptbag.text.tokenizer import Tokenizer

Hashes = NDArray[np.uint32]

OPENING = 1000  # characters of a text that are read
_SPREAD = np.uint32(0x9E3779B1)  # odd, so that a pair's hash depends on all of its first word's
_LEAST_COSINE, _LEAST_COVER = 0.02, 0.02  # so that the logarithms are finite
# With a dictionary, the pairs of a single text could be chained into its sentences.
_LEAST_TEXTS_A_PAIR = 2
_TOKENIZER = Tokenizer()


def _word_hashes(chunk: str) -> list[int]:
    """In a script with no spaces, each ideograph or two letters are a word."""
    words = (with_commas(token.word) for token in _TOKENIZER.tokens(chunk))
    parts = (part for word in words for part in pieces(word, ideographs=1, letters=2))
    return [zlib.crc32(part.encode()) for part in parts]


_read_hashes = ChunkReader(_word_hashes, mask=False)  # a text is masked before it is cut


class TextTerms(NamedTuple):
    """Each text's distinct words and pairs of words, unknown ones too.

    Saved models hold their hashes, so another way to read needs another format version.
    """

    hashes: Hashes  # sorted
    present: Matrix  # 0/1, texts by hashes
    is_word: Booleans  # or else a pair

    @classmethod
    def of(cls, texts: Sequence[str], mask: bool = True) -> Self:
        read = _read_hashes(masked_opening(t, OPENING) if mask else t[:OPENING] for t in texts)
        words, owners = np.array(read.words, np.uint32)[read.ids], read.document_of_each_token()
        is_pair = owners[1:] == owners[:-1]
        pairs = (words[:-1] * _SPREAD + words[1:])[is_pair]
        hashes, columns = np.unique(np.append(words, pairs), return_inverse=True)
        places = np.append(owners, owners[1:][is_pair]), columns.astype(np.int32)
        present = csr_array((np.ones(len(columns), bool), places), (len(texts), len(hashes)))
        return cls(hashes, present, np.bincount(columns[: len(words)], minlength=len(hashes)) > 0)

    def take(self, rows: Integers) -> "TextTerms":
        return self._replace(present=self.present[rows])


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
        present, by_class = terms.present[used], csr_array(labels[used].T, dtype=np.int32)
        frequencies = np.bincount(present.indices, minlength=len(terms.hashes)).astype(np.int32)
        counts = csr_array((by_class @ present).T)
        idf = np.repeat(_idf(frequencies, len(used)), np.diff(counts.indptr))
        squares = np.bincount(counts.indices, (np.log1p(counts.data) * idf) ** 2, counts.shape[1])
        directions = None
        if embeddings is not None:
            directions = unit_rows(by_class @ embeddings[used]).astype(np.float32)
        scales = inverse_lengths(squares.astype(float))
        kept = np.flatnonzero(frequencies >= np.where(terms.is_word, 1, _LEAST_TEXTS_A_PAIR))
        frequencies, counts = frequencies[kept], counts[kept]
        return cls(
            terms.hashes[kept], len(used), frequencies, counts, scales, directions, mask=True
        )

    def likeness(self, terms: TextTerms, classes: Integers, embeddings: Floats | None) -> Floats:
        """Texts by signs, each the best over the text's row of `classes`.

        The signs are the cosine with the class's terms, the share of the text that those cover,
        and with an encoder the cosine with the class's vector.
        """
        count = len(classes)
        owners = np.repeat(np.arange(count), np.diff(terms.present.indptr))
        places = np.searchsorted(self.hashes, terms.hashes)
        is_known = places < len(self.hashes)
        is_known[is_known] = self.hashes[places[is_known]] == terms.hashes[is_known]
        places, is_known = places[terms.present.indices], is_known[terms.present.indices]
        frequencies = np.zeros(len(owners))
        frequencies[is_known] = self.frequencies[places[is_known]]
        idf = _idf(frequencies, self.texts)
        sums, squares = (np.bincount(owners, each, count).clip(1e-9) for each in (idf, idf**2))
        owners, places, idf = owners[is_known], places[is_known], idf[is_known]
        cosine, cover = np.zeros((2, count))
        for own in classes.T if len(places) else ():
            held = self.counts[places, own[owners]]
            products = np.bincount(owners, idf**2 * np.log1p(held), count)
            cosine = np.maximum(cosine, products * self.scales[own] / np.sqrt(squares))
            cover = np.maximum(cover, np.bincount(owners, idf * held / (held + 0.5), count) / sums)
        signs = [np.log(cosine + _LEAST_COSINE), np.log(cover + _LEAST_COVER)]
        if self.directions is not None and embeddings is not None:
            cosines = [np.einsum("ij,ij->i", self.directions[own], embeddings) for own in classes.T]
            signs.append(np.max(cosines, axis=0))
        return np.column_stack(signs)


def _idf(frequencies: Floats | Integers, texts: int) -> Floats:
    """The inverse document frequency, which is highest for an unknown term."""
    return np.log((texts + 1) / (frequencies + 0.5))
