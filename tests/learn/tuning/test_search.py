from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import f1_score, fbeta_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC

from conceptbag.arrays.matrices import unit_rows
from conceptbag.learn.sampling import row_weights
from conceptbag.learn.svm import trainer as svm
from conceptbag.learn.tuning import shared_search
from conceptbag.settings.learner import Learner
from parts import Fold

LINEAR = Learner("svm-linear", C=(0.1, 1, 10), tuning="per-class")


@pytest.fixture(scope="module")
def fold():
    rng = np.random.default_rng(0)
    labels = rng.random((400, 2)) < [0.3, 0.1]
    rows = unit_rows((rng.standard_normal((400, 10)) + labels @ rng.random((2, 10))).astype("f"))
    return Fold(rows, labels, np.arange(240) % 3)


@pytest.fixture
def exact_search(monkeypatch):
    monkeypatch.setattr(svm, "_SEARCH_SLACK", 0.0)


@pytest.mark.parametrize("kind", ["svm-linear", "svm-rbf"])
def test_the_searchs_slack_moves_few_decisions_from_scikit_learns(fold, kind):
    trace = fold.scored(Learner(kind)).trace
    rows, inner = fold.rows[:240], PredefinedSplit(fold.inner_fold)
    differences = []
    for _, _, gamma, _, C, f, _ in trace[trace[:, 0] == 0]:
        oracle, truth = SVC(C=C, kernel=kind[4:], gamma=gamma), fold.train_labels[:, 0]
        differences.append(f - f1_score(truth, cross_val_predict(oracle, rows, truth, cv=inner)))
    assert np.abs(differences).mean() < 0.003


def test_a_large_corpus_chooses_on_its_first_folds_and_tunes_thresholds_on_all(
    fold, exact_search, monkeypatch
):
    learner = Learner("svm-linear", C=(0.1, 10))
    on_all = fold.scored(learner)
    monkeypatch.setattr(shared_search, "_ENOUGH_TO_CHOOSE", 100)  # each fold has 80
    fitted, first = fold.scored(learner), fold.inner_fold < 2
    rows, truth, inner = fold.rows[:240], fold.train_labels[:, 0], PredefinedSplit(fold.inner_fold)
    for _, _, _, _, C, f, _ in fitted.trace[fitted.trace[:, 0] == 0]:
        given = cross_val_predict(SVC(C=C, kernel="linear"), rows, truth, cv=inner)
        assert f == pytest.approx(f1_score(truth[first], given[first]))
    assert np.array_equal(fitted.trace[:, 6], on_all.trace[:, 6])
    assert np.array_equal(fitted.thresholds, on_all.thresholds)


@pytest.mark.parametrize("beta", [1, 2])
def test_the_search_agrees_with_cross_validation_in_scikit_learn(fold, beta, exact_search):
    fitted = fold.scored(LINEAR, beta=beta)
    rows, inner = fold.rows[:240], PredefinedSplit(fold.inner_fold)
    for label, truth in enumerate(fold.train_labels.T):
        held_out = [
            cross_val_predict(
                SVC(C=C, kernel="linear"), rows, truth, cv=inner, method="decision_function"
            )
            for C in LINEAR.C
        ]
        expected = [fbeta_score(truth, scores > 0, beta=beta) for scores in held_out]
        trace = fitted.trace[fitted.trace[:, 0] == label]
        assert trace[:, 5] == pytest.approx(expected)
        best = int(np.argmax(trace[:, 6]))
        assert expected[best] == max(expected)
        final = SVC(C=LINEAR.C[best], kernel="linear").fit(rows, truth)
        assert fitted.scores[:, label] == pytest.approx(
            final.decision_function(fold.rows[240:]), abs=0.03
        )
        at_cuts = [
            fbeta_score(truth, held_out[best] >= cut, beta=beta)
            for cut in np.sort(held_out[best])[-150:]
        ]
        tuned = fbeta_score(truth, held_out[best] > fitted.thresholds[label], beta=beta)
        assert tuned == pytest.approx(max(at_cuts), abs=0.01)


@pytest.mark.parametrize(("kind", "points"), [("svm-linear", 20), ("svm-rbf", 30), ("stump", 1)])
def test_the_search_is_as_large_as_the_thesis_says(fold, kind, points):
    assert len(fold.models(Learner(kind, tuning="per-class")).trace) == 2 * points


def test_unfair_tuning_bounds_every_setting_from_above(fold, exact_search):
    bound = fold.tuned_on_test(LINEAR)
    each = [fold.scored(replace(LINEAR, C=(C,))).scores for C in LINEAR.C]
    for label, truth in enumerate(fold.test_labels.T):
        best = max(f1_score(truth, scores[:, label] > 0) for scores in each)
        assert f1_score(truth, bound[:, label] > 0) == pytest.approx(best)


@pytest.mark.parametrize("kind", ["svm-linear", "svm-rbf", "svm-poly", "adaboost", "stump"])
def test_a_class_with_one_training_example_gets_finite_scores(fold, kind):
    labels = fold.labels.copy()
    labels[:, 1] = np.arange(400) == 7
    fitted = fold._replace(labels=labels).scored(Learner(kind))
    assert np.isfinite(fitted.scores).all()
    assert fitted.tuned_decisions[:, 1].mean() < 0.1


@pytest.mark.parametrize(
    ("sampling", "ratio", "totals"),
    [
        ("none", 1, (4, 40)),
        ("under", 2, (4, 8)),
        ("under", 50, (4, 40)),
        ("over", 1, (40, 40)),
        ("over", 4, (10, 40)),
    ],
)
def test_sampling_reaches_the_ratio_within_the_rows_in_use(sampling, ratio, totals):
    positive, used = np.arange(55) % 11 == 0, np.arange(55) < 44
    weights = row_weights(positive, used, Learner("stump", sampling=sampling, ratio=ratio), [0])
    assert (weights[positive].sum(), weights[~positive].sum()) == totals
    assert not weights[~used].any()
    assert weights[positive & used].min() >= 1
