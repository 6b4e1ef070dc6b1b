"""scikit-learn's LIBSVM is the oracle."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

from conceptbag.arrays.matrices import dense, unit_rows
from conceptbag.errors import LimitError
from conceptbag.learn.class_model import decide
from conceptbag.learn.svm import trainer as svm
from conceptbag.learn.svm.gram import GramMatrices
from conceptbag.learn.tuning.grids import Point, SvmGrid
from conceptbag.settings.learner import Learner

TRAINING = 300
KERNELS = {
    "svm-linear": {"kernel": "linear"},
    "svm-rbf": {"kernel": "rbf", "gamma": 2.0},
    "svm-poly": {"kernel": "poly", "gamma": 1.0, "degree": 2, "coef0": 1},
}


def problem(case):
    rng = np.random.default_rng(3)
    positive = rng.random(2300) < 0.2
    rows = rng.standard_normal((2300, 20)) + np.outer(positive, rng.standard_normal(20) * 0.6)
    if case == "duplicates":
        rows[100:200] = rows[:100]
        positive[100:180] = positive[:80]
    elif case == "zero rows":
        rows[::9] = 0
    elif case == "collinear":
        rows += 12
    elif case == "two positives":
        positive[np.flatnonzero(positive[:TRAINING])[2:]] = False
    elif case == "sparse":
        rows = csr_array(np.hstack([np.maximum(rows, 0), np.zeros((2300, 900))]))
    return unit_rows(rows.astype(np.float32)), positive[:TRAINING]


def dual_objective(coef, gram):
    return np.abs(coef).sum() - coef @ gram @ coef / 2


@pytest.mark.parametrize("kind", KERNELS)
@pytest.mark.parametrize(
    "case", ["plain", "duplicates", "zero rows", "collinear", "two positives", "sparse"]
)
def test_objective_and_decisions_equal_libsvms(case, kind):
    rows, positive = problem(case)
    training, options = rows[:TRAINING], dict(KERNELS[kind])
    plain = dense(rows).astype(float)
    gram = pairwise_kernels(plain[:TRAINING], metric=options.pop("kernel"), **options)
    trainer, weights = svm.trainer(training, Learner(kind), 0), np.ones(TRAINING)
    costs, same = [0.1, 2.0, 32.0, 128.0], []
    for steps, cost in enumerate(costs, 1):
        point = Point(2.0, 3.0, cost)
        oracle = SVC(C=cost, class_weight={True: 3, False: 1}, tol=1e-5, **KERNELS[kind])
        oracle.fit(plain[:TRAINING], positive)
        expected = dual_objective(
            oracle.dual_coef_[0], gram[np.ix_(oracle.support_, oracle.support_)]
        )
        for path in ([cost], costs[:steps]):  # cold, and warm along C
            coef = trainer._solve(positive, weights, point, path)[0]
            assert abs(coef.sum()) < 1e-6
            assert dual_objective(coef, gram) == pytest.approx(expected, rel=2e-4)
        scores = decide(trainer.fit(positive, weights, point), rows, training)
        assert scores == pytest.approx(oracle.decision_function(plain), abs=0.05)
        same.append((scores > 0) == oracle.predict(plain))
    assert np.mean(same) >= 0.999


def test_a_row_of_weight_zero_is_only_scored_and_one_of_weight_two_counts_twice(monkeypatch):
    monkeypatch.setattr(svm, "_SEARCH_SLACK", 0.0)
    rows, positive = problem("plain")
    weights = np.arange(TRAINING) % 3.0
    repeated = np.repeat(np.arange(TRAINING), weights.astype(int))
    path = [Point(0, 1, 0.5), Point(0, 1, 4)]
    scores = svm.trainer(rows[:TRAINING], Learner("svm-linear"), 0).scores(positive, weights, path)
    for point, found in zip(path, scores, strict=True):
        oracle = SVC(C=point.C, kernel="linear").fit(rows[repeated], positive[repeated])
        assert np.abs(found - oracle.decision_function(rows[:TRAINING])).max() < 0.01


@pytest.mark.parametrize("case", ["plain", "duplicates", "two positives"])
@pytest.mark.parametrize("cost", [0.01, 0.25, 1000])
def test_a_nearly_diagonal_kernel_equals_libsvms(case, cost):
    rows, positive = problem(case)
    training, weights = rows[:TRAINING], 1 + np.arange(TRAINING) % 2.0
    model = svm.trainer(training, Learner("svm-rbf"), 0).fit(positive, weights, Point(8, 2, cost))
    oracle = SVC(C=cost, gamma=8, class_weight={True: 2, False: 1}, tol=1e-5)
    oracle.fit(training, positive, weights)
    assert decide(model, rows, training) == pytest.approx(oracle.decision_function(rows), abs=0.01)


@pytest.mark.parametrize("gamma", [1e-5, 0.3, 5, 1000])
def test_the_compiled_rbf_is_scikit_learns_less_one(gamma):
    rows = problem("plain")[0][:50]
    values = GramMatrices(rows, of_distances=True).of({"gamma": gamma}).values[:, :50]
    expected = pairwise_kernels(rows.astype(float), metric="rbf", gamma=gamma) - 1
    assert values == pytest.approx(expected, rel=1e-5)


def test_past_the_gram_limit_linear_goes_to_descent_and_a_kernel_is_refused(monkeypatch):
    rows, positive = problem("plain")
    monkeypatch.setattr(svm, "MAX_GRAM_DOCUMENTS", TRAINING - 1)
    trainer = svm.trainer(rows[:TRAINING], Learner("svm-linear"), 0)
    assert isinstance(trainer, svm.DescentSvm)
    scores = decide(trainer.fit(positive, np.ones(TRAINING), Point(0, 2, 4)), rows, None)
    oracle = SVC(C=4, kernel="linear", class_weight={True: 2, False: 1}).fit(
        rows[:TRAINING], positive
    )
    assert np.mean((scores > 0) == oracle.predict(rows)) > 0.985
    with pytest.raises(LimitError, match="GB.*300 training documents.*Use svm-linear"):
        svm.trainer(rows[:TRAINING], Learner("svm-rbf").resolved(), 0)


def test_the_grids_of_section_6_4():
    linear, rbf = SvmGrid(Learner("svm-linear")), SvmGrid(Learner("svm-rbf"))
    assert np.log2([p.C for p in linear.coarse()]) == pytest.approx(np.linspace(-7, 7, 10))
    step, best = 14 / 9, -7 + 4 * 14 / 9
    fine = np.log2([p.C for p in linear.fine(linear.coarse()[4])])
    assert fine == pytest.approx(np.linspace(best - 0.95 * step, best + 0.95 * step, 10))
    assert sorted({p.C for p in rbf.coarse()}) == pytest.approx([0.25, 4, 64, 1024])
    assert sorted({p.gamma for p in rbf.coarse()}) == pytest.approx([0.01, 0.1, 1, 10, 100])
    assert (len(rbf.coarse()), len(set(rbf.fine(rbf.coarse()[0])))) == (20, 10)
    given = SvmGrid(Learner("svm-linear", C=(2, 1), J=(1, 3)))
    assert given.coarse() == [(0, 1, 1), (0, 1, 2), (0, 3, 1), (0, 3, 2)]
    assert given.fine(given.coarse()[0]) == []
