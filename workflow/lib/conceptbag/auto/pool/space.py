"""Terms, idf and concept vectors, built on unlabelled texts alone.

No labelled text has a part in them, so a held-out one is as new to them as a future text will be.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from conceptbag.arrays.matrices import Floats, Matrix, inverse_lengths, squared_lengths, unit_rows
from conceptbag.auto.views import Parts, View, training_rows
from conceptbag.represent.weighting import scale_columns, smooth_idf
from conceptbag.settings.terms import Terms
from conceptbag.text.language.writing import Writing

_MOST_WEIGHTS_A_VIEW = 6_000_000  # terms times classes
_MOST_TERMS = 50_000
_CONCEPTS_A_CLASS, _LEAST_CONCEPTS, _MOST_CONCEPTS = 3, 24, 450


@dataclass(frozen=True)
class PoolSpace:
    views: dict[str, View]
    scale: Floats  # of each column
    rows: Matrix  # the unlabelled texts, scaled and of unit length
    concepts: Floats  # terms by concepts

    @classmethod
    def fit(cls, parts: Parts, classes: int, seed: int) -> Self | None:
        """None if the texts share too few terms."""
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
            views[name] = View.fit(parts, part, terms, most_terms, least_documents=2)
            rows = training_rows([views[name]], parts)
            idf = smooth_idf(rows) ** (1 - 0.35 * shortness)
            usual = np.sqrt(squared_lengths(scale_columns(rows, idf)).mean())
            scales.append(idf * length / max(usual, 1e-6))
        scale = np.concatenate(scales).astype(np.float32)
        if len(scale) < 2:
            return None
        rows = unit_rows(scale_columns(training_rows(list(views.values()), parts), scale))
        return cls(views, scale, rows, concept_vectors(rows, concept_count(classes), seed))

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
