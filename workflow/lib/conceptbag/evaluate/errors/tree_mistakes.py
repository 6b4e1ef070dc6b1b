"""How far in the MeSH tree the mistakes land (Täckström 2005, §5.4)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Floats, Integers, Matrix
from conceptbag.corpora.vocabularies.mesh import MeshTree
from conceptbag.evaluate.errors.tree_distances import NO_PATH, TreeDistances
from conceptbag.evaluate.study.results import Candidate, Results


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
    tree: MeshTree, classes: Sequence[str], labels: Sequence[Sequence[str]], wrong: Matrix
) -> TreeMistakes:
    """`wrong` marks the classes that each document was given and does not have."""
    wrong = csr_array(wrong)
    rows = np.flatnonzero(wrong.sum(axis=1)).tolist()
    counts, by_chance = np.zeros(NO_PATH), np.zeros(NO_PATH)
    distances = TreeDistances.to(classes, tree).nearest([labels[row] for row in rows])
    for row, nearest in zip(rows, distances, strict=True):
        given = _histogram(nearest[wrong.indices[wrong.indptr[row] : wrong.indptr[row + 1]]])
        if given.any():
            possible = _histogram(nearest)
            counts += given
            by_chance += possible * given.sum() / possible.sum()
    by_chance = np.trim_zeros(by_chance, "b")
    unplaced = int(wrong.sum() - counts.sum())
    return TreeMistakes(counts[: len(by_chance)].astype(int), by_chance, unplaced)


def _histogram(distances: Integers) -> Integers:
    """Of the classes that are wrong and have a path."""
    counts = np.bincount(distances, minlength=NO_PATH)[:NO_PATH]
    counts[0] = 0
    return counts


def best_candidates_mistakes(results: Results, tree: MeshTree) -> TreeMistakes:
    results = results.first_repeat
    (accepted,) = results.decisions([Candidate.of(results.summary.iloc[0])])
    labels = [results.folds.labels[place] for place in results.tested]
    return tree_mistakes(tree, results.classes, labels, accepted > results.truth)
