"""The classes' names and synonyms as terms, and how much of each name a text holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np

from conceptbag.arrays.matrices import Floats, Integers, Matrix, scale_rows, unit_rows, with_values
from conceptbag.arrays.shortlists import renumbered
from conceptbag.artifacts import Artifact
from conceptbag.auto.parts import Parts, some_parts, text_parts
from conceptbag.auto.ranking.spaces import short_ngrams
from conceptbag.auto.views import View, term_frequencies
from conceptbag.learn.tree.packed import ROUGH, Packed
from conceptbag.learn.tree.products import inverted, largest_products, products_at
from conceptbag.represent.weighting import scale_columns, smooth_idf
from conceptbag.settings.terms import Terms
from conceptbag.text.chunks import ChunkReader
from conceptbag.text.hashing import has_several_words
from conceptbag.text.term_index import hashes_in

_MOST_NAMES = 30  # of one class
_WORD_IN_PHRASE = 1e-3  # so that a name of one word is a phrase too
_IDF_SAMPLE = 30_000  # documents
# Under 1, so that of two names which a text holds whole, the one that says more is proposed.
_LENGTH_POWER = 0.9


@dataclass(frozen=True)
class Names(Artifact):
    """All names in one kind of term. A class's names stand together, with its own first."""

    view: View
    starts: Integers  # each class's first name, and then the number of names
    shares: Packed  # names by terms: each term's share of the name's weight
    by_term: Packed  # terms by names, to search in
    own_vectors: Packed  # classes by terms: each class's own name, of unit length
    own_totals: Floats  # the weight of each class's own name

    def __post_init__(self) -> None:
        terms, classes = len(self.view.hashes), len(self.starts) - 1
        if not (
            self.shares.shape == self.by_term.shape[::-1] == (self.starts[-1], terms)
            and self.own_vectors.shape == (*self.own_totals.shape, terms) == (classes, terms)
            and self.starts[0] == 0
            and (np.diff(self.starts) > 0).all()
        ):
            raise ValueError("the names do not fit the classes")

    @classmethod
    def of(cls, view: View, weights: Matrix, starts: Integers, least_bits: int = ROUGH) -> Self:
        """`weights` is names by terms."""
        totals, own = np.maximum(weights.sum(axis=1), 1e-9).astype(np.float32), starts[:-1]
        return cls(
            view,
            starts,
            Packed.of(scale_rows(weights, 1 / totals), least_bits),
            inverted(scale_rows(weights, totals**-_LENGTH_POWER), least_bits),
            Packed.of(unit_rows(weights[own]), least_bits),
            totals[own],
        )

    @classmethod
    def fit(cls, names: Parts, starts: Integers, texts: Parts, part: str, terms: Terms) -> Self:
        """A term weighs by its idf in the texts. With pairs of words, only the pairs count."""
        view = View(part, terms.word_ngrams, terms.char_ngrams, hashes_in(names[part], terms))
        if terms.word_ngrams > 1:
            scales = np.where(has_several_words(view.hashes), 1, _WORD_IN_PHRASE)
        else:
            every = np.arange(0, len(texts[part]), 1 + len(texts[part]) // _IDF_SAMPLE)
            scales = smooth_idf(view.counts(some_parts({part: texts[part]}, every)))
        weights = scale_columns(
            view.counts(names).sorted_indices().sign(), scales.astype(np.float32)
        )
        return cls.of(view, weights, starts)

    def frequencies(self, parts: Parts, prefix: str = "") -> Matrix:
        """Texts by the names' terms. `prefix` picks a part of the texts, such as "title "."""
        return term_frequencies([self.view], {self.view.part: parts[prefix + self.view.part]})

    @cached_property
    def _owners(self) -> Integers:
        """Each name's class."""
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts))

    def best_held(self, rows: Matrix, count: int, budget: int | None = None) -> Matrix:
        """Rows by classes: the `count` names of which each row holds the most."""
        best = largest_products(rows, self.by_term, count, budget)
        by_class = renumbered(best, self._owners, len(self.own_totals))
        by_class.sum_duplicates()
        return by_class

    def held(self, rows: Matrix, pairs: Matrix, through: Packed | None = None) -> Floats:
        """For each pair of a row and a class, the largest share of a name that the row holds.

        With `through`, the rows are `rows @ through`.
        """
        return products_at(rows, self.shares, pairs, through, self.starts)

    def held_whole(self, rows: Matrix, count: int) -> Matrix:
        """A 0/1 matrix of the classes, among the `count` best, of which a row holds a name."""
        best = self.best_held(rows, count)
        return with_values(best, (self.held(rows, best) > 0.99).astype(np.float32))


def fit_names(
    names: Sequence[Sequence[str]], texts: Parts, read_tokens: ChunkReader
) -> dict[str, Names]:
    """The names as stems, phrases and characters. A class has its name and then its synonyms."""
    kept = [_distinct(own)[:_MOST_NAMES] for own in names]
    parts = text_parts(list(chain.from_iterable(kept)), read_tokens)
    starts = np.cumsum([0, *map(len, kept)])
    kinds = {
        "stems": ("stems", Terms()),
        "phrases": ("stems", Terms(word_ngrams=2)),
        "characters": ("words", short_ngrams(texts)),
    }
    return {kind: Names.fit(parts, starts, texts, *terms) for kind, terms in kinds.items()}


def _distinct(names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(" ".join(name.casefold().split()) for name in names))
