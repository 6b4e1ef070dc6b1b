"""Find terms in documents by their hashes, and count those of a fixed vocabulary."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.hash_table import HashTable
from conceptbag.arrays.kernels import Float32s, Int32s, Int64s, Kernel
from conceptbag.settings.terms import Terms
from conceptbag.text.hashing import Hashes, character_ngram_hashes, extended, word_hashes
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

    def counts(self, documents: Sequences) -> csr_array:
        """How often each document has each term: documents by terms."""
        ngrams = [np.zeros(0, np.int32)]
        if self._terms.char_ngrams:
            hashes, starts = character_ngram_hashes(documents.words, self._terms.character_lengths)
        else:
            hashes, starts = word_hashes(documents.words), np.arange(len(documents.words) + 1)
            ngrams += map(self.columns, _word_ngrams(documents, hashes, self._terms.word_ngrams))
        room = np.diff(starts)[documents.ids].sum() + len(documents.ids) * (len(ngrams) - 1)
        room = min(room, len(documents) * self._size) + 1
        counts, columns = np.empty(room, np.float32), np.empty(room, np.int32)
        offsets = np.zeros(len(documents) + 1, np.int64)
        texts = documents.ids, documents.offsets, len(documents)
        terms = self.columns(hashes), starts, np.concatenate(ngrams), len(ngrams) - 1
        _count(*texts, *terms, np.zeros(self._size + 1, np.int32), counts, columns, offsets)
        end = offsets[-1]
        parts = counts[:end], columns[:end], offsets.astype(np.int32 if end < 2**31 else np.int64)
        return csr_array(parts, shape=(len(documents), self._size))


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
    for that and then one for each column. It starts as zeros.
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
        for last, ngrams in enumerate(_word_ngrams(documents, words, terms.word_ngrams), 1):
            found.append(_recurring(ngrams[:-last][owners[:-last] == owners[last:]], least_uses))
    return _recurring(np.concatenate(found), 1)


def _recurring(hashes: Hashes, least: int) -> Hashes:
    distinct, counts = np.unique(hashes, return_counts=True)
    return distinct[counts >= least]


def _word_ngrams(documents: Sequences, words: Hashes, longest: int) -> Iterator[Hashes]:
    """For each length from two up, the hash of the n-gram that starts at each token.

    The last ones of a document run on past its end, and mean nothing.
    """
    if longest > 1:
        ngrams = tokens = words[documents.ids]
    for last in range(1, longest):
        ngrams = extended(ngrams, np.concatenate([tokens[last:], tokens[:last]]))
        yield ngrams
