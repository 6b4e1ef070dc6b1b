"""Terms, idf and concept vectors, built on unlabelled texts and the classes' names alone.

No labelled text has a part in them, so a held-out one is as new to them as a future text will be.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from conceptbag.arrays.matrices import Floats, Matrix, inverse_lengths, squared_lengths, unit_rows
from conceptbag.auto.parts import Parts, some_parts
from conceptbag.auto.views import View, training_rows
from conceptbag.represent.weighting import scale_columns, smooth_idf
from conceptbag.settings.terms import Terms
from conceptbag.text.language.writing import Writing

_MOST_WEIGHTS_A_VIEW = 6_000_000  # terms times classes
_MOST_TERMS = 50_000
_CONCEPTS_A_CLASS, _LEAST_CONCEPTS, _MOST_CONCEPTS = 3, 24, 450


@dataclass(frozen=True)
class Topics:
    """Bags of concepts in which a broad concept weighs more, less what all texts have in common."""

    concepts: Floats  # terms by concepts
    turn: Floats  # concepts by concepts
    pool: Floats  # the unlabelled texts, of unit length

    @classmethod
    def fit(cls, rows: Matrix, concepts: Floats) -> Self:
        bags = rows @ concepts
        breadths = np.linalg.norm(bags, axis=0)
        common = unit_rows(unit_rows(bags * breadths).mean(axis=0, keepdims=True))
        turn = breadths[:, None] * (np.eye(len(breadths), dtype=np.float32) - common.T @ common)
        return cls(concepts, turn, unit_rows(bags @ turn))

    def of(self, rows: Matrix) -> Floats:
        return unit_rows(rows @ self.concepts @ self.turn)

    def term_weights(self, weights: Floats) -> Floats:
        """Weights for topics, as weights for terms."""
        return self.concepts @ (self.turn @ weights).astype(np.float32)


@dataclass(frozen=True)
class PoolSpace:
    views: dict[str, View]
    scale: Floats  # of each column
    rows: Matrix  # the unlabelled texts, scaled and of unit length
    topics: Topics
    name_scale: Floats  # of each column, in a class's name
    # So many of the first columns are stems, and stems or words. N-grams stand for both in a
    # script with no blanks.
    stem_columns: int
    word_columns: int

    @classmethod
    def fit(cls, with_names: Parts, texts: int, classes: int, seed: int) -> Self | None:
        """The parts are those of so many `texts`, and then of any names. None if terms are too few.

        A name's terms are kept even if no text has them, since a future text may.
        """
        names = np.arange(texts, len(with_names["words"]))
        parts = some_parts(with_names, np.arange(texts)) if len(names) else with_names
        if len(names):
            with_names = some_parts(with_names, np.concatenate([np.arange(texts), names, names]))
        writing = Writing.of(parts["words"])
        # Stems tell a long text's topic. In a short one, stop words and parts of words count too.
        shortness = len(parts["title words"].ids) / max(1, len(parts["words"].ids))
        shortness = 1 if writing.needs_characters else shortness
        wanted = {
            "pool stems": ("stems", Terms(), 1),
            "pool words": ("words", Terms(), 0.5 + 0.5 * shortness),
            "pool characters": (
                "words" if writing.needs_characters else "title words",
                Terms(char_ngrams=writing.lengths.usual),
                0.25 + 0.9 * shortness,
            ),
        }
        most_terms = min(_MOST_TERMS, _MOST_WEIGHTS_A_VIEW // classes)
        views, scales = {}, []
        for name, (part, terms, length) in wanted.items():
            views[name] = View.fit(with_names, part, terms, most_terms, least_documents=2)
            rows = training_rows([views[name]], parts)
            idf = smooth_idf(rows) ** (1 - 0.35 * shortness)
            usual = np.sqrt(squared_lengths(scale_columns(rows, idf)).mean())
            scales.append(idf * length / max(usual, 1e-6))
        scale = np.concatenate(scales).astype(np.float32)
        if len(scale) < 2:
            return None
        rows = unit_rows(scale_columns(training_rows(list(views.values()), parts), scale))
        topics = Topics.fit(rows, concept_vectors(rows, concept_count(classes), seed))
        # A name is all title, and its character n-grams would outweigh its words.
        of_characters = 1 if writing.needs_characters else 0.15 + 0.45 * shortness
        name_scale = scale * np.repeat(
            np.array([1, 1, of_characters], np.float32), list(map(len, scales))
        )
        ends = np.cumsum(list(map(len, scales))).tolist()
        stems, words = (ends[2], ends[2]) if writing.needs_characters else ends[:2]
        return cls(views, scale, rows, topics, name_scale, stems, words)

    def frequencies(self, parts: Parts) -> Matrix:
        return training_rows(list(self.views.values()), parts)

    def scaled(self, frequencies: Matrix) -> Matrix:
        return unit_rows(scale_columns(frequencies, self.scale))


def concept_count(classes: int) -> int:
    return min(max(_CONCEPTS_A_CLASS * classes, _LEAST_CONCEPTS), _MOST_CONCEPTS)


def concept_vectors(rows: Matrix, count: int, seed: int) -> Floats:
    """DOR reduced by LSI, with each term's vector halfway, on a log scale, to unit length."""
    from sklearn.utils.extmath import randomized_svd  # slow to import

    directions = randomized_svd(rows, min(count, *rows.shape), n_iter=4, random_state=seed)[2]
    vectors = np.ascontiguousarray(directions.T, np.float32)
    return vectors * np.sqrt(inverse_lengths(squared_lengths(vectors)))[:, None]
