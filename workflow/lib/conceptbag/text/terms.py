"""Count words, word n-grams and character n-grams in tokenised documents."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass
from itertools import count, repeat
from typing import Any

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack

from conceptbag.arrays.kernels import Int32s, Int64s, Kernel
from conceptbag.arrays.matrices import Integers
from conceptbag.limits import MAX_CHARACTERS_FOR_NGRAMS
from conceptbag.settings.terms import Terms


@dataclass(frozen=True)
class Sequences:
    """Documents as runs of word numbers: document i is `ids[offsets[i]:offsets[i + 1]]`."""

    words: Any  # a list of strings or tokens, or `PackedWords`
    ids: Integers
    offsets: Integers

    @classmethod
    def of(cls, documents: Iterable[Iterable[Any]]) -> "Sequences":
        numbers: dict[Any, int] = defaultdict(count().__next__)
        ids, offsets = array("i"), [0]
        for tokens in documents:
            ids.extend(map(numbers.__getitem__, tokens))
            offsets.append(len(ids))
        return cls(list(numbers), np.frombuffer(ids, np.int32), np.array(offsets))

    @classmethod
    def joined(cls, parts: Sequence["Sequences"]) -> "Sequences":
        """The documents of one part after those of another."""
        words = list(dict.fromkeys(word for part in parts for word in part.words))
        ids = np.concatenate([part.restricted_to(words).ids for part in parts])
        lengths = np.concatenate([[0], *(np.diff(part.offsets) for part in parts)])
        return cls(words, ids, np.cumsum(lengths))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def document_of_each_token(self) -> Integers:
        return np.arange(len(self), dtype=np.int32).repeat(self._lengths())

    def _lengths(self) -> Integers:
        return self.offsets[1:] - self.offsets[:-1]

    def take(self, rows: Integers) -> "Sequences":
        return self._runs(self.offsets[rows], self._lengths()[rows])

    def _runs(self, starts: Integers, lengths: Integers) -> "Sequences":
        offsets = np.concatenate([[0], lengths.cumsum()])
        positions = (starts - offsets[:-1]).repeat(lengths)
        positions += np.arange(offsets[-1])
        return Sequences(self.words, self.ids[positions], offsets)

    def restricted_to(self, vocabulary: list[str]) -> "Sequences":
        """Number the words by their place in a vocabulary, and leave out the others."""
        return self._renumbered(vocabulary, places_in(index_of(vocabulary), self.words))

    def mapped(self, function: Callable[[Any], str | None]) -> "Sequences":
        """Replace each word by a function of it, and leave out those that give None."""
        return self._renumbered(*numbered(map(function, self.words)))

    def replaced(self, words: Any, runs: Integers, sizes: Integers) -> "Sequences":
        """Replace each word by a run of other `words`. `runs` has all of their numbers in a row."""
        ids = np.empty(sizes.take(self.ids).sum() + 1, np.int32)
        offsets, starts = np.zeros(len(self.offsets), np.int64), sizes.cumsum() - sizes
        padded = np.concatenate([runs, [0]], dtype=np.int32, casting="unsafe")
        _replace(self.ids, self.offsets, len(self), padded, starts, sizes, ids, offsets)
        return Sequences(words, ids[:-1], offsets)

    def first(self, count: int) -> "Sequences":
        """The first `count` words of each document."""
        return self._runs(self.offsets[:-1], np.minimum(self._lengths(), count))

    def compacted(self) -> "Sequences":
        """The same documents, with a list of only those words that they have."""
        present = np.zeros(len(self.words), bool)
        present[self.ids] = True
        used = present.nonzero()[0]
        words = [self.words[own] for own in used.tolist()]
        return Sequences(words, (present.cumsum(dtype=np.int32) - 1)[self.ids], self.offsets)

    def _renumbered(self, words: list[str], places: Integers) -> "Sequences":
        """`places` has each word's new number, or -1 to leave it out."""
        return self.replaced(words, places[places >= 0], (places >= 0).astype(np.int32))

    def word_counts(self, in_order: bool = True) -> csr_array:
        """Documents by words. Without `in_order`, the columns of a row are unsorted, for speed."""
        ones = np.ones(len(self.ids), np.float32)
        parts = (ones, self.ids.copy(), self.offsets.astype(np.int32))
        counts = csr_array(parts, shape=(len(self), len(self.words)))
        if not in_order and len(self.words):
            return counts @ eye_array(len(self.words), dtype=np.float32, format="csr")
        counts.sum_duplicates()
        return counts


