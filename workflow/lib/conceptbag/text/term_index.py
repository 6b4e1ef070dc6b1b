"""Find terms in documents by their hashes, and count those of a fixed vocabulary."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.hash_table import HashTable, find
from conceptbag.arrays.kernels import Float32s, Int32s, Int64s, Kernel, Uint32s, Uint64s
from conceptbag.arrays.matrices import sparse_rows
from conceptbag.settings.terms import Terms
from conceptbag.text.hashing import (
    Hashes,
    character_ngram_hashes,
    extended,
    list_character_ngrams,
    most_character_ngrams,
    word_hash,
    word_hashes,
    word_ngram_hashes,
)
from conceptbag.text.packed_words import PackedWords
from conceptbag.text.terms import Sequences

_WORDS_AT_ONCE = 4000  # so that the arrays of their n-grams stay in the processor's cache

_Entries = tuple[Float32s, Int32s, Int64s]  # of a CSR matrix; the first two have spare room


class TermIndex:
    """Takes hashes to columns, for words, n-grams of words and character n-grams alike.

    A row's entries come in the order of the document's terms, so its sums depend on that document
    alone. Sort a row before it is saved, or it would tell the order of the words.
    """

    def __init__(self, hashes: Hashes, terms: Terms) -> None:
        """`hashes` has the hash of the term in each column."""
        self._size, self._table = len(hashes), HashTable(hashes)
        self._lengths = terms.character_lengths if terms.char_ngrams else None
        self._word_ngrams = 1 if terms.char_ngrams else terms.word_ngrams
        # Clearing a new one would take longer than counting a text, and threads cannot share one.
        self._idle_tallies: list[Int32s] = []

    def counts(self, documents: Sequences) -> csr_array:
        """How often each document has each term: documents by terms."""
        return counts_side_by_side([(self, documents)])

    def _before(self, later: _Entries, documents: Sequences, first_column: int) -> _Entries:
        """The documents' counts from `first_column` on, and after them each row's `later` ones."""
        words, ids, rows = PackedWords.of(documents.words), documents.ids, len(documents)
        if lengths := self._lengths:
            most = most_character_ngrams(words, lengths)
            room = (int(words.sizes.take(ids).sum()) + 2 * len(ids)) * len(lengths)
        else:
            most = room = len(ids) * self._word_ngrams
        room = min(room, rows * self._size) + int(later[2][-1]) + 1
        entries = np.empty(room, np.float32), np.empty(room, np.int32), np.zeros(rows + 1, np.int64)
        try:
            tally = self._idle_tallies.pop()
        except IndexError:
            tally = np.zeros(self._size + 1, np.int32)
        spans = np.zeros(2 * len(words), np.int64)
        _count(
            *(words.code_points, words.starts, words.ends, len(words)),
            *(ids, documents.offsets, rows),
            *((1, lengths[0], lengths[-1]) if lengths else (self._word_ngrams, 0, 0)),
            *self._table.arrays,
            *(spans, np.empty(most, np.uint64), np.empty(most, np.int32), tally),
            *(first_column, *later, *entries),
        )
        self._idle_tallies.append(tally)
        return entries


def counts_side_by_side(asked: Sequence[tuple[TermIndex, Sequences]]) -> csr_array:
    """Each index's counts in its own part of the same documents, as one matrix."""
    first_column = width = sum(index._size for index, _ in asked)
    entries = np.empty(0, np.float32), np.empty(0, np.int32), np.zeros(len(asked[0][1]) + 1, int)
    for index, part in reversed(asked):  # the first is the largest, and is thus never copied
        first_column -= index._size
        entries = index._before(entries, part, first_column)
    counts, columns, offsets = entries
    return sparse_rows(counts[: offsets[-1]], columns[: offsets[-1]], offsets, width)


