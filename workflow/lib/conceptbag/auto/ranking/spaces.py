"""The two spaces of terms in which the ranking model compares texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import hstack

from conceptbag.arrays.matrices import Floats, Integers, Matrix, unit_rows
from conceptbag.artifacts import Artifact
from conceptbag.auto.views import Parts, View, are_short, known_terms, training_rows, typed_parts
from conceptbag.represent.weighting import scale_columns, smooth_idf
from conceptbag.settings.terms import Terms
from conceptbag.text.language.writing import Writing
from conceptbag.text.tokenizer import Tokenizer

_MOST_TERMS = 300_000  # of a view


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
        blocks = [training_rows([view], parts) for view in views]
        scales = [
            (smooth_idf(block) * view.emphasis()).astype(np.float32)
            for view, block in zip(views, blocks, strict=True)
        ]
        space = cls(views, scales, [each[2] for each in wanted])
        return space, space._joined(blocks)

    @property
    def dimensions(self) -> int:
        return sum(map(len, self.scales))

    @property
    def is_typed(self) -> bool:
        return any(view.is_typed for view in self.views)

    def rows(self, parts: Parts) -> Matrix:
        return self._joined([training_rows([view], parts) for view in self.views])

    def known_terms(self, rows: Matrix) -> Integers:
        return known_terms(self.views, rows)

    def _joined(self, blocks: list[Matrix]) -> Matrix:
        for place, (scale, length) in enumerate(zip(self.scales, self.lengths, strict=True)):
            blocks[place] = unit_rows(scale_columns(blocks[place], scale)) * np.float32(length)
        return unit_rows(hstack(blocks, format="csr"))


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