@Kernel
def _replace(
    ids: Int32s,
    offsets: Int64s,
    documents: int,
    runs: Int32s,
    starts: Int64s,
    sizes: Int32s,
    new_ids: Int32s,
    new_offsets: Int64s,
) -> None:
    """`runs` and `new_ids` have a spare cell, since even an empty run's first word is copied."""
    end = 0
    for document in range(documents):
        for token in range(offsets[document], offsets[document + 1]):
            start, size = starts[ids[token]], sizes[ids[token]]
            new_ids[end] = runs[start]
            for step in range(1, size):
                new_ids[end + step] = runs[start + step]
            end += size
        new_offsets[document + 1] = end


def numbered(words: Iterable[Any]) -> tuple[list[Any], Integers]:
    """The distinct words in the order of their first use, and each use's number. None gets -1."""
    numbers: dict[Any, int] = defaultdict(count().__next__, {None: -1})
    places = np.fromiter(map(numbers.__getitem__, words), np.int32)
    return list(numbers)[1:], places


def sizes_of(items: Sequence[Sized]) -> Integers:
    return np.fromiter(map(len, items), np.int32, len(items))


def index_of(vocabulary: Sequence[str]) -> dict[str, int]:
    return dict(zip(vocabulary, count()))


def places_in(index: Mapping[Any, int], terms: Sequence[str | None]) -> Integers:
    """Each term's number in the index, or -1."""
    return np.fromiter(map(index.get, terms, repeat(-1)), np.int32, len(terms))


def document_frequencies(counts: csr_array) -> Integers:
    """How many documents have each term."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


def count_terms(
    documents: Sequences, terms: Terms, min_documents: int = 1
) -> tuple[list[str], csr_array]:
    """The terms, and their counts by document. N-grams of words must be in `min_documents`."""
    counts = documents.word_counts()
    if terms.char_ngrams:
        lengths = terms.character_lengths
        ngrams = Sequences.of(character_ngrams(word, lengths) for word in documents.words)
        return ngrams.words, counts @ ngrams.word_counts()
    names, blocks = list(documents.words), [counts]
    for length in range(2, terms.word_ngrams + 1):
        ngram_names, ngram_counts = _word_ngrams(documents, length, min_documents)
        names += ngram_names
        blocks.append(ngram_counts)
    return names, hstack(blocks, format="csr") if len(blocks) > 1 else counts


def character_ngrams(word: str, lengths: range) -> list[str]:
    """A word's character n-grams, with a blank added at either end of the word."""
    padded = f" {word[:MAX_CHARACTERS_FOR_NGRAMS]} "
    return [padded[start : start + n] for n in lengths for start in range(len(padded) - n + 1)]


def _word_ngrams(
    documents: Sequences, length: int, min_documents: int
) -> tuple[list[str], csr_array]:
    owners = documents.document_of_each_token()
    starts = np.flatnonzero(owners[length - 1 :] == owners[: max(0, len(owners) - length + 1)])
    numbers = documents.ids[starts].astype(np.int64)
    for step in range(1, length):
        keys = numbers * len(documents.words) + documents.ids[starts + step]
        distinct, numbers = np.unique(keys, return_inverse=True)
    examples = np.empty(len(distinct), np.int64)
    examples[numbers] = starts
    entries = (np.ones(len(starts), np.float32), (owners[starts], numbers.astype(np.int32)))
    counts = csr_array(entries, shape=(len(documents), len(distinct)))
    kept = np.flatnonzero(document_frequencies(counts) >= min_documents)
    words = np.array(documents.words, dtype=object)
    columns = [words[documents.ids[examples[kept] + step]] for step in range(length)]
    return list(map(" ".join, zip(*columns, strict=True))), counts[:, kept]
