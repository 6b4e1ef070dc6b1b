from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.sparse import csr_array, random_array

from conceptbag.arrays.matrices import unit_rows
from conceptbag.auto.ranking.trees import RankingTree
from conceptbag.learn.tree.label_tree import fit_label_tree, fit_nodes


def test_every_class_scores_as_in_the_whole_tree_whether_it_leads_or_not():
    rows = unit_rows(csr_array(random_array((600, 200), density=0.05, rng=0, dtype=np.float32)))
    labels = csr_array((np.arange(600) % 300 + 1)[:, None] == np.arange(302))  # two have no text
    with ThreadPoolExecutor(2) as pool:
        whole = fit_label_tree(rows, labels, pool, 0)
        tree = RankingTree.of(fit_nodes(rows, labels, pool, 0), np.arange(5, 300, 7), 200)
    assert tree.branches > 2 and tree.leading_classes.tolist() == list(range(5, 300, 7))
    new = rows[:20]
    found = tree.scores_at(new, csr_array(np.ones((20, 302))), *tree.leading_scores(new))
    for own, expected in zip(found, whole.scores(new), strict=True):
        assert own == pytest.approx(expected.ravel(), abs=0.01)
