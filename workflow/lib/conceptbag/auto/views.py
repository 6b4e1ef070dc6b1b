"""Views: the terms that are counted in one part of a text."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property
from statistics import median

import numpy as np

from conceptbag.arrays.matrices import Floats, Integers, Matrix, row_sizes, stack_sparse_rows
from conceptbag.artifacts import Artifact
from conceptbag.auto.parts import TYPED_PARTS, Parts, some_parts
from conceptbag.represent.weighting import term_frequency
from conceptbag.settings.terms import Terms
from conceptbag.text.hashing import Hashes, check_hashes, has_several_words
from conceptbag.text.term_index import TermIndex, counts_side_by_side, hashes_in
from conceptbag.text.terms import document_frequencies

_PAIR_EMPHASIS = 0.6
_BATCH = 5000
_VOCABULARY_SAMPLE = 30_000  # documents; n-grams that so many lack are too rare to learn from
_SHORT_TEXT = 400  # characters
_MOST_SHORT_TEXTS = 250_000  # past this, their members take too much time and memory


def are_short(texts: Sequence[str]) -> bool:
    """Whether the texts are short and few enough to be read as typed, too."""
    return len(texts) <= _MOST_SHORT_TEXTS and median(map(len, texts)) <= _SHORT_TEXT


@dataclass(frozen=True)
class View(Artifact):
    """A vocabulary of hashed terms, and the part of a text in which they are counted."""

    part: str
    word_ngrams: int
    char_ngrams: str | None
    hashes: Hashes  # of each column's term

    def __post_init__(self) -> None:
        check_hashes(self.hashes)

    @classmethod
    def fit(
        cls, parts: Parts, part: str, terms: Terms, most_terms: int, least_documents: int = 1
    ) -> "View":
        """Keeps the terms that most documents have; n-grams need two documents."""
        documents, least = parts[part], least_documents if terms == Terms() else 2
        if least > 1 and len(documents) > _VOCABULARY_SAMPLE:
            rng = np.random.default_rng(0)
            sample = rng.choice(len(documents), _VOCABULARY_SAMPLE, replace=False)
            documents = documents.take(sample).compacted()
        hashes = hashes_in(documents, terms, least)
        frequencies = document_frequencies(TermIndex(hashes, terms).counts(documents))
        is_pair = has_several_words(hashes)
        least_each = np.where(is_pair, least, 1) if terms.word_ngrams > 1 else least
        # Ties stay in the order of their hashes, which tells nothing of the texts.
        ranked = np.lexsort((is_pair, -frequencies))
        kept = ranked[(frequencies >= least_each)[ranked]][:most_terms]
        return cls(part, terms.word_ngrams, terms.char_ngrams, hashes[kept])

    @property
    def is_typed(self) -> bool:
        return self.part in TYPED_PARTS

    @cached_property
    def _index(self) -> TermIndex:
        return TermIndex(self.hashes, Terms(self.word_ngrams, self.char_ngrams))

    def counts(self, parts: Parts) -> Matrix:
        return self._index.counts(parts[self.part])

    def emphasis(self) -> Floats:
        """A weight for each term, by which a pair of words counts for less than a word."""
        return np.where(has_several_words(self.hashes), _PAIR_EMPHASIS, 1)


def term_frequencies(views: Sequence[View], parts: Parts) -> Matrix:
    """Texts by the terms of all the views, side by side."""
    return term_frequency(counts_side_by_side([(view._index, parts[view.part]) for view in views]))


def known_terms(views: Sequence[View], rows: Matrix) -> Integers:
    """How many terms each row has. Typed ones do not count, since any text has some of them."""
    counted = [not view.is_typed for view in views]
    if all(counted) or not any(counted):
        return row_sizes(rows) * counted[0]
    is_counted = np.repeat(counted, [len(view.hashes) for view in views])
    return np.diff(np.append(0, np.cumsum(is_counted[rows.indices]))[rows.indptr])


def training_rows(views: Sequence[View], parts: Parts, workers: Executor | None = None) -> Matrix:
    """`term_frequencies` with sorted columns, made a batch at a time to bound the memory."""
    read = {view.part: parts[view.part] for view in views}
    count = len(read[views[0].part])

    def block(start: int) -> Matrix:
        rows = np.arange(start, min(start + _BATCH, count))
        batch = some_parts(read, rows) if count > _BATCH else read
        return term_frequencies(views, batch).sorted_indices()

    starts = range(0, max(count, 1), _BATCH)
    return stack_sparse_rows((workers.map if workers else map)(block, starts))
