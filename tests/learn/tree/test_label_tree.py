from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.sparse import csr_array, random_array
from scipy.special import expit
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from conceptbag.arrays.matrices import dense, unit_rows
from conceptbag.learn.network import fit_network
from conceptbag.learn.tree import siblings
from conceptbag.learn.tree.class_groups import grow_branches
from conceptbag.learn.tree.label_tree import fit_label_tree, fit_nodes


def sparse(rows, columns, density, seed):
    return csr_array(random_array((rows, columns), density=density, rng=seed, dtype=np.float32))


@pytest.mark.parametrize("form", ["dense", "sparse", "by relevance"])
def test_siblings_are_liblinears_svms(form, monkeypatch):
    monkeypatch.setattr(siblings, "_PASSES", 200)
    monkeypatch.setattr(siblings, "_PASSES_BY_RELEVANCE", 200)
    monkeypatch.setattr(siblings, "_LEAST_WEIGHT", 0.0)
    rows, positives = unit_rows(sparse(80, 40, 0.2, 0)), sparse(18, 80, 0.2, 1) > 0
    given = rows.toarray() if form == "dense" else rows
    weights, biases = siblings.fit_siblings(given, positives, form == "by relevance")
    for child in (0, 15, 17):
        truth, plain = positives.toarray()[child], rows.toarray()
        inside, outside = (plain[truth] > 0).sum(axis=0), (plain[~truth] > 0).sum(axis=0)
        scaled = plain * np.log2(2 + inside / np.maximum(1, outside) * (form == "by relevance"))
        oracle = LinearSVC(class_weight={True: 4}, tol=1e-6, max_iter=10_000).fit(scaled, truth)
        found = plain @ dense(weights)[child] + biases[child]
        assert found == pytest.approx(oracle.decision_function(scaled), abs=0.1)


def test_a_path_is_the_summed_loss_of_its_nodes_and_finds_the_class():
    rng = np.random.default_rng(0)
    means, labels = rng.normal(size=(300, 40)), np.arange(900) % 300
    rows = unit_rows((means[labels] + 0.3 * rng.normal(size=(900, 40))).astype(np.float32))
    truth = csr_array(labels[:600, None] == np.arange(301))  # the last class has no example
    with ThreadPoolExecutor(2) as pool:
        tree = fit_label_tree(rows[:600], truth, pool, 0)
    paths = tree.scores(rows[600:])[0]
    assert tree.branches > 2 and (paths.argmax(axis=1) == labels[600:]).mean() > 0.95
    node, loss = tree.branches + 7, 0
    while node:
        loss += np.maximum(0, 1 - rows[600:] @ tree.weights[:, node] - tree.biases[node]) ** 2
        node = tree.parents[node]
    assert paths[:, 7] == pytest.approx(-loss, abs=1e-4)
    assert set(tree.shortlist(rows[600:], 301).indices) == set(range(300))


def test_a_small_models_classes_are_all_children_of_the_root():
    rows, labels = unit_rows(sparse(200, 50, 0.2, 0)), csr_array(np.eye(200, dtype=bool))
    with ThreadPoolExecutor(1) as pool:
        grouped, flat = (fit_nodes(rows, labels, pool, 0, is_small=each) for each in (False, True))
    assert grouped.branches > 1 and flat.branches == 1 and not flat.parents.any()


def test_classes_that_cannot_be_told_apart_still_make_a_shallow_tree():
    branches = grow_branches(csr_array(np.ones((1000, 1), np.float32)), np.arange(1000), 0)
    leaves = [branch.classes for branch in branches if branch.group_of is None]
    assert sorted(np.concatenate(leaves)) == list(range(1000))
    assert {branch.parent for branch in branches} == {0}


def test_the_network_recovers_the_probabilities_behind_a_thinned_sample():
    rng = np.random.default_rng(0)
    rows = (rng.normal(size=(40_000, 2)) * [1, 100] + [0, 500]).astype(np.float32)
    chances = expit(2 * np.abs(rows[:, 0]) + (rows[:, 1] - 500) / 100 - 3)
    truth = rng.random(len(rows)) < chances
    kept = truth | (rng.random(len(rows)) < 0.25)
    with threadpool_limits(1):
        network = fit_network(
            rows[kept], truth[kept], np.where(truth, 1, 4).astype("f")[kept], 0, (32, 16), 8
        )
    assert np.abs(expit(network(list(rows.T))) - chances).mean() < 0.02
