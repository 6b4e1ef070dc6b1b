"""The classes on which a file and some models can be compared: linked ones become one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from conceptbag.arrays.matrices import Booleans, Integers, Matrix
from conceptbag.arrays.shortlists import row_numbers
from conceptbag.evaluate.classes.links import Evidence, Link, Side, find_links
from conceptbag.evaluate.held_out import HeldOut, Truth


class Change(NamedTuple):
    """Several labels that are taken as one class, or that may be one."""

    label: str  # of the common class
    by_side: list[list[str]]  # the labels that the file has for it, and then each model
    evidence: Evidence


@dataclass(frozen=True)
class CommonClasses:
    labels: list[str]  # of all sides
    has: Sequence[Booleans]  # for the file and then each model, which of them it has
    links: Sequence[Link]

    @cached_property
    def columns(self) -> Integers:
        """Each label's common class."""
        ends = np.array([link[:2] for link in self.links], int).reshape(-1, 2).T
        graph = csr_array((np.ones(len(self.links)), tuple(ends)), (len(self.labels),) * 2)
        return connected_components(graph, directed=False)[1]

    @cached_property
    def classes(self) -> list[str]:
        found = np.empty(self.columns.max() + 1, object)
        found[self.columns] = self.labels
        for column, change in self.changes.items():
            found[column] = change.label
        return found.tolist()

    @cached_property
    def changes(self) -> dict[int, Change]:
        """By the common class's column. It goes by the file's labels, so that sheets match."""
        strongest: dict[int, Evidence] = defaultdict(lambda: Evidence.UNSURE)
        for link in self.links:
            for end in link[:2]:
                strongest[end] = max(strongest[end], link.evidence)
        members = defaultdict(list)
        for end in sorted(strongest, key=self.labels.__getitem__):
            members[int(self.columns[end])].append(end)
        changes = {}
        for column, own in members.items():
            by_side = [[self.labels[each] for each in own if has[each]] for has in self.has]
            label = " or ".join(by_side[0] or [self.labels[each] for each in own])
            changes[column] = Change(label, by_side, min(strongest[each] for each in own))
        return changes

    def names(self, names: Mapping[str, str]) -> dict[str, str]:
        """A vocabulary's names, with those of the classes that have several labels in the file."""
        return dict(names) | {
            change.label: " or ".join(names.get(label, label) for label in change.by_side[0])
            for change in self.changes.values()
            if names.keys() & change.by_side[0]
        }

    def result(self, result: HeldOut) -> HeldOut:
        """A text has a common class if it has any of its labels, with the best of their scores."""
        if not self.links:
            return result
        examples = np.bincount(self.columns, result.truth.examples).astype(int)
        truth = Truth.of(self.classes, self._joined(result.truth.labels), examples)
        scores, decisions = map(self._joined, (result.scores, result.tuned_decisions))
        return replace(result, truth=truth, scores=scores, tuned_decisions=decisions)

    def _joined(self, matrix: Matrix) -> Matrix:
        width, order = len(self.classes), np.argsort(matrix.data)[::-1]
        cells = row_numbers(matrix).astype(np.int64) * width + self.columns[matrix.indices]
        cells, best = np.unique(cells[order], return_index=True)
        return csr_array((matrix.data[order[best]], divmod(cells, width)), (matrix.shape[0], width))


def link_classes(
    labels: list[str], file: Side, models: Sequence[Side]
) -> tuple[CommonClasses, CommonClasses, Integers]:
    """The classes by the sure links, those by all links, and the latter's that are in doubt."""
    links = find_links(file, models)
    sure = [link for link in links if link.evidence != Evidence.UNSURE]
    common = CommonClasses(labels, [side.has for side in (file, *models)], sure)
    doubts = [link for link in links if common.columns[link.lacked] != common.columns[link.instead]]
    widest = replace(common, links=[*sure, *doubts])
    return common, widest, np.unique(widest.columns[[link.lacked for link in doubts]])
