"""scikit-learn's LIBLINEAR is the oracle."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from conceptbag.learn.hinge_path import HingePath
from conceptbag.matrices import dense, unit_rows

CASES = ["words", "counts", "dense", "dense counts", "collinear"]


def problem(case):
    """Rows, labels, bounds and costs. Some rows are empty, and some copies have opposite labels."""
    rng = np.random.default_rng(1)
    positive = rng.random(400) < 0.25
    rows = rng.poisson(0.3 + np.outer(positive, rng.random(60) < 0.2) * 0.6).astype(np.float32)
    rows[:10], rows[::37] = rows[10:20], 0
    if case == "collinear":
        rows += 2
    rows = rows if "counts" in case else unit_rows(rows)
    costs = np.geomspace(1e-4, 1, 5) if "counts" in case else np.geomspace(2**-7, 2**4, 5)
    bounds = np.arange(400) % 3 * np.where(positive, 2.0, 1.0)
    return csr_array(rows) if case in ("words", "counts") else rows, positive, bounds, list(costs)


def liblinear(rows, positive, bounds, cost):
    oracle = LinearSVC(loss="hinge", C=cost, tol=1e-3, max_iter=10**6, random_state=0)
    return oracle.fit(dense(rows).astype(float), positive, sample_weight=bounds)


@pytest.mark.parametrize("case", CASES)
def test_scores_along_the_path_and_a_single_fit_equal_liblinears(case):
    rows, positive, bounds, costs = problem(case)
    path = HingePath(rows)
    for cost, scores in zip(costs, path.scores(positive, bounds, costs), strict=True):
        expected = liblinear(rows, positive, bounds, cost).decision_function(rows)
        weights, bias = path.fit(positive, bounds, cost)
        for found in (scores, rows @ weights + bias):
            assert np.abs(found - expected).mean() < 0.05 * max(1, expected.std())


def test_more_costs_than_lanes():
    rows, positive, bounds, _ = problem("words")
    costs = list(np.geomspace(0.1, 4, 19))
    scores = HingePath(rows).scores(positive, bounds, costs)
    for place in (0, 15, 16, 18):
        expected = liblinear(rows, positive, bounds, costs[place]).decision_function(rows)
        assert np.abs(scores[place] - expected).mean() < 0.05


@pytest.mark.parametrize("case", ["words", "dense"])
def test_the_label_of_a_row_that_is_left_out_changes_nothing(case):
    rows, positive, bounds, costs = problem(case)
    path = HingePath(rows)
    flipped = positive ^ (bounds == 0)
    assert np.array_equal(path.scores(positive, bounds, costs), path.scores(flipped, bounds, costs))
