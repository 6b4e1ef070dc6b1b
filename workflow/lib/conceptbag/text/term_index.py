"""Find terms in documents by their hashes, and count those of a fixed vocabulary."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.hash_table import HashTable
from conceptbag.arrays.kernels import Float32s, Int32s, Int64s, Kernel
from conceptbag.arrays.matrices import sparse_rows
from conceptbag.settings.terms import Terms
from conceptbag.text.hashing import Hashes, character_ngram_hashes, word_hashes, word_ngram_hashes
from conceptbag.text.terms import Sequences

_WORDS_AT_ONCE = 4000  # so that the arrays of their n-grams stay in the processor's cache


class TermIndex:
    """Takes hashes to columns, for words, n-grams of words and character n-grams alike.

    A row's entries come in the order of the document's terms, so its sums depend on that document
    alone. Sort a row before it is saved, or it would tell the order of the words.
    """

    def __init__(self, hashes: Hashes, terms: Terms) -> None:
        """`hashes` has the hash of the term in each column."""
        self._terms, self._size, self.columns = terms, len(hashes), HashTable(hashes).places
        # Clearing a new one would take longer than counting a text, and threads cannot share one.
        self._idle_tallies: list[Int32s] = []

    def counts(self, documents: Sequences) -> csr_array:
        """How often each document has each term: documents by terms."""
        return counts_side_by_side([(self, documents)])

    def _entries(self, documents: Sequences) -> tuple[Float32s, Int32s, Int64s]:
        """The three arrays of a CSR matrix. The first two have spare room at their ends."""
        ids, terms, ngrams = documents.ids, self._terms, np.zeros(0, np.int32)
        if terms.char_ngrams:
            hashes, starts = character_ngram_hashes(documents.words, terms.character_lengths)
            room = int((starts[1:] - starts[:-1]).take(ids).sum())
        else:
            hashes, starts = word_hashes(documents.words), np.arange(len(documents.words) + 1)
            room = len(ids) * terms.word_ngrams
            if terms.word_ngrams > 1:
                ngrams = self.columns(word_ngram_hashes(hashes, ids, terms.word_ngrams).ravel())
        room = min(room, len(documents) * self._size) + 1
        counts, columns = np.empty(room, np.float32), np.empty(room, np.int32)
        offsets = np.zeros(len(documents) + 1, np.int64)
        try:
            tally = self._idle_tallies.pop()
        except IndexError:
            tally = np.zeros(self._size + 1, np.int32)
        found = self.columns(hashes), starts, ngrams, len(ngrams) // max(1, len(ids))
        _count(ids, documents.offsets, len(documents), *found, tally, counts, columns, offsets)
        self._idle_tallies.append(tally)
        return counts, columns, offsets


def counts_side_by_side(asked: Sequence[tuple[TermIndex, Sequences]]) -> csr_array:
    """Each index's counts in its own part of the same documents, as one matrix."""
    blocks = [index._entries(part) for index, part in asked]
    (counts, columns, offsets), width = blocks[0], asked[0][0]._size
    if len(blocks) > 1:
        offsets, width = sum(block[2] for block in blocks[1:]) + offsets, 0
        counts, columns = np.empty(offsets[-1], np.float32), np.empty(offsets[-1], np.int32)
        ends = offsets[:-1].copy()
        for block, (index, _) in zip(blocks, asked, strict=True):
            _append(*block, len(ends), width, counts, columns, ends)
            width += index._size
    return sparse_rows(counts[: offsets[-1]], columns[: offsets[-1]], offsets, width)


@Kernel
def _append(
    values: Float32s,
    columns: Int32s,
    offsets: Int64s,
    rows: int,
    shift: int,
    all_values: Float32s,
    all_columns: Int32s,
    ends: Int64s,
) -> None:
    """Add a block's entries at the `ends` of a wider matrix's rows, `shift` columns along."""
    for row in range(rows):
        start, size, end = offsets[row], offsets[row + 1] - offsets[row], ends[row]
        for step in range(size):
            all_values[end + step] = values[start + step]
            all_columns[end + step] = columns[start + step] + shift
        ends[row] = end + size


@Kernel
def _count(
    ids: Int32s,
    id_offsets: Int64s,
    documents: int,
    word_columns: Int32s,
    word_starts: Int64s,
    ngram_columns: Int32s,
    ngram_lengths: int,
    tally: Int32s,
    counts: Float32s,
    columns: Int32s,
    offsets: Int64s,
) -> None:
    """Fill a CSR matrix from the columns of each word, and of the n-grams that it starts.

    `ngram_columns` is lengths by tokens. A column of -1 is an unknown term, so `tally` has a cell
    for that and then one for each column. It is all zeros between documents.
    """
    end, tokens = 0, id_offsets[documents]
    for document in range(documents):
        first, last = id_offsets[document], id_offsets[document + 1]
        tally[0] = 1  # as if met already, so that it gets no entry
        for token in range(first, last):
            for entry in range(word_starts[ids[token]], word_starts[ids[token] + 1]):
                end = _tallied(word_columns[entry], tally, columns, end)
        for length in range(ngram_lengths):
            for token in range(first, last - length - 1):
                end = _tallied(ngram_columns[length * tokens + token], tally, columns, end)
        for entry in range(offsets[document], end):
            counts[entry] = tally[columns[entry] + 1]
            tally[columns[entry] + 1] = 0
        offsets[document + 1] = end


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
            found.append(_recurring(character_ngram_hashes(some, terms.character_lengths)[0], 1))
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
