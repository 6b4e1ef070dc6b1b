"""scikit-learn's LIBLINEAR is the oracle."""

import numpy as np
import pytest
from scipy.sparse import csr_array, random_array
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from conceptbag.learn.svm.squared_hinge import fit_linear_svms


def test_each_class_equals_liblinear_on_its_scaled_rows_in_use():
    rng = np.random.default_rng(0)
    rows, scales = rng.poisson(0.3, (300, 40)).astype(np.float32), rng.random((40, 3))
    rows[::50] = 0
    positive = rows[:, :15].reshape(300, 3, 5).sum(axis=2) + rng.random((300, 3)) > 2
    costs = rng.integers(3, size=(300, 1)) * np.where(positive, 2, 1)
    weights, biases = fit_linear_svms(csr_array(rows), scales, positive, costs)
    for label, scale in enumerate(scales.T):
        unit = normalize(rows * scale)
        oracle = LinearSVC(tol=1e-6).fit(unit, positive[:, label], sample_weight=costs[:, label])
        found = unit @ (weights[:, label] / scale) + biases[label]
        assert found == pytest.approx(oracle.decision_function(unit), abs=0.06)


def test_the_few_passes_over_many_noisy_rows_are_as_accurate_as_liblinear():
    rng = np.random.default_rng(0)
    classes, used = rng.integers(4, size=30_000), np.arange(30_000) < 20_000
    rates = rng.gamma(8, 1 / 8, (4, 60)) / np.arange(1, 61) * 4
    rows, positive = rng.poisson(rates[classes]).astype(np.float32), np.eye(4, dtype=bool)[classes]
    costs = np.outer(used, np.ones(4))
    weights, biases = fit_linear_svms(csr_array(rows), np.ones((60, 4)), positive, costs)
    unit = normalize(rows)
    oracle = LinearSVC().fit(unit[used], classes[used]).score(unit[~used], classes[~used])
    assert ((unit @ weights + biases).argmax(axis=1) == classes)[~used].mean() > oracle - 0.01


def test_many_near_copies_are_learned_as_well_as_by_liblinear():
    """Each row joins two of a few halves of its class, which only many passes can tell apart."""
    rng = np.random.default_rng(0)
    halves = random_array((3000, 2000), density=0.002, format="csr", dtype=np.float32, rng=rng)
    classes, used = rng.integers(4, size=25_000), np.arange(25_000) < 20_000
    first, second = 4 * rng.integers(750, size=(2, 25_000)) + classes
    rows, positive = halves[first] + halves[second], np.eye(4, dtype=bool)[classes]
    costs = np.outer(used, np.ones(4))
    weights, biases = fit_linear_svms(rows, np.ones((2000, 4)), positive, costs)
    unit = normalize(rows)
    oracle = LinearSVC(tol=1e-5).fit(unit[used], classes[used]).decision_function(unit[~used])
    assert np.abs((unit @ weights + biases)[~used] - oracle).mean() < 0.01
