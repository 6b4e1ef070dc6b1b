"""Find terms in documents by their hashes, and count those of a fixed vocabulary."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Integers
from conceptbag.settings.terms import Terms
from conceptbag.text.hashing import Hashes, character_ngram_hashes, extended, word_hashes
from conceptbag.text.terms import Sequences

_WORDS_AT_ONCE = 4000  # so that the arrays of their n-grams stay in the processor's cache
_LAST_HASH = np.uint64(2**64 - 1)


class TermIndex:
    """Takes hashes to columns, for words, n-grams of words and character n-grams alike.

    A row's entries come in an order that depends on its document alone, and so do its sums. Words
    come in the order of their columns, so a saved row does not tell their order in the text.
    """

    def __init__(self, hashes: Hashes, terms: Terms) -> None:
        """`hashes` has the hash of the term in each column."""
        self._terms, self._size = terms, len(hashes)
        order = np.argsort(hashes)
        # One more entry, with no column, ends every search.
        self._sorted = np.append(hashes[order], _LAST_HASH)
        self._columns = np.append(order, -1).astype(np.int32)
        # Hashes are evenly spread, so their first bits nearly give their place in that order.
        bits = self._size.bit_length() + 1
        self._shift = 64 - bits
        sizes = np.bincount(self._buckets(hashes), minlength=2**bits)
        self._starts = (np.cumsum(sizes) - sizes).astype(np.int32)

    def columns(self, hashes: Hashes) -> Integers:
        """Each hash's column, or -1."""
        places = self._starts.take(self._buckets(hashes))
        places += self._sorted.take(places) < hashes
        found = self._sorted.take(places)
        further = np.flatnonzero(found < hashes)
        places[further] = np.searchsorted(self._sorted, hashes[further])
        found[further] = self._sorted.take(places[further])
        return np.where(found == hashes, self._columns.take(places), -1)

    def counts(self, documents: Sequences) -> csr_array:
        """How often each document has each term: documents by terms."""
        if self._terms.char_ngrams:
            return documents.word_counts(in_order=False) @ self._by_word(documents.words)
        words = word_hashes(documents.words)
        found = [(self.columns(words)[documents.ids], documents.document_of_each_token())]
        for hashes, owners in _word_ngrams(documents, words, self._terms.word_ngrams):
            found.append((self.columns(hashes), owners))
        columns, owners = map(np.concatenate, zip(*found, strict=True))
        return self._counted(columns, owners, len(documents))

    def _buckets(self, hashes: Hashes) -> Integers:
        return (hashes >> self._shift).view(np.int64)

    def _counted(self, columns: Integers, owners: Integers, documents: int) -> csr_array:
        cells = (owners.astype(np.int64) << 32 | columns)[columns >= 0]
        cells, counts = np.unique(cells, return_counts=True)
        offsets = np.searchsorted(cells, np.arange(documents + 1) << 32).astype(np.int32)
        parts = (counts.astype(np.float32), cells.astype(np.int32), offsets)
        return csr_array(parts, shape=(documents, self._size))

    def _by_word(self, words: list[str]) -> csr_array:
        """Words by character n-grams. One that a word has twice gets two entries."""
        known: list[Integers] = [np.zeros(0, np.int32)]
        sizes = np.zeros(len(words) + 1, np.int32)
        for start, hashes, owners in _character_ngrams(words, self._terms):
            columns = self.columns(hashes)
            known.append(columns[columns >= 0])
            own = np.bincount(owners[columns >= 0])
            sizes[start + 1 : start + 1 + len(own)] = own
        columns = np.concatenate(known)
        parts = (np.ones(len(columns), np.float32), columns, np.cumsum(sizes, dtype=np.int32))
        return csr_array(parts, shape=(len(words), self._size))


def hashes_in(documents: Sequences, terms: Terms, least_uses: int = 1) -> Hashes:
    """The sorted hashes of the documents' terms. N-grams of words must occur `least_uses` times."""
    if terms.char_ngrams:
        found = [_recurring(own, 1) for _, own, _ in _character_ngrams(documents.words, terms)]
    else:
        words = word_hashes(documents.words)
        ngrams = _word_ngrams(documents, words, terms.word_ngrams)
        found = [words, *(_recurring(own, least_uses) for own, _ in ngrams)]
    return _recurring(np.concatenate([np.zeros(0, np.uint64), *found]), 1)


def _recurring(hashes: Hashes, least: int) -> Hashes:
    distinct, counts = np.unique(hashes, return_counts=True)
    return distinct[counts >= least]


def _word_ngrams(
    documents: Sequences, words: Hashes, longest: int
) -> Iterator[tuple[Hashes, Integers]]:
    """For each length from two up: every n-gram's hash, and its document."""
    if longest == 1:
        return
    ngrams = tokens = words[documents.ids]
    owners = documents.document_of_each_token()
    for last in range(1, longest):
        ngrams = extended(ngrams[:-1], tokens[last:])
        is_whole = owners[:-last] == owners[last:]
        yield ngrams[is_whole], owners[last:][is_whole]


def _character_ngrams(words: list[str], terms: Terms) -> Iterator[tuple[int, Hashes, Integers]]:
    """`character_ngram_hashes` for a batch of words at a time, after the batch's first place."""
    for start in range(0, len(words), _WORDS_AT_ONCE):
        some = words[start : start + _WORDS_AT_ONCE]
        yield start, *character_ngram_hashes(some, terms.character_lengths)
