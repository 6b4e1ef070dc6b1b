import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import ComplementNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from conceptbag.errors import ConceptbagError
from conceptbag.plan.own_learners import check_own_learner
from conceptbag.settings.sweep import sweep_learners
from parts import Fold

RNG = np.random.default_rng(0)
LABELS = RNG.random((120, 2)) < [0.5, 0.25]
ROWS = RNG.poisson(1 + LABELS @ RNG.random((2, 12))).astype(np.float32)


def learner(estimator, **params):
    entry = {"kind": "sklearn", "estimator": estimator, "params": params, "tuning": "per-class"}
    return sweep_learners([entry], "learners")[0]


def fold_of(rows=None):
    return Fold(csr_array(ROWS) if rows is None else rows, LABELS, np.arange(90) % 3)


def fitted(estimator, rows=None, **params):
    return fold_of(rows).scored(learner(f"sklearn.{estimator}", **params))


@pytest.mark.parametrize(
    ("module", "own", "form"),
    [
        ("naive_bayes", ComplementNB(), "linear"),
        ("linear_model", LogisticRegression(), "linear"),
        ("naive_bayes", GaussianNB(), "foreign"),
    ],
)
def test_scores_are_scikit_learns_and_only_weights_are_kept(module, own, form, tmp_path):
    found = fitted(f"{module}.{type(own).__name__}")
    expected = np.diff(own.fit(ROWS[:90], LABELS[:90, 1]).predict_log_proba(ROWS[90:])).ravel()
    assert found.scores[:, 1] == pytest.approx(expected, abs=0.01)
    models = fold_of().models(learner(f"sklearn.{module}.{type(own).__name__}")).models
    assert models[1]["form"] == form
    found.save(tmp_path / "models.npz")


def test_a_grid_is_tuned_for_each_class_on_the_inner_folds():
    grid = [1, 5, 25]
    found = fitted("neighbors.KNeighborsClassifier", ROWS, n_neighbors=grid)
    for label, y in enumerate(LABELS[:90].T):
        models = [KNeighborsClassifier(count) for count in grid]
        inner = PredefinedSplit(fold_of().inner_fold)
        f1 = [f1_score(y, cross_val_predict(model, ROWS[:90], y, cv=inner)) for model in models]
        assert found.trace[found.trace[:, 0] == label, 5] == pytest.approx(f1)
        best = models[np.argmax(f1)].fit(ROWS[:90], y)
        assert ((found.scores[:, label] > 0) == best.predict(ROWS[90:])).all()
    assert found.grid[1] == '{"n_neighbors": 5}'


def test_a_learner_of_counts_takes_negative_features():
    found = fitted("naive_bayes.ComplementNB", ROWS - 1.5)
    parts = np.hstack([(ROWS - 1.5).clip(0), (1.5 - ROWS).clip(0)])
    expected = ComplementNB().fit(parts[:90], LABELS[:90, 0]).predict(parts[90:])
    assert ((found.scores[:, 0] > 0) == expected).all()


def test_values_as_yaml_gives_them_and_a_seed_that_is_not_set():
    params = {"ccp_alpha": "1e-3", "class_weight": {"0": 1, "1": 3}, "max_features": 2}
    first, second = (fitted("tree.DecisionTreeClassifier", **params).scores for _ in range(2))
    assert (first == second).all()


@pytest.mark.parametrize(
    ("estimator", "params", "message"),
    [
        ("ComplementNB", {}, "a class with its module"),
        ("sklearn.naive_bayes.Complement", {}, "cannot be imported"),
        ("builtins.print", {}, "no scikit-learn classifier"),
        ("sklearn.linear_model.Ridge", {}, "is a regressor"),
        ("sklearn.naive_bayes.ComplementNB", {"alfa": 1}, "alfa.*It takes: alpha"),
        ("sklearn.naive_bayes.ComplementNB", {"alpha": []}, "grid of 0 points"),
    ],
)
def test_what_is_refused_before_any_job(estimator, params, message):
    with pytest.raises(ConceptbagError, match=message):
        check_own_learner(learner(estimator, **params), "learners")


def test_a_fit_that_fails_says_with_which_setting():
    with pytest.raises(ConceptbagError, match="ComplementNB with {'alpha': -1} cannot be fitted"):
        fitted("naive_bayes.ComplementNB", alpha=-1)
