"""What the ranking model's members learn from labelled documents."""

from collections.abc import Collection
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from conceptbag.arrays.matrices import Floats, Integers, Matrix, scale_rows, with_values
from conceptbag.arrays.shortlists import keeping, row_numbers, values_at
from conceptbag.artifacts import Artifact
from conceptbag.auto.ranking.class_terms import CLASS_TERMS, ClassTerms
from conceptbag.auto.ranking.trees import RankingTree
from conceptbag.learn.tree.label_tree import class_centroids, fit_nodes
from conceptbag.learn.tree.packed import Packed
from conceptbag.learn.tree.products import inverted, largest_products

_COMPANIONS = 50  # of a class
_CENTROID_TERMS = 100
_SMALL = 400_000_000  # entries times classes, for which a flat tree takes about a second
_LEADING = 2048  # the classes with the most examples, which the trees score for every text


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
    trees: list[RankingTree]  # one in each space, all with the same leading classes
    documents: Packed  # terms by documents
    labels: Packed  # documents by classes
    name_stems: list[Packed]
    centroids: Packed  # classes by terms
    centroids_by_term: Packed
    follows: Packed  # for each class's commonest companions, the share of its documents with them
    sizes: Floats  # each class's number of documents
    kin: Floats  # see `kin_sizes`
    times_named: Floats  # for each class, the documents that hold its name
    times_named_rightly: Floats  # those of them that have the class
    spelt: Floats  # for each class, the sum over its documents
    mean_embeddings: Floats | None  # of each class
    class_terms: list[ClassTerms] = field(default_factory=list)  # in each space, if classes are few

    def __post_init__(self) -> None:
        by_class = [self.sizes, *self.kin, self.times_named, self.times_named_rightly, self.spelt]
        by_class += [tree.nodes for tree in self.trees]
        if {each.shape for each in by_class} != {self.labels.shape[1:]}:
            raise ValueError("the counts do not fit the classes")

    @classmethod
    def fit(
        cls,
        texts: TrainingMatrices,
        broader: Matrix,
        members: Collection[str],
        workers: Executor,
        seed: int,
    ) -> Self:
        labels = texts.labels.astype(np.float32)
        sizes, packed_labels = labels.sum(axis=0), Packed.of(labels)
        centroids, by_term = _centroids(texts.rows[0], labels)
        documents = inverted(texts.rows[0])
        commonest = np.argsort(-sizes, kind="stable")[:_LEADING]
        leading, trees = np.sort(commonest[sizes[commonest] > 0]), []
        for number, rows in enumerate(texts.rows):
            is_small = len(leading) < _LEADING and rows.nnz * len(leading) <= _SMALL
            options = texts.by_relevance[number], is_small
            nodes = fit_nodes(rows, texts.labels, workers, seed + number, *options)
            trees.append(RankingTree.of(nodes, leading, rows.shape[1]))
        together = largest_products(labels.T.tocsr(), packed_labels, _COMPANIONS + 1)
        together = keeping(together, together.indices != row_numbers(together))
        rightly = with_values(labels, values_at(texts.named, labels))
        embeddings = texts.embeddings
        return cls(
            trees,
            documents,
            packed_labels,
            list(map(Packed.of, texts.name_stems)),
            centroids,
            by_term,
            Packed.of(scale_rows(together, 1 / (sizes + 2))),
            sizes,
            kin_sizes(broader, sizes),
            texts.named.sum(axis=0),
            rightly.sum(axis=0),
            texts.spelt.sum(axis=0),
            None if embeddings is None else class_centroids(embeddings, labels),
            [ClassTerms.fit(rows, labels) for rows in texts.rows if CLASS_TERMS in members],
        )


def kin_sizes(broader: Matrix, sizes: Floats) -> Floats:
    """For each class: its children, and the documents of its children, parents and siblings."""
    children, below = np.bincount(broader.indices, minlength=len(sizes)), sizes @ broader
    return np.array([children, below, broader @ sizes, broader @ below], np.float32)


def _centroids(rows: Matrix, labels: Matrix) -> tuple[Packed, Packed]:
    """By class, and by term."""
    centroids = class_centroids(rows, labels, _CENTROID_TERMS)
    return Packed.of(centroids), inverted(centroids)
