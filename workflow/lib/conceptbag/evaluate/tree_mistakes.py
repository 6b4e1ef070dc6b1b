"""How far in the MeSH tree the mistakes land (Täckström 2005, §5.4)."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from conceptbag.corpora.mesh import MeshTree, tree_distance
from conceptbag.evaluate.study_results import Candidate, Results
from conceptbag.matrices import Booleans, Floats, Integers


@dataclass(frozen=True)
class TreeMistakes:
    """Wrongly given headings, by the edges to the nearest heading that the document does have."""

    counts: Integers
    by_chance: Floats  # had each mistake been any of the document's wrong classes
    unplaced: int  # mistakes with no path to a true heading

    @property
    def mean(self) -> float:
        return _mean_distance(self.counts)

    @property
    def mean_by_chance(self) -> float:
        return _mean_distance(self.by_chance)


def _mean_distance(counts: Floats | Integers) -> float:
    return float(np.average(np.arange(len(counts)), weights=counts))


def tree_mistakes(
    tree: MeshTree, classes: Sequence[str], labels: Sequence[Sequence[str]], wrong: Booleans
) -> TreeMistakes:
    """`wrong` marks the classes that each document was given and does not have."""

    @cache
    def distances_from(label: str) -> Floats:
        return np.array([tree_distance(tree, label, name) for name in classes], float)

    rows_of = defaultdict(list)
    for row in np.flatnonzero(wrong.any(axis=1)).tolist():
        rows_of[tuple(labels[row])].append(row)
    size = 2 * max((number.count(".") + 1 for number in tree.headings), default=0) + 1
    counts, by_chance = np.zeros(size), np.zeros(size)
    for true_labels, rows in rows_of.items():
        nowhere = np.full(len(classes), np.nan)
        nearest = np.fmin.reduce([nowhere, *map(distances_from, true_labels)])
        placed = nearest > 0
        distances, given = nearest[placed].astype(int), wrong[rows].sum(axis=0)[placed]
        counts += np.bincount(distances, given, size)
        by_chance += np.bincount(distances, minlength=size) * given.sum() / max(1, len(distances))
    by_chance = np.trim_zeros(by_chance, "b")
    unplaced = int(wrong.sum() - counts.sum())
    return TreeMistakes(counts[: len(by_chance)].astype(int), by_chance, unplaced)


def best_candidates_mistakes(results: Results, tree: MeshTree) -> TreeMistakes:
    accepted = results.outputs(Candidate.of(results.summary.iloc[0])).decisions
    labels = [results.folds.labels[place] for place in results.tested]
    return tree_mistakes(tree, results.classes, labels, accepted & ~results.truth)