@Kernel
def _count(
    code_points: Uint32s,
    starts: Int64s,
    ends: Int64s,
    word_count: int,
    ids: Int32s,
    id_offsets: Int64s,
    documents: int,
    word_ngrams: int,
    shortest: int,
    longest: int,
    table_hashes: Uint64s,
    table_bits: int,
    table_slots: Int32s,
    spans: Int64s,
    hashes: Uint64s,
    places: Int32s,
    tally: Int32s,
    first_column: int,
    later_counts: Float32s,
    later_columns: Int32s,
    later_offsets: Int64s,
    counts: Float32s,
    columns: Int32s,
    offsets: Int64s,
) -> None:
    """List the terms' `hashes`, find their `places` in the table, and fill a CSR matrix.

    A place of -1 is an unknown term, so `tally` has a cell for that and then one for each place.
    It is all zeros between documents.
    """
    tokens, words = id_offsets[documents], (code_points, starts, ends)
    first_ngram = _list_words(words, ids, tokens, (shortest, longest), spans, hashes)
    listed = _list_ngrams(ids, tokens, word_ngrams, spans, hashes, first_ngram)
    find(table_hashes, table_bits, table_slots, hashes, listed, places)
    _drop_unknown(word_count, spans, places)
    end = 0
    for document in range(documents):
        first, last = id_offsets[document], id_offsets[document + 1]
        tally[0] = 1  # as if met already, so that it gets no entry
        for token in range(first, last):
            for term in range(spans[2 * ids[token]], spans[2 * ids[token] + 1]):
                end = _tallied(places[term], tally, columns, end)
        for more in range(word_ngrams - 1):
            for token in range(first, last - more - 1):
                end = _tallied(places[first_ngram + more * tokens + token], tally, columns, end)
        for entry in range(offsets[document], end):
            counts[entry], tally[columns[entry] + 1] = tally[columns[entry] + 1], 0
            columns[entry] += first_column
        for entry in range(later_offsets[document], later_offsets[document + 1]):
            counts[end], columns[end] = later_counts[entry], later_columns[entry]
            end += 1
        offsets[document + 1] = end


def _list_words(
    words: Any, ids: Int32s, tokens: int, lengths: tuple[int, int], spans: Int64s, hashes: Hashes
) -> int:
    """List each word in use once: its n-grams of these `lengths`, or at length zero its own hash.

    `spans` starts as zeros, and gets where each word's hashes start and end.
    """
    (code_points, starts, ends), listed = words, 0
    for token in range(tokens):
        word = ids[token]
        if spans[2 * word + 1] == 0:
            start, end, spans[2 * word] = starts[word], ends[word], listed
            if lengths[0]:
                listed = list_character_ngrams(code_points, start, end, lengths, hashes, listed)
            else:
                hashes[listed] = word_hash(code_points, start, end)
                listed += 1
            spans[2 * word + 1] = listed
    return listed


def _list_ngrams(
    ids: Int32s, tokens: int, longest: int, spans: Int64s, hashes: Hashes, listed: int
) -> int:
    """After the words, list the pair that starts at each token, then the triple, and so on."""
    for more in range(1, longest):
        for token in range(tokens):
            shorter = hashes[spans[2 * ids[token]] if more == 1 else listed - tokens]
            last = ids[min(token + more, tokens - 1)]
            hashes[listed] = extended(shorter, hashes[spans[2 * last]])
            listed += 1
    return listed


def _drop_unknown(words: int, spans: Int64s, places: Int32s) -> None:
    """Once for each word, so that its every use is quicker."""
    for word in range(words):
        end = spans[2 * word]
        for term in range(spans[2 * word], spans[2 * word + 1]):
            places[end] = places[term]
            end += places[term] >= 0
        spans[2 * word + 1] = end


def _tallied(column: int, tally: Int32s, columns: Int32s, end: int) -> int:
    """Count a term, and give the row's new end. It has no branch, which would be unpredictable."""
    before = tally[column + 1]
    tally[column + 1], columns[end] = before + 1, column
    return end + (before == 0)


def hashes_in(documents: Sequences, terms: Terms, least_uses: int = 1) -> Hashes:
    """The sorted hashes of the documents' terms. N-grams of words must occur `least_uses` times."""
    found = [np.zeros(0, np.uint64)]
    if terms.char_ngrams:
        for start in range(0, len(documents.words), _WORDS_AT_ONCE):
            some = documents.words[start : start + _WORDS_AT_ONCE]
            found.append(_recurring(character_ngram_hashes(some, terms.character_lengths), 1))
    else:
        words, owners = word_hashes(documents.words), documents.document_of_each_token()
        found.append(words)
        for last, ngrams in enumerate(
            word_ngram_hashes(words, documents.ids, terms.word_ngrams), 1
        ):
            found.append(_recurring(ngrams[:-last][owners[:-last] == owners[last:]], least_uses))
    return _recurring(np.concatenate(found), 1)


def _recurring(hashes: Hashes, least: int) -> Hashes:
    distinct, counts = np.unique(hashes, return_counts=True)
    return distinct[counts >= least]
