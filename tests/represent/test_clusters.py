import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import rel_entr
from sklearn.metrics import adjusted_rand_score

from conceptbag.represent.bottleneck import Clusters, bottleneck_step, cluster_words, memberships
from conceptbag.represent.clusters import fit_clusters
from conceptbag.represent.kinds.clusters import ClusterCounts
from invented import bag_of
from parts import fitted_on


def random_problem(seed):
    rng = np.random.default_rng(seed)
    clusters = Clusters(rng.dirichlet(np.ones(5)), rng.dirichlet(np.ones(4), 5))
    return rng.dirichlet(np.full(4, 0.5), 60), rng.dirichlet(np.ones(60)), clusters


def test_memberships_follow_the_slides_equation():
    profiles, _, clusters = random_problem(0)
    divergences = rel_entr(profiles[:, None], clusters.centroids[None]).sum(axis=2)
    expected = clusters.prior * np.exp(-3 * divergences)
    assert_allclose(memberships(profiles, clusters, 3), expected / expected.sum(axis=1)[:, None])


def information(joint):
    return rel_entr(joint, np.outer(joint.sum(axis=1), joint.sum(axis=0))).sum()


@pytest.mark.parametrize("beta", [0.5, 3, 30])
@pytest.mark.parametrize("seed", range(3))
def test_the_functional_never_worsens_at_a_fixed_beta(seed, beta):
    profiles, mass, clusters = random_problem(seed)
    values = []
    for _ in range(25):
        joint = memberships(profiles, clusters, beta) * mass[:, None]
        values.append(information(joint) - beta * information(joint.T @ profiles))
        clusters = bottleneck_step(profiles, mass, clusters, beta)
    assert np.diff(values).max() < 1e-10
    assert values[-1] < values[0]


@pytest.mark.parametrize("seed", range(3))
def test_planted_clusters_are_found(seed):
    rng = np.random.default_rng(seed)
    centres = 0.02 + np.vstack([np.eye(6), (np.eye(6) + np.roll(np.eye(6), 1, 1))[::2] / 2])
    planted = rng.integers(9, size=900)
    counts = np.array([rng.multinomial(200, centres[c] / centres[c].sum()) for c in planted])
    assert adjusted_rand_score(planted, cluster_words(counts, 9, seed)) > 0.99


@pytest.mark.parametrize(("k", "expected"), [(1, 1), (7, 7), (120, 120), (199, 199), (500, 200)])
def test_exactly_k_clusters_even_of_words_that_share_a_profile(k, expected):
    counts = np.random.default_rng(0).multinomial(2, [0.3, 0.3, 0.4], 200)
    found = cluster_words(counts, k, 1)
    assert sorted(set(found)) == list(range(expected))
    assert (found == cluster_words(counts, k, 1)).all()


def test_documents_are_counts_of_clusters():
    bag = bag_of(["a b b", "a b", "x y y y", "x a unseen"])
    labels = np.array([[1, 0], [1, 0], [0, 1]], bool)
    counts = fit_clusters(bag.counts[:3], labels, 2, [0, 0], False)(bag.counts)
    order = np.argsort(-counts.toarray()[0])
    assert counts.toarray()[:, order].tolist() == [[3, 0], [2, 0], [0, 4], [1, 1]]
    weighted = fit_clusters(bag.counts[:3], labels, 2, [0, 0], True)
    idf = np.log([3 / 2, 3])
    assert_allclose(weighted(bag.counts).toarray()[3, order], idf / np.linalg.norm(idf), rtol=1e-6)


def test_tuning_gets_clusters_that_never_saw_its_documents():
    labels = np.array([[1, 0], [0, 1], [1, 0], [0, 1]], bool)
    fitted = fitted_on(["a", "b", "a only", "b"], labels, inner_fold=np.array([-1, -1, 0, 0]))
    features = ClusterCounts(k=2).fit(fitted)
    assert features.matrix.sum(axis=1).tolist() == [1, 1, 2, 1]
    assert [matrix.sum(axis=1).tolist() for matrix in features.inner_matrices] == [[1, 1, 1, 1]]
