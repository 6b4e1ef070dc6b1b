"""A label tree in the ranking model's form, whose cost for a text does not follow the classes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Floats, Integers, Matrix, stack_sparse_rows
from conceptbag.arrays.shortlists import renumbered, row_numbers
from conceptbag.artifacts import Artifact
from conceptbag.learn.tree.label_tree import NO_EXAMPLE, FittedNodes, follow_paths
from conceptbag.learn.tree.packed import Packed
from conceptbag.learn.tree.products import dense_product, heaviest_in_rows, products_at

_NODES_A_TERM = 512  # a common term has a light weight in nearly every branch


@dataclass(frozen=True)
class RankingTree(Artifact):
    """Its nodes are the branches, with the root first, then the leading classes, then the others.

    Every text meets the branches and the leading classes, so their weights are stored by term.
    Another class is scored only where a member proposes it, so its weights stand together.
    """

    branches: int
    nodes: Integers  # of each class
    parents: Integers  # of each node
    biases: Floats
    leading: Packed  # terms by the branches and the leading classes
    others: Packed  # nodes by terms; the rows of those in `leading` are empty

    def __post_init__(self) -> None:
        count, (terms, leading) = len(self.parents), self.leading.shape
        if not (
            self.others.shape == (count, terms)
            and len(self.biases) == self.branches + len(self.nodes) == count
            and self.parents.max() < self.branches <= leading <= count
            and self.nodes.max() < count
        ):
            raise ValueError("the nodes of a label tree do not fit each other")

    @classmethod
    def of(cls, fitted: FittedNodes, leading: Integers, terms: int) -> Self:
        """`leading` has the classes that every text meets, which must all have examples."""
        first = np.concatenate([np.arange(fitted.branches), fitted.branches + leading])
        place_of = np.full(len(fitted.parents), -1, np.int32)
        place_of[first] = np.arange(len(first))
        biases = np.full(len(fitted.parents), NO_EXAMPLE, np.float32)
        order, found, places = [first], [csr_array((1, terms))], [place_of[:1]]  # with the root

        def other_weights() -> Iterator[Matrix]:
            yield csr_array((len(first), terms))
            for nodes, weights, own_biases in fitted.siblings:
                biases[nodes], leads = own_biases, place_of[nodes] >= 0
                found.append(weights[leads])
                places.append(place_of[nodes[leads]])
                order.append(nodes[~leads])
                yield weights[~leads]
            order.append(np.setdiff1d(np.arange(len(biases)), np.concatenate(order)))
            yield csr_array((len(order[-1]), terms))  # of the classes that have no example

        others, nodes = Packed.of_blocks(other_weights()), np.concatenate(order)
        by_term = stack_sparse_rows(found.pop() for _ in places).T.tocsr()
        columns, kept = np.concatenate(places[::-1]), heaviest_in_rows(by_term, _NODES_A_TERM)
        return cls(
            fitted.branches,
            np.argsort(nodes)[fitted.branches :].astype(np.int32),
            fitted.parents[nodes],
            biases[nodes],
            Packed.of_blocks(renumbered(block, columns, len(first)) for block in kept),
            others,
        )

    @cached_property
    def leading_classes(self) -> Integers:
        """In the order of their nodes."""
        classes = np.flatnonzero(self.nodes < self.leading.width)
        return classes[np.argsort(self.nodes[classes])].astype(np.int32)

    def leading_scores(self, rows: Matrix) -> tuple[Floats, Floats]:
        """The paths and margins of `LabelTree.scores`, for the branches and the leading classes."""
        margins = dense_product(rows, self.leading)
        return follow_paths(margins, self.biases, self.parents), margins

    def scores_at(
        self, rows: Matrix, pairs: Matrix, paths: Floats, margins: Floats
    ) -> tuple[Floats, Floats]:
        """The path and the margin of each entry of a shortlist, given the `leading_scores`."""
        by_node, texts = renumbered(pairs, self.nodes, len(self.parents)), row_numbers(pairs)
        nodes = by_node.indices
        own = products_at(rows, self.others, by_node) + self.biases[nodes]
        leads = np.flatnonzero(nodes < self.leading.width)
        own[leads] = margins[texts[leads], nodes[leads]]
        return paths[texts, self.parents[nodes]] - np.maximum(1 - own, 0) ** 2, own
