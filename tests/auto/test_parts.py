import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from conceptbag.auto.stacking.members import relevance_frequency
from conceptbag.auto.stacking.stack import fit_stack
from conceptbag.learn.measures import Confusion, best_cut
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.rules.thresholds import tune_on_probabilities
from conceptbag.learn.svm import coordinate_descent


def test_relevance_frequency_as_worked_on_paper():
    assert relevance_frequency(np.array([6, 0, 12]), np.array([0, 9, 6])).tolist() == [3, 1, 2]


def test_coordinate_descent_equals_liblinear_on_the_scaled_rows_in_use():
    rng = np.random.default_rng(0)
    rows, scale = rng.poisson(0.3, (300, 40)).astype(np.float32), rng.random(40)
    positive, costs = rows[:, :5].sum(axis=1) + rng.random(300) > 2, rng.integers(3, size=300)
    weights, bias = coordinate_descent.fit_linear_svm(csr_array(rows), scale, positive, costs)
    unit = normalize(rows * scale)
    oracle = LinearSVC(tol=1e-6).fit(unit, positive, sample_weight=costs)
    assert unit @ (weights / scale) + bias == pytest.approx(
        oracle.decision_function(unit), abs=0.06
    )


def test_a_large_class_chooses_its_member_and_a_rare_one_follows_the_others():
    rng = np.random.default_rng(0)
    labels = rng.random((3000, 6)) < [0.2, 0.2, 0.2, 0.2, 0.2, 0.002]
    # The first member knows the first four classes, and the second knows the last two.
    knows = np.array([[1, 1, 1, 1, 0, 0], [0, 0, 0, 0, 1, 1]])[:, None, :]
    scores = (-1 + knows * labels + 0.4 * rng.standard_normal((2, 3000, 6))).astype(np.float32)
    stack = fit_stack(scores, labels, np.ones_like(labels), np.array([0.5, 0.5]), exclusive=False)
    first_share = stack.weights[0] / stack.weights.sum(axis=0)
    assert first_share[:4].min() > 0.85
    assert first_share[4] < 0.3
    assert first_share[5] > 0.5


@pytest.mark.parametrize("beta", [0.5, 1, 2])
def test_tuned_thresholds_come_near_the_best_cut(beta):
    rng = np.random.default_rng(0)
    probabilities = rng.beta(0.3, 3, (20000, 2))
    labels = rng.random((20000, 2)) < probabilities
    rule = tune_on_probabilities(DecisionRule(np.zeros(2)), probabilities, labels, beta)
    found = Confusion.of(labels, rule(probabilities)).pooled().f(beta)
    best = best_cut(labels.ravel(), probabilities.ravel(), beta)[1]
    assert found == pytest.approx(best, abs=0.005)
    assert found > Confusion.of(labels, probabilities > 0.5).pooled().f(beta) + 0.04


def test_a_rare_class_that_was_always_missed_gets_a_low_threshold_beside_easy_classes():
    labels = np.zeros((1000, 10), bool)
    labels[np.arange(998), np.arange(998) % 9], labels[998:, 9] = True, True
    probabilities = np.where(labels, [0.99] * 9 + [0.01], 0.001)
    thresholds = tune_on_probabilities(DecisionRule(np.zeros(10)), probabilities, labels).thresholds
    assert thresholds == pytest.approx([0.5] * 9 + [0.075], abs=0.01)


@pytest.mark.parametrize(
    ("least", "most", "expected"),
    [
        (False, False, [[1, 1], [0, 0]]),
        (True, False, [[1, 1], [0, 1]]),
        (False, True, [[1, 0], [0, 0]]),
        (True, True, [[1, 0], [0, 1]]),
    ],
)
def test_how_many_labels_a_document_gets(least, most, expected):
    rule = DecisionRule(np.array([0.5, 0.5]), least, most)
    assert rule(np.array([[0.9, 0.6], [0.1, 0.2]])).tolist() == expected
