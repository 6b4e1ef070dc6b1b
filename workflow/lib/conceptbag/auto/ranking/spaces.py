"""The two spaces of terms in which the ranking model compares texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from conceptbag.arrays.matrices import (
    Floats,
    Integers,
    Matrix,
    batches,
    inverse_lengths,
    with_values,
)
from conceptbag.arrays.shortlists import row_numbers
from conceptbag.artifacts import Artifact
from conceptbag.auto.parts import Parts, typed_parts
from conceptbag.auto.views import View, are_short, known_terms, term_frequencies, training_rows
from conceptbag.represent.weighting import smooth_idf
from conceptbag.settings.terms import Terms
from conceptbag.text.language.writing import Writing
from conceptbag.text.tokenizer import Tokenizer

_MOST_TERMS = 300_000  # of a view
_CELLS_A_ROW = 4000  # of memory, while it is weighted


def short_ngrams(parts: Parts) -> Terms:
    """Character 4-grams, or shorter ones where a letter tells more."""
    return Terms(char_ngrams=Writing.of(parts["words"]).lengths.single)


@dataclass(frozen=True)
class Space(Artifact):
    """Several views side by side. Each is weighted by tf-idf, and scaled to its own length."""

    views: list[View]
    scales: list[Floats]
    lengths: list[float]

    def __post_init__(self) -> None:
        if [len(view.hashes) for view in self.views] != list(map(len, self.scales)):
            raise ValueError("the idf does not fit the terms")

    @classmethod
    def fit(cls, parts: Parts, wanted: list[tuple[str, Terms, float]]) -> tuple[Self, Matrix]:
        """The space, and the texts' rows in it. `wanted` has each view's part, terms and length."""
        views = [View.fit(parts, part, terms, _MOST_TERMS) for part, terms, _ in wanted]
        rows, ends = training_rows(views, parts), np.cumsum([len(view.hashes) for view in views])
        idf = np.split(smooth_idf(rows), ends[:-1])
        scales = [own * v.emphasis().astype(np.float32) for v, own in zip(views, idf, strict=True)]
        space = cls(views, scales, [each[2] for each in wanted])
        for part in batches(rows.shape[0], _CELLS_A_ROW):  # in place, since the rows are large
            own = slice(rows.indptr[part.start], rows.indptr[part.stop])
            rows.data[own] = space._weighted(rows[part]).data
        return space, rows

    @property
    def dimensions(self) -> int:
        return sum(map(len, self.scales))

    @property
    def is_typed(self) -> bool:
        return any(view.is_typed for view in self.views)

    def rows(self, parts: Parts) -> Matrix:
        return self._weighted(term_frequencies(self.views, parts))

    def known_terms(self, rows: Matrix) -> Integers:
        return known_terms(self.views, rows)

    @cached_property
    def _by_column(self) -> tuple[Floats, Integers]:
        """Each term's scale, and its view."""
        views = np.arange(len(self.views), dtype=np.int8)
        return np.concatenate(self.scales), np.repeat(views, list(map(len, self.scales)))

    def _weighted(self, frequencies: Matrix) -> Matrix:
        (scales, views), shape = self._by_column, (frequencies.shape[0], len(self.views))
        values = frequencies.data * scales[frequencies.indices]
        cells = row_numbers(frequencies).astype(int) * len(self.views) + views[frequencies.indices]
        squares = np.bincount(cells, values * values, shape[0] * shape[1]).reshape(shape)
        of_rows = inverse_lengths(np.sign(squares) @ np.square(self.lengths))
        factors = inverse_lengths(squares) * np.outer(of_rows, self.lengths).astype(np.float32)
        return with_values(frequencies, values * factors.ravel()[cells])


def fit_spaces(
    texts: Sequence[str], parts: Parts, tokenizer: Tokenizer
) -> list[tuple[Space, Matrix]]:
    """A space of stems and one of words as written, each with the texts' rows. Both stress titles.

    That serves for English. Words that take many forms, or that no blanks part, need the character
    n-grams of the whole text too.
    """
    writing, single = Writing.of(parts["words"]), short_ngrams(parts)
    stems = [("stems", Terms(word_ngrams=2), 1.0), ("title stems", Terms(), 0.5)]
    surface = [("words", Terms(), 1.0), ("title words", single, 0.7)]
    surface.append(("title words", Terms(word_ngrams=2), 0.5))
    if tokenizer.stem_language != "english" or writing.needs_characters:
        beside_stems = 1.0 if writing.is_spaced else 3.0
        if are_short(texts):
            narrow = Terms(char_ngrams=writing.lengths.narrow)
            parts = parts | typed_parts(texts, tokenizer)
            stems.append(("words", narrow, beside_stems))
            surface = [("chunks", narrow, 1.0), ("marks", Terms(word_ngrams=2), 0.5)]
        else:
            surface.append(("words", single, 1.5))
            if writing.needs_characters:
                stems.append(("words", single, beside_stems))
    return [Space.fit(parts, stems), Space.fit(parts, surface)]
