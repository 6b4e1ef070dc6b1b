import numpy as np
import pytest
from sklearn import metrics

from conceptbag.learn.measures import (
    Confusion,
    best_classes,
    best_cut,
    crossing_point,
    decision_measures,
    score_measures,
)


def all_measures(truth, scores, decisions, is_scored, beta=1.0):
    by_scores = score_measures(truth, scores, best_classes(scores, 1)[:, 0], is_scored)
    return decision_measures(Confusion.of(truth, decisions), is_scored, beta) | by_scores


@pytest.mark.parametrize("seed", range(3))
def test_measures_equal_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    truth = rng.random((80, 5)) < 0.3
    scores = truth + rng.standard_normal((80, 5)) - [0.5, 0.5, 1, 2, 9]
    found = all_measures(truth, scores, scores > 0, np.ones(5, bool), beta=2)
    for average in ("micro", "macro"):
        options = {"average": average, "zero_division": 0}
        p, r, f1, _ = metrics.precision_recall_fscore_support(truth, scores > 0, **options)
        f2 = metrics.fbeta_score(truth, scores > 0, beta=2, **options)
        names = [f"{average}_{name}" for name in ("precision", "recall", "f1", "f_beta")]
        assert [found[name] for name in names] == pytest.approx([p, r, f1, f2])
        assert found["breakeven" if average == "micro" else "macro_pr_f1"] == pytest.approx(
            (p + r) / 2 if average == "micro" else 2 * p * r / (p + r)
        )
    p, r, _ = metrics.precision_recall_curve(truth.ravel(), scores.ravel())
    assert found["breakeven_crossing"] == pytest.approx(p[(p == r) & (p > 0)][0])
    cut, f1 = best_cut(truth.ravel(), scores.ravel())
    assert f1 == pytest.approx(np.max(2 * p * r / np.maximum(p + r, 1e-12)))
    assert f1 == pytest.approx(metrics.f1_score(truth.ravel(), scores.ravel() > cut))


def test_ties_at_the_crossing_count_by_their_share():
    truth = np.array([1, 1, 0, 0, 0], bool)
    assert crossing_point(truth, np.array([2.0, 1, 1, 1, 1])) == pytest.approx((1 + 1 / 4) / 2)


def test_accuracy_counts_a_hit_among_several_true_labels():
    truth = np.array([[1, 1, 0], [0, 0, 1], [0, 0, 0]], bool)
    scores = np.array([[-3, -1, -2], [1, 0, 0.5], [1, 0, 0]])
    assert all_measures(truth, scores, scores > 0, np.ones(3, bool))["accuracy"] == 0.5


def test_classes_too_small_to_score_count_in_the_figures_over_all_classes():
    truth = np.eye(4, dtype=bool)[[0, 0, 1, 1, 2, 3]]
    given = np.eye(4, dtype=bool)[[0, 0, 1, 2, 2, 0]]
    found = all_measures(truth, 1.0 * given, given, np.array([True, True, False, False]))
    assert (found["micro_f1"], found["accuracy"]) == (6 / 8, 3 / 4)  # 3 hits, 1 false, 1 missed
    assert (found["micro_f1_all_classes"], found["accuracy_all_classes"]) == (4 / 6, 4 / 6)
    assert found["unscored_label_share"] == 2 / 6
