import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import entropy
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import normalize

from conceptbag.auto.stacking.members import (
    MEMBERS,
    MemberData,
    class_information,
    relevance_frequency,
)
from conceptbag.auto.stacking.stack import fit_stack
from conceptbag.learn.measures import Confusion, best_cut
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.rules.thresholds import tune_on_probabilities


def test_relevance_frequency_as_worked_on_paper():
    assert relevance_frequency(np.array([6, 0, 12]), np.array([0, 9, 6])).tolist() == [3, 1, 2]


def test_class_information_is_the_sum_of_scipys_divergences():
    priors, inside = np.array([0.5, 0.1]), np.array([[3, 0], [5, 1], [0, 0]])
    told = class_information(inside, np.array([[3], [10], [0]]), priors)
    # With one more document at the priors, the first term's 3 and 0 of 3 are 3.5 and 0.1 of 4.
    first = entropy([3.5, 0.5], [0.5, 0.5]) + entropy([0.1, 3.9], [0.1, 0.9])
    assert told == pytest.approx([first, 0, 0], abs=1e-6)


def test_bayes_is_scikit_learns_for_each_class_against_the_rest_on_an_svms_scale():
    rng = np.random.default_rng(0)
    labels = rng.random((200, 3)) < [0.2, 0.3, 0.5]
    rows = rng.poisson(0.2 + labels @ rng.random((3, 30))).astype(np.float32)
    data = MemberData(csr_array(rows), labels, np.ones(200, bool), np.ones(200), np.ones(30), 0)
    scores, unit = MEMBERS["bayes"].fit(data)(data.rows), normalize(rows * data.information_scale())
    expected = []
    for truth in labels.T:
        as_shares = 1 / np.where(truth, unit[truth].sum(), unit[~truth].sum())
        bayes = MultinomialNB(alpha=0.2 * unit.sum(axis=0) / unit.sum(), fit_prior=False)
        expected.append(np.diff(bayes.fit(unit, truth, as_shares).predict_joint_log_proba(unit)))
    assert np.corrcoef(scores.ravel(), np.hstack(expected).ravel())[0, 1] == pytest.approx(1)
    assert (scores[~labels].mean(), scores[~labels].std()) == pytest.approx((-1, 0.3), abs=1e-4)


def test_class_sums_equal_those_of_the_dense_rows_in_use():
    rng = np.random.default_rng(0)
    rows, factors = rng.poisson(0.5, (50, 9)).astype(np.float32), rng.random(50, np.float32)
    labels, used = rng.random((50, 3)) < 0.4, rng.random(50) < 0.7
    data = MemberData(csr_array(rows), labels, used, np.ones(50), np.ones(9), seed=0)
    for column, own in enumerate([*(labels.T & used), used]):
        assert data.class_sums()[:, column].tolist() == (rows[own] > 0).sum(axis=0).tolist()
        assert data.class_sums(factors)[:, column] == pytest.approx(factors[own] @ rows[own])


@pytest.mark.parametrize("name", ["words", "characters", "bayes"])
def test_a_member_learns_more_classes_than_lanes_and_gives_none_that_has_no_example(name):
    labels = np.tile(np.eye(20, dtype=bool), (5, 1))
    rows, used = csr_array(labels.astype(np.float32)), ~labels[:, 3]
    scores = MEMBERS[name].fit(MemberData(rows, labels, used, np.ones(100), np.ones(20), 0))(rows)
    assert np.array_equal(scores[used] > 0, labels[used])
    assert (scores[:, 3] == -1).all()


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
