import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from conceptbag.learn.boosting import trainer
from conceptbag.learn.class_model import decide
from conceptbag.learn.tuning.grids import Point
from conceptbag.settings.learner import Learner

STUMP = DecisionTreeClassifier(max_depth=1, criterion="entropy", random_state=0)


def problem(case, seed):
    rng = np.random.default_rng(seed)
    positive = rng.random(1400) < 0.15
    rows = rng.standard_normal((1400, 12)) + np.outer(positive, rng.random(12))
    if case == "ties":
        rows = np.round(rows * 4)
    elif case == "duplicate and zero rows":
        rows[100:200], rows[::11] = rows[:100], 0
    elif case == "collinear":
        rows = 1 + rows / 100
    elif case == "two positives":
        rows = rows[:, :1]  # several features would tie
        positive[np.flatnonzero(positive[:400])[2:]] = False
    rows = rows.astype(np.float32)
    return csr_array(np.maximum(rows, 0)) if case == "sparse" else rows, positive[:400]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "case", ["plain", "ties", "duplicate and zero rows", "collinear", "two positives", "sparse"]
)
@pytest.mark.parametrize(
    ("kind", "oracle"), [("stump", STUMP), ("adaboost", AdaBoostClassifier(STUMP, n_estimators=10))]
)
def test_decisions_equal_scikit_learns(kind, oracle, case, seed):
    rows, positive = problem(case, seed)
    used = positive | (np.arange(400) % 3 > 0)
    model = trainer(rows[:400], Learner(kind), 0).fit(positive, used.astype(float), Point())
    oracle.fit(rows[np.flatnonzero(used)], positive[used])
    scores = decide(model, rows, None)
    assert np.mean((scores > 0) == oracle.predict(rows)) >= 0.999
    if kind == "stump":
        assert scores == pytest.approx(2 * oracle.predict_proba(rows)[:, 1] - 1)
    else:
        assert 2 * np.abs(model["above"]) == pytest.approx(oracle.estimator_weights_, abs=1e-6)


@pytest.mark.parametrize("kind", ["stump", "adaboost"])
def test_a_separable_and_a_featureless_problem(kind):
    positive = np.array([True, False, False])
    for column, expected in (([1, 0, 0], positive), ([2, 2, 2], [False] * 3)):
        rows = np.array(column, np.float32)[:, None]
        scores = trainer(rows, Learner(kind), 0).scores(positive, np.ones(3), [Point()])[0]
        assert np.isfinite(scores).all()
        assert (scores > 0).tolist() == list(expected)
