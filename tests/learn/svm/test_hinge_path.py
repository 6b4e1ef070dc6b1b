"""scikit-learn's LIBLINEAR is the oracle."""

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.sparse import csr_array, eye_array, hstack
from sklearn.svm import LinearSVC

from conceptbag.arrays.matrices import dense, unit_rows
from conceptbag.learn.svm import hinge_path
from conceptbag.learn.svm.hinge_path import HingePath
from conceptbag.learn.svm.smoothed_newton import _solve_ridge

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


@pytest.mark.parametrize("case", ["dense", "collinear"])
def test_a_cost_that_is_reached_by_way_of_smaller_ones_equals_liblinears(case, monkeypatch):
    monkeypatch.setattr(hinge_path, "_EASY_START", 10)
    rows, positive, bounds, _ = problem(case)
    (scores,) = HingePath(rows).scores(positive, bounds, [8.0])
    expected = liblinear(rows, positive, bounds, 8.0).decision_function(rows)
    assert np.abs(scores - expected).mean() < 0.05 * max(1, expected.std())


@pytest.mark.parametrize("count", [0, 3, 5, 9])
def test_newtons_system_is_solved_with_fewer_rows_than_features_or_more(count):
    rng = np.random.default_rng(0)
    rows, target = rng.standard_normal((count, 5)), rng.standard_normal(5)
    assert (rows.T @ rows + np.eye(5)) @ _solve_ridge(rows, target) == pytest.approx(target)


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


@pytest.mark.parametrize("form", [csr_array, np.array])
def test_a_few_columns_of_long_raw_counts_come_near_the_optimum(form):
    """The descent alone ends far from it here, so the oracle is a linear program."""
    rng = np.random.default_rng(0)
    positive, lengths = rng.random(1500) < 0.1, rng.lognormal(3, 1.3, (1500, 1))
    rows = rng.poisson(lengths * (1 + np.outer(positive, [0.3, 0, 0, -0.3]))).astype(np.float32)
    y, costs = np.where(positive, 1.0, -1.0), [0.1, 1.0, 10.0]
    signed = y[:, None] * np.column_stack([rows, np.ones(1500)])
    least_loss = linprog(
        [0] * 5 + [1] * 1500,
        hstack([-signed, -eye_array(1500)]),
        -np.ones(1500),
        bounds=[(None, None)] * 5 + [(0, None)] * 1500,
    ).fun
    path = HingePath(form(rows))
    weights, bias = path.fit(positive, np.ones(1500), 10.0)
    for scores in (rows @ weights + bias, path.scores(positive, np.ones(1500), costs)[-1]):
        assert np.maximum(1 - y * scores, 0).sum() < 1.05 * least_loss


def overlapping_words():
    """Too many columns for Newton's method, and copies with opposite labels, which are slow."""
    rng = np.random.default_rng(2)
    rows = rng.poisson(0.01, (300, 1600)).astype(np.float32)
    rows[:100] = rows[100:200]
    return csr_array(unit_rows(rows)), rng.random(300) < 0.4, np.ones(300)


@pytest.mark.parametrize(
    ("best_each_time", "solved"), [([1, 1], 2), ([3, 3], 4), ([0, 3, 2, 2], 4)]
)
def test_costs_are_solved_up_to_the_best_and_left_rough_past_it(best_each_time, solved):
    rows, positive, bounds = overlapping_words()
    costs, answers = [0.1, 1.0, 10.0, 100.0], iter(best_each_time)
    rough = []

    def best_of(scores):
        rough.append(scores.copy())
        return next(answers)

    scores = HingePath(rows).scores(positive, bounds, costs, 0.01, best_of)
    for cost, found in zip(costs[:solved], scores, strict=False):
        expected = liblinear(rows, positive, bounds, cost).decision_function(rows)
        y = np.where(positive, 1, -1)
        losses = [np.maximum(1 - y * each, 0).mean() for each in (found, expected)]
        assert losses[0] == pytest.approx(losses[1], abs=0.02)
        assert np.abs(found - expected)[200:].mean() < 0.05
    assert np.array_equal(scores[solved:], rough[0][solved:])
    assert not any(map(np.array_equal, scores[2:solved], rough[0][2:solved]))
