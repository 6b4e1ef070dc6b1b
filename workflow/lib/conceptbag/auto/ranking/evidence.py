"""Each text's shortlist of classes, and what every member says of each class on it."""

from collections.abc import Collection
from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from conceptbag.arrays.matrices import Floats, Matrix
from conceptbag.arrays.shortlists import (
    ranks,
    row_maxima,
    row_numbers,
    union,
    values_at,
    with_values,
)
from conceptbag.auto.ranking.members import MEMBERS, Case, Columns
from conceptbag.learn.tree.label_tree import WORST_PATH
from conceptbag.learn.tree.products import blocks, largest

_FROM_TREES = 60
_HOPELESS_PATH, _HOPELESS_MARGIN = -12, -1.5  # below these, differences say nothing


class Evidence(NamedTuple):
    pairs: Matrix  # the shortlists
    columns: dict[str, Columns]  # by member

    @property
    def tree_ranks(self) -> Floats:
        """Each pair's place in its shortlist by the label trees, from 0."""
        return np.expm1(self.columns["trees"][0])


def gather_evidence(case: Case, members: Collection[str], wanted: int | None = None) -> Evidence:
    """Join the members' proposals, and ask all about them. `wanted` is put on every shortlist."""
    opinions = {name: member(case) for name, member in MEMBERS.items() if name in members}
    proposals = [each for opinion in opinions.values() for each in opinion.proposals]
    rows = np.arange(0 if wanted is None else len(case.texts))
    shape = (len(case.texts), len(case.examples.sizes))
    proposals.append(csr_array((rows >= 0, (rows, np.full(len(rows), wanted or 0))), shape))
    pairs, from_trees = _with_trees(case, union(proposals))
    columns = {"trees": from_trees, "sizes": _sizes(case, pairs)}
    columns |= {name: opinion.describe(pairs) for name, opinion in opinions.items()}
    return Evidence(pairs, {name: list(np.array(own, np.float32)) for name, own in columns.items()})


def _with_trees(case: Case, proposed: Matrix) -> tuple[Matrix, Columns]:
    """The shortlists with the label trees' own best classes added, and the trees' evidence.

    The trees come last, so that one pass over all classes does both.
    """
    trees = case.examples.trees
    lists, found = [], []
    for part in blocks(*proposed.shape):
        scores = [t.scores(rows[part]) for t, rows in zip(trees, case.texts.rows, strict=True)]
        own = largest(reduce(np.add, (paths for paths, _ in scores)), _FROM_TREES, WORST_PATH)
        lists.append(union([proposed[part], own]))
        found.append([values_at(matrix, lists[-1]) for both in scores for matrix in both])
    pairs, values = vstack(lists, format="csr"), np.hstack(found)
    columns = [np.log1p(ranks(with_values(pairs, values[::2].sum(axis=0))))]
    for paths, margins in zip(values[::2], values[1::2], strict=True):
        behind = paths - row_maxima(pairs, paths)
        columns += [np.exp(paths), *np.maximum([paths, behind], _HOPELESS_PATH)]
        columns.append(np.maximum(margins, _HOPELESS_MARGIN))
    return pairs, columns


def _sizes(case: Case, pairs: Matrix) -> Columns:
    """Evidence from the class's number of examples, and the text's number of terms."""
    sizes, terms = case.examples.sizes[pairs.indices], np.diff(case.texts.rows[0].indptr)
    share = sizes / max(1, case.examples.labels.shape[0])
    return [np.log(share + 1e-6), sizes == 0, 1 / (1 + sizes), np.log1p(terms)[row_numbers(pairs)]]
