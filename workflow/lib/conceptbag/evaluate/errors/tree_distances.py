"""The edges in the MeSH tree from a document's headings to every class, for many documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, groupby

import numpy as np

from conceptbag.arrays.matrices import Integers, batches
from conceptbag.corpora.vocabularies.mesh import MeshTree

NO_PATH = 127  # and with one step more, it still fits a byte


@dataclass(frozen=True)
class TreeDistances:
    """Finds the fewest edges to all classes at once, by one sweep down the tree above them."""

    tree: MeshTree
    node_of: dict[str, int]  # by tree number; the last node is in no category
    levels: list[tuple[Integers, Integers]]  # nodes and their parents, from the top down
    places: Integers  # the classes' nodes, class after class
    starts: Integers  # where each class's begin

    @classmethod
    def to(cls, classes: Sequence[str], tree: MeshTree) -> "TreeDistances":
        numbers = [tree.places(name) for name in classes]
        whole = [_path(number) for own in numbers for number in own]
        paths = {path[: end + 1] for path in whole for end in range(len(path))}
        ordered = sorted(paths, key=lambda path: (len(path), path))
        node_of = {path[-1]: node for node, path in enumerate(ordered)}
        levels = []
        for _, level in groupby((path for path in ordered if len(path) > 1), len):
            pairs = np.array([(node_of[path[-1]], node_of[path[-2]]) for path in level])
            levels.append((pairs[:, 0], pairs[:, 1]))
        nodes = [[node_of[number] for number in own] or [len(node_of)] for own in numbers]
        places = np.array([node for own in nodes for node in own], int)
        return cls(tree, node_of, levels, places, np.cumsum([0, *map(len, nodes)])[:-1])

    def nearest(self, labels: Sequence[Sequence[str]]) -> Iterator[Integers]:
        """For each document, each class's distance from the nearest of its labels, or NO_PATH."""
        above = cache(self._above)
        for batch in batches(len(labels), len(self.node_of) + 1):
            steps = np.full((len(self.node_of) + 1, len(labels[batch])), NO_PATH, np.uint8)
            for own, names in zip(steps.T, labels[batch], strict=True):
                for nodes, climbed in map(above, names):
                    np.minimum.at(own, nodes, climbed)
            for nodes, parents in self.levels:
                steps[nodes] = np.minimum(steps[nodes], steps[parents] + 1)
            yield from np.minimum.reduceat(steps[self.places], self.starts).T

    def _above(self, label: str) -> tuple[Integers, Integers]:
        """The nodes on the ways up from a heading, and the steps to each."""
        ways = (enumerate(reversed(_path(number))) for number in self.tree.places(label))
        found = [(self.node_of[n], steps) for way in ways for steps, n in way if n in self.node_of]
        pairs = np.array(found, int).reshape(-1, 2)
        return pairs[:, 0], pairs[:, 1].astype(np.uint8)


def _path(number: str) -> tuple[str, ...]:
    """From the category down: C, C14, C14.280."""
    return (number[0], *accumulate(number.split("."), "{}.{}".format))
