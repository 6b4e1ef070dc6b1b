"""What the ranking model's members learn from labelled documents."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from conceptbag.arrays.matrices import Floats, Integers, Matrix, scale_rows
from conceptbag.arrays.shortlists import keeping, row_numbers, values_at, with_values
from conceptbag.artifacts import Artifact
from conceptbag.learn.tree.label_tree import LabelTree, class_centroids, fit_label_tree
from conceptbag.learn.tree.products import inverted, largest_products

_COMPANIONS = 50  # of a class


@dataclass(frozen=True)
class TrainingMatrices:
    """The training texts as matrices with a row each. They are made once, for all inner folds."""

    labels: Matrix
    rows: list[Matrix]  # in each space
    name_stems: list[Matrix]  # the names' stems in the text, and in the title
    named: Matrix  # the classes whose names the text holds whole
    spelt: Matrix  # for each of its labels, the share of the name's character n-grams
    embeddings: Floats | None
    by_relevance: list[bool]  # whether each space's tree scales the terms by rf

    def take(self, chosen: Integers) -> "TrainingMatrices":
        return TrainingMatrices(
            self.labels[chosen],
            [matrix[chosen] for matrix in self.rows],
            [matrix[chosen] for matrix in self.name_stems],
            self.named[chosen],
            self.spelt[chosen],
            None if self.embeddings is None else self.embeddings[chosen],
            self.by_relevance,
        )


@dataclass(frozen=True)
class Examples(Artifact):
    trees: list[LabelTree]  # one in each space
    documents: Matrix  # terms by documents
    labels: Matrix  # documents by classes
    name_stems: list[Matrix]
    centroids: Matrix  # classes by terms
    follows: Matrix  # for each class's commonest companions, the share of its documents with them
    times_named: Floats  # for each class, the documents that hold its name
    times_named_rightly: Floats  # those of them that have the class
    spelt: Floats  # for each class, the sum over its documents
    mean_embeddings: Floats | None  # of each class

    def __post_init__(self) -> None:
        by_class = (self.times_named, self.times_named_rightly, self.spelt)
        if {each.shape for each in by_class} != {self.labels.shape[1:]}:
            raise ValueError("the counts do not fit the classes")

    @classmethod
    def fit(cls, texts: TrainingMatrices, workers: Executor, seed: int) -> Self:
        labels = texts.labels.astype(np.float32)
        centroids = list(workers.map(lambda rows: class_centroids(rows, labels), texts.rows))
        spaces = zip(texts.rows, centroids, texts.by_relevance, strict=True)
        trees = [
            fit_label_tree(rows, texts.labels, own, workers, seed + number, by_relevance)
            for number, (rows, own, by_relevance) in enumerate(spaces)
        ]
        together = largest_products(labels.T.tocsr(), labels, _COMPANIONS + 1)
        together = keeping(together, together.indices != row_numbers(together))
        rightly = with_values(labels, values_at(texts.named, labels))
        embeddings = texts.embeddings
        return cls(
            trees,
            inverted(texts.rows[0]),
            labels,
            texts.name_stems,
            centroids[0],
            scale_rows(together, 1 / (labels.sum(axis=0) + 2)),
            texts.named.sum(axis=0),
            rightly.sum(axis=0),
            texts.spelt.sum(axis=0),
            None if embeddings is None else class_centroids(embeddings, labels),
        )

    @cached_property
    def sizes(self) -> Floats:
        """Each class's number of documents."""
        return self.labels.sum(axis=0)

    @cached_property
    def centroids_by_term(self) -> Matrix:
        return inverted(self.centroids)
