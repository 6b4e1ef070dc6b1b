"""Each text's shortlist of classes, and what every member says of each class on it."""

from collections.abc import Collection
from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy.sparse import vstack

from conceptbag.arrays.matrices import Floats, Matrix, sparse_rows, with_values
from conceptbag.arrays.shortlists import ranks, renumbered, row_maxima, row_numbers, union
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
        return np.expm1(self.columns["trees"][0], dtype=np.float32).round()

    @property
    def all_columns(self) -> Columns:
        """In the order in which a network reads them."""
        return [column for own in self.columns.values() for column in own]

    def halved(self) -> "Evidence":
        """In half the memory, which is exact enough to learn from."""
        columns = {name: list(np.array(own, np.float16)) for name, own in self.columns.items()}
        return Evidence(self.pairs, columns)


def gather_evidence(case: Case, members: Collection[str], wanted: int | None = None) -> Evidence:
    """Join the members' proposals, and ask all about them. `wanted` is put on every shortlist."""
    opinions = {name: member(case) for name, member in MEMBERS.items() if name in members}
    proposals = [each for opinion in opinions.values() for each in opinion.proposals]
    offsets = np.arange(len(case.texts) + 1) * (wanted is not None)
    parts = np.ones(offsets[-1]), np.full(offsets[-1], wanted or 0), offsets
    proposals.append(sparse_rows(*parts, len(case.examples.sizes)))
    pairs, from_trees = _with_trees(case, union(proposals))
    columns = {"trees": from_trees, "sizes": _sizes(case, pairs)}
    columns |= {name: opinion.describe(pairs) for name, opinion in opinions.items()}
    return Evidence(pairs, columns)


def _with_trees(case: Case, proposed: Matrix) -> tuple[Matrix, Columns]:
    """The shortlists with the label trees' own best classes added, and the trees' evidence."""
    trees, lists, found = case.examples.trees, [], []
    for part in blocks(len(case.texts), trees[0].leading.width):
        spaces = list(zip(trees, (_some(rows, part) for rows in case.texts.rows), strict=True))
        leading = [tree.leading_scores(rows) for tree, rows in spaces]
        of_classes = (own[:, t.branches :] for t, (own, _) in zip(trees, leading, strict=True))
        best = largest(reduce(np.add, of_classes), _FROM_TREES, WORST_PATH)
        own = renumbered(best, trees[0].leading_classes, proposed.shape[1])
        lists.append(union([own, _some(proposed, part)]))
        asked = zip(spaces, leading, strict=True)
        found.append([tree.scores_at(rows, lists[-1], *known) for (tree, rows), known in asked])
    pairs = vstack(lists, format="csr") if len(lists) > 1 else lists[0]
    values = np.concatenate(found, axis=2)  # for each tree, the pairs' paths and margins
    columns = [np.log1p(ranks(with_values(pairs, values[:, 0].sum(axis=0))))]
    for paths, margins in values:
        behind = paths - row_maxima(pairs, paths)
        columns += [np.exp(paths), *np.maximum([paths, behind], _HOPELESS_PATH)]
        columns.append(np.maximum(margins, _HOPELESS_MARGIN))
    return pairs, columns


def _some(rows: Matrix, part: slice) -> Matrix:
    return rows if part.stop - part.start == rows.shape[0] else rows[part]


def _sizes(case: Case, pairs: Matrix) -> Columns:
    """Evidence from the class's number of examples, and the text's number of terms."""
    sizes, terms = case.examples.sizes[pairs.indices], np.diff(case.texts.rows[0].indptr)
    share = sizes / max(1, case.examples.labels.shape[0])
    return [np.log(share + 1e-6), sizes == 0, 1 / (1 + sizes), np.log1p(terms)[row_numbers(pairs)]]
