"""Count the terms of a fixed vocabulary in new documents."""

from array import array
from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np
from scipy.sparse import csr_array, eye_array

from conceptbag.matrices import Integers
from conceptbag.settings.representation import Terms
from conceptbag.text.terms import Sequences, character_ngrams, count_terms, index_of, places_in
from conceptbag.text.tokenizer import Memo


class TermIndex:
    """Sparse products do the counting, since they add up repeats without sorting.

    A row's entries come in an order that depends on its document alone, and so do its sums.
    """

    def __init__(self, vocabulary: Sequence[str], terms: Terms) -> None:
        self._vocabulary, self._terms = vocabulary, terms
        self._column_of = index_of(vocabulary)
        self._identity = eye_array(len(vocabulary), dtype=np.float32, format="csr")

    def counts(self, documents: Sequences) -> csr_array:
        """Documents by terms."""
        if self._terms.char_ngrams:
            return self._character_counts(documents)
        if self._terms.word_ngrams > 2:
            names, counts = count_terms(documents, self._terms)
            columns = places_in(self._column_of, names)[counts.indices]
            return self._summed(columns, counts.indptr, counts.data).sorted_indices()
        columns = places_in(self._column_of, documents.words)[documents.ids]
        if self._terms.word_ngrams == 1:
            return self._summed(columns, documents.offsets)
        words_and_pairs = np.column_stack([columns, self._pair_columns(columns, documents.offsets)])
        return self._summed(words_and_pairs.ravel(), 2 * documents.offsets)

    def _summed(self, columns: Integers, offsets: Integers, counts: object = 1) -> csr_array:
        """A column of -1 stands for an unknown term. The product leaves out its count of zero."""
        if not self._vocabulary:
            return csr_array((len(offsets) - 1, 0), dtype=np.float32)
        entries = np.where(columns >= 0, np.asarray(counts, np.float32), np.float32(0))
        parts = (entries, np.maximum(columns, 0), offsets.astype(np.int32))
        return csr_array(parts, shape=(len(offsets) - 1, len(self._vocabulary))) @ self._identity

    def _pair_columns(self, columns: Integers, offsets: Integers) -> Integers:
        """The column of the pair that ends at each word. Both words of a pair are terms too."""
        is_pair = np.zeros(len(columns) + 1, bool)
        is_pair[1:-1] = (columns[:-1] >= 0) & (columns[1:] >= 0)
        is_pair[offsets] = False
        ends, pairs = np.flatnonzero(is_pair), np.full(len(columns), -1, np.int32)
        if len(ends):
            pairs[ends] = self._pair_table[columns[ends - 1], columns[ends]] - 1
        return pairs

    @cached_property
    def _pair_table(self) -> csr_array:
        """First words by second words, holding one more than their pair's column."""
        pairs = [column for column, term in enumerate(self._vocabulary) if " " in term]
        words = " ".join(map(self._vocabulary.__getitem__, pairs)).split(" ")[: 2 * len(pairs)]
        ends = places_in(self._column_of, words).reshape(-1, 2)
        known = (ends >= 0).all(axis=1)
        entries = (np.array(pairs, np.int32)[known] + 1, tuple(ends[known].T))
        return csr_array(entries, shape=self._identity.shape)

    def _character_counts(self, documents: Sequences) -> csr_array:
        runs = list(map(self._ngram_columns.__getitem__, documents.words))
        columns = np.frombuffer(b"".join(runs), np.int32)
        offsets = np.cumsum([0, *map(len, runs)], dtype=np.int32) // columns.itemsize
        shape = (len(runs), len(self._vocabulary))
        by_word = csr_array((np.ones(len(columns), np.float32), columns, offsets), shape=shape)
        return documents.word_counts(in_order=False) @ by_word

    @cached_property
    def _ngram_columns(self) -> Memo:
        """Each word's known character n-grams, as the bytes of their columns."""
        ngrams = partial(character_ngrams, lengths=self._terms.character_lengths)

        def columns(word: str) -> bytes:
            found = map(self._column_of.get, ngrams(word))
            return array("i", [column for column in found if column is not None]).tobytes()

        return Memo(columns)
