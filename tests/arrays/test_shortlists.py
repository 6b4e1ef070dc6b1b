import itertools

import numpy as np
import pytest
from scipy.sparse import csr_array

from conceptbag.arrays.shortlists import best_in_rows, ranks, row_maxima, union
from conceptbag.learn.rules.decisions import DecisionRule

# The first row lists 2, 0 and 1, with a score of zero; the second lists nothing.
LISTS = csr_array(([-1.0, 0.0, -1.0, 5.0], [2, 0, 1, 1], [0, 3, 3, 4]), shape=(3, 4))


def test_a_zero_is_a_score_and_a_tie_goes_to_the_first_class():
    assert ranks(LISTS).tolist() == [2, 0, 1, 0]
    assert best_in_rows(LISTS, 1).indices.tolist() == [0, 1]
    assert row_maxima(LISTS, LISTS.data).tolist() == [0, 0, 0, 5]
    assert union([LISTS, best_in_rows(LISTS, 1)]).indices.tolist() == [0, 1, 2, 1]


@pytest.mark.parametrize("bounds", list(itertools.product([False, True], repeat=2)))
def test_a_full_shortlist_is_decided_as_dense_scores_are(bounds):
    rng = np.random.default_rng(0)
    scores, rule = rng.integers(-2, 3, (200, 4)) * 1.0, DecisionRule(rng.normal(size=4), *bounds)
    assert (rule(best_in_rows(scores, 4)).toarray() == rule(scores)).all()


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_ranks_are_those_of_a_stable_sort(kind):
    values = np.array([-np.inf, -2.5, -1e-30, -0.0, 0.0, 1e-30, 3, np.inf], kind)
    scores = np.random.default_rng(0).choice(values, (50, 9))
    expected = np.argsort(np.argsort(-scores, axis=1, kind="stable"), axis=1)
    assert ranks(best_in_rows(scores, 9)).tolist() == expected.ravel().tolist()
