"""Labelled texts, the automatic model fitted on them, and its figures on others."""

from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from benchmarks.shared import harness
from conceptbag.arrays.labels import classes_of, label_matrix, sparse_labels
from conceptbag.arrays.matrices import Booleans, Matrix
from conceptbag.auto.pool.selection import Unlabelled
from conceptbag.corpora.corpus import Corpus
from conceptbag.evaluate.stats.ranking_measures import ranking_measures
from conceptbag.learn.measures import Confusion
from conceptbag.models.fitting.auto import fit_auto
from conceptbag.models.model import Model


class Labelled(NamedTuple):
    texts: list[str]
    labels: list[list[str]]

    @classmethod
    def of(cls, corpus: Corpus) -> "Labelled":
        return cls(corpus.full_texts(), [labels or [] for labels in corpus.labels])

    def where(self, kept: Any) -> "Labelled":
        return Labelled(list(compress(self.texts, kept)), list(compress(self.labels, kept)))

    def divided(self, share: float = 0.2) -> tuple["Labelled", "Labelled"]:
        """A part to fit on and a part to judge by, so that no choice meets a test document."""
        is_judged = np.random.default_rng(0).random(len(self.texts)) < share
        return self.where(~is_judged), self.where(is_judged)

    def draw(self, each: int, seed: int) -> tuple["Labelled", "Labelled"]:
        """So many documents of each class, and the others."""
        rng, is_drawn = np.random.default_rng(seed), np.zeros(len(self.texts), bool)
        for column in self.matrix().T:
            is_drawn[rng.permutation(np.flatnonzero(column))[:each]] = True
        return self.where(is_drawn), self.where(~is_drawn)

    def matrix(self, classes: list[str] | None = None) -> Booleans:
        """Documents by classes, which by default are those that the documents have."""
        return label_matrix(self.labels, classes or classes_of(self.labels))

    def fit(self, pool: list[str] | None = None, **options: Any) -> Model:
        """The automatic model, with any unlabelled texts. `options` are those of `fit_auto`."""
        classes, unlabelled = classes_of(self.labels), Unlabelled(pool or [])
        options = {"language": "english", "threads": harness.CORES, **options}
        labels = sparse_labels(self.labels, classes)
        return fit_auto(self.texts, labels, classes, unlabelled=unlabelled, **options)

    def micro_f1(self, model: Model, embeddings: Any = None) -> float:
        """The model's figure on these texts, in per cent. With one label, it is the accuracy."""
        scores = model.score_all(self.texts, embeddings, harness.CORES)
        return figures(self.truth(model.classes), scores, model.rule(scores))["micro_f1"]

    def truth(self, classes: list[str]) -> Matrix:
        """Sparse, documents by a model's classes and then by the labels that it lacks."""
        lacking = sorted(set(classes_of(self.labels)) - set(classes))
        return sparse_labels(self.labels, [*classes, *lacking])


def widened(matrix: Matrix, truth: Matrix) -> Matrix:
    matrix = csr_array(matrix)
    return csr_array((matrix.data, matrix.indices, matrix.indptr), shape=truth.shape)


def figures(truth: Matrix, scores: Matrix, decisions: Matrix | None = None) -> dict[str, float]:
    """In per cent, over all classes. Macro-F1 is over those that the judged documents have."""
    found = ranking_measures(truth, widened(scores, truth))
    if decisions is not None:
        counts = Confusion.of(truth, widened(decisions, truth))
        is_present = counts.tp + counts.fn > 0
        found |= {"micro_f1": counts.pooled().f(), "macro_f1": counts.f()[is_present].mean()}
    return {name: round(100 * float(value), 2) for name, value in found.items()}
