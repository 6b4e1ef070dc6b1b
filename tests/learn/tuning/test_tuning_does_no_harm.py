"""One setting for all classes, and thresholds that flood no class."""

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC, LinearSVC

from conceptbag.arrays.matrices import dense, unit_rows
from conceptbag.learn.estimator_classes import default_place, parameter_grid
from conceptbag.learn.rules.cuts import carried_over, steadied
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.svm import trainer as svm
from conceptbag.learn.tuning.merit import Tally, clear_best
from conceptbag.settings.learner import Learner
from parts import Fold

BAYES = Learner("sklearn", estimator="sklearn.naive_bayes.MultinomialNB")


def short_texts(documents, classes, seed=0):
    """Rows of a few words, of which some are their class's own."""
    rng, y = np.random.default_rng(seed), np.arange(documents) % classes
    rows = rng.random((documents, 400)) < 0.015
    rows |= (np.arange(400) // 10 == y[:, None]) & (rng.random(rows.shape) < 0.2)
    return unit_rows(rows.astype("f")), y[:, None] == np.arange(classes)


def fold_of(rows, labels, training):
    return Fold(rows, labels, np.random.default_rng(0).permutation(training) % 3)


@pytest.mark.parametrize("kind", ["svm-linear", "svm-rbf"])
def test_on_few_texts_the_search_is_as_accurate_as_linear_svc(kind):
    gaps = []
    for seed in range(3):
        rows, labels = short_texts(750, 25, seed)
        y, fold = labels.argmax(axis=1), fold_of(rows, labels, 150)
        scores = fold.scored(Learner(kind), rules=["top"]).scores
        peer = LinearSVC().fit(rows[:150], y[:150]).score(rows[150:], y[150:])
        gaps.append(np.mean(scores.argmax(axis=1) == y[150:]) - peer)
    assert np.mean(gaps) > -0.02


def test_a_clearly_better_setting_replaces_the_default(monkeypatch):
    monkeypatch.setattr(svm, "_SEARCH_SLACK", 0.0)
    rows = np.random.default_rng(0).uniform(-1, 1, (400, 2)).astype("f")
    y = (3 * rows + 3).astype(int).sum(axis=1) % 2  # a chessboard needs a narrow kernel
    labels, gammas = y[:, None] == np.arange(2), (1, 30, 3000)
    fold, learner = fold_of(rows, labels, 300), Learner("svm-rbf", C=(10,), gamma=gammas)
    inner = PredefinedSplit(fold.inner_fold)
    peers = [OneVsRestClassifier(SVC(C=10, gamma=gamma)) for gamma in gammas]
    right = [np.mean(cross_val_predict(p, rows[:300], y[:300], cv=inner) == y[:300]) for p in peers]
    trace = fold.scored(learner, rules=["top"]).trace
    assert trace[trace[:, 6] == 1, 2].tolist() == [gammas[np.argmax(right)]] * 2 == [30, 30]
    bound = fold.tuned_on_test(learner, rules=["top"])
    best = max(peer.fit(rows[:300], y[:300]).score(rows[300:], y[300:]) for peer in peers)
    assert np.mean(bound.argmax(axis=1) == y[300:]) == pytest.approx(best)


@pytest.mark.parametrize(("gained", "lost", "expected"), [(5, 4, 0), (9, 7, 0), (8, 4, 1)])
def test_the_default_stays_within_one_standard_error(gained, lost, expected):
    """As in McNemar's test, the error of the difference is near the root of gained + lost."""
    merits, rows = [], np.arange(100)
    for right in (rows >= gained, rows < 100 - lost):
        tally = Tally(100, ["top"], 1)
        tally.add(right, np.ones(100))
        tally.add(~right, np.zeros(100))
        merits.append(tally.merit())
    assert [merit.value for merit in merits] == pytest.approx([1 - gained / 100, 1 - lost / 100])
    assert clear_best(merits, 0, 1) == expected


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({"C": [1, 10, 100], "penalty": ["l1", "l2"]}, {"C": 1, "penalty": "l2"}),
        ({"C": [0.2, 2, 20], "tol": 0.1}, {"C": 2, "tol": 0.1}),
    ],
)
def test_an_estimators_default_is_its_own_or_the_middle(params, expected):
    assert parameter_grid(params)[default_place(params, "sklearn.svm.LinearSVC")] == expected


@pytest.mark.parametrize("learner", [Learner("svm-linear"), Learner("label-tree"), BAYES])
def test_tags_drawn_at_random_are_given_to_no_text(learner):
    rows, labels = short_texts(1200, 4)
    noise = np.random.default_rng(1).random((1200, 2)) < [0.1, 0.5]
    fold = fold_of(rows, np.hstack([labels, noise]), 900)
    fitted = fold.scored(learner)
    assert np.isinf(fitted.thresholds).tolist() == [False] * 4 + [True] * 2
    for given in (
        fitted.tuned_decisions,
        DecisionRule.named("tuned", fitted.thresholds)(fitted.scores),
    ):
        assert not dense(given)[:, 4:].any()
        assert (dense(given)[:, :4] == labels[900:]).mean() > 0.85


def test_a_cut_follows_a_level_that_refitting_has_moved():
    held_out = np.linspace(-1.04, -1.03, 1000)
    cut = held_out[-10]  # accepts 9
    assert carried_over(cut, held_out, held_out - 0.001) == cut
    moved = held_out + 0.02
    assert 18 <= (moved > carried_over(cut, held_out, moved)).sum() <= 21


def test_a_cut_that_rests_on_few_hits_is_raised_towards_the_common_one():
    """Classes with 9, 1 and 9 positives. All together are best cut midway from -0.6 to -0.2."""
    truth, scores = np.zeros((40, 3), bool), np.full((40, 3), -1.0)
    truth[:9, [0, 2]], scores[:9, [0, 2]] = True, -0.2
    truth[9, 1], scores[9, 1], scores[10:15, 1] = True, -0.8, -0.6
    found = steadied(np.array([-0.7, -0.9, -0.3]), truth, scores, beta=1)
    assert found == pytest.approx([-0.7 + 0.3 / 10, -0.9 + 0.5 / 2, -0.3])
