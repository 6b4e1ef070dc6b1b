"""The information bottleneck, solved by deterministic annealing (Bekkerman et al. 2001).

A row of `profiles` is one word's p(c | w), `mass` is p(w), and a centroid is a cluster's p(c | w~).

Annealing starts from one cluster and raises beta each round. A round splits the clusters that are
unstable at that beta, iterates the bottleneck equations, and merges twins. The last few clusters
come from halving those that lose most information, so that there are exactly k.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from conceptbag.arrays.matrices import Floats, Integers

_COOLING = 1.3
_LAST_BETA = 1e5
_STEPS_AT_ONE_BETA = 12
_SETTLED = 1e-3  # the mean move of a centroid, in total variation
_SAME_CENTROID = 2e-3  # Hellinger distance
_FLOOR = 1e-12  # keeps the logarithm of a centroid finite
_BLOCK_CELLS = 150_000  # a block of memberships stays in the processor's cache


class Clusters(NamedTuple):
    prior: Floats
    centroids: Floats


def _log_odds(profiles: Floats, clusters: Clusters, beta: float) -> Floats:
    """log p(w~) - β KL(p(c | w) || p(c | w~)), but for a term that is the same for all clusters."""
    log_centroids = beta * np.log(np.maximum(clusters.centroids, _FLOOR))
    # A profile sums to one, so the prior can ride in the same product.
    return profiles @ (log_centroids.T + np.log(clusters.prior)).astype(profiles.dtype)


def memberships(profiles: Floats, clusters: Clusters, beta: float) -> Floats:
    """p(w~ | w), the slides' equation."""
    odds = _log_odds(profiles, clusters, beta)
    odds -= odds.max(axis=1, keepdims=True)
    # Smaller numbers would end as denormals, which are slow.
    np.exp(np.maximum(odds, -40, out=odds), out=odds)
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def _blocks(profiles: Floats, clusters: Clusters) -> list[slice]:
    size = max(256, _BLOCK_CELLS // len(clusters.prior))
    return [slice(start, start + size) for start in range(0, len(profiles), size)]


def bottleneck_step(profiles: Floats, mass: Floats, clusters: Clusters, beta: float) -> Clusters:
    """One round of the self-consistent equations."""
    joint = np.zeros(clusters.centroids.shape)
    for block in _blocks(profiles, clusters):
        joint += memberships(profiles[block], clusters, beta).T @ (
            profiles[block] * mass[block, None]
        )
    prior = joint.sum(axis=1)
    return Clusters(prior / prior.sum(), joint / prior[:, None])


def _nearest(profiles: Floats, clusters: Clusters, beta: float) -> Integers:
    blocks = _blocks(profiles, clusters)
    return np.concatenate([_log_odds(profiles[b], clusters, beta).argmax(axis=1) for b in blocks])


def _settle(profiles: Floats, mass: Floats, clusters: Clusters, beta: float) -> Clusters:
    for _ in range(_STEPS_AT_ONE_BETA):
        before, clusters = clusters, bottleneck_step(profiles, mass, clusters, beta)
        if np.abs(clusters.centroids - before.centroids).sum(axis=1).mean() / 2 < _SETTLED:
            break
    return clusters


def _merge(clusters: Clusters, members: Integers) -> tuple[Clusters, Integers]:
    """Join twins that have not moved apart, and drop clusters that are no word's nearest."""
    roots = np.sqrt(clusters.centroids)
    first_alike = np.argmax(1 - roots @ roots.T < _SAME_CENTROID**2, axis=1)
    kept, members = np.unique(first_alike[members], return_inverse=True)
    prior = np.bincount(first_alike, clusters.prior, len(first_alike))[kept]
    return Clusters(prior / prior.sum(), clusters.centroids[kept]), members


def _members_of(assignment: Integers, count: int) -> list[Integers]:
    ends = np.cumsum(np.bincount(assignment, minlength=count))
    return np.split(np.argsort(assignment, kind="stable"), ends[:-1])


def _main_axis(profiles: Floats, mass: Floats, rng: np.random.Generator) -> tuple[float, Floats]:
    """The largest variance among some words in the Fisher metric, and each word's place along it.

    A cluster of these words turns unstable when β passes one over that variance (Rose 1998).
    """
    places = rng.standard_normal(len(profiles))
    if len(profiles) == 1:  # as most clusters of a small corpus are
        return 0.0, np.zeros(1)
    shares = mass / mass.sum(dtype=float)
    centroid = shares @ profiles
    deviations = (profiles - centroid) / np.sqrt(centroid + _FLOOR)
    for _ in range(8):
        axis = (shares * places) @ deviations
        places = deviations @ (axis / (np.linalg.norm(axis) + _FLOOR))
    return float(shares @ places**2), places


def _split(
    profiles: Floats,
    mass: Floats,
    clusters: Clusters,
    members: Integers,
    beta: float,
    k: int,
    rng: np.random.Generator,
) -> Clusters:
    """Of the clusters that would gain most, split the unstable ones along their main axis.

    Splitting every unstable cluster would spend the k clusters on rare words, which turn unstable
    first, and leave half of all occurrences in one cluster.
    """
    splits = []
    for cluster, words in enumerate(_members_of(members, len(clusters.prior))):
        variance, places = _main_axis(profiles[words], mass[words], rng)
        sides = (words[places > 0], words[places <= 0])
        if all(map(len, sides)):
            splits.append((variance * mass[words].sum(), variance * beta > 1, cluster, sides))
    splits.sort(key=lambda split: -split[0])
    prior, centroids = list(clusters.prior), list(clusters.centroids)
    for _, unstable, cluster, sides in splits[: min(k - len(prior), 1 + len(prior) // 3)]:
        if not unstable:
            continue
        joints = [mass[side].astype(float) @ profiles[side] for side in sides]
        halves = [(centroids[cluster] + joint / joint.sum()) / 2 for joint in joints]
        share = joints[0].sum() / (joints[0].sum() + joints[1].sum())
        prior.append(prior[cluster] * (1 - share))
        prior[cluster] *= share
        centroids[cluster] = halves[0]
        centroids.append(halves[1])
    return Clusters(np.array(prior), np.array(centroids))


def anneal(profiles: Floats, mass: Floats, k: int, rng: np.random.Generator) -> Integers:
    """Start with one cluster, and split while β rises, until there are k. Returns hard members."""
    clusters = Clusters(np.ones(1), (mass.astype(float) @ profiles)[None, :])
    members: Integers = np.zeros(len(profiles), np.intp)
    beta = 1.0
    while len(clusters.prior) < min(k, len(profiles)) and beta < _LAST_BETA:
        beta *= _COOLING
        clusters = _split(profiles, mass, clusters, members, beta, k, rng)
        clusters = _settle(profiles, mass, clusters, beta)
        clusters, members = _merge(clusters, _nearest(profiles, clusters, beta))
        if len(clusters.prior) > 0.97 * k > 30:
            break  # the last few splits would each cost a whole round
    return members


def _lost_information(profiles: Floats, mass: Floats) -> float:
    joint = mass.astype(float) @ profiles
    within = mass @ xlogy(profiles, profiles).sum(axis=1)
    return float(within - xlogy(joint, joint / joint.sum()).sum())


def _split_to_exactly(
    profiles: Floats, mass: Floats, members: Integers, k: int, rng: np.random.Generator
) -> Integers:
    """Halve the cluster that loses most information, until there are k."""
    groups = _members_of(members, members.max() + 1)

    def loss(words: Integers) -> float:
        return _lost_information(profiles[words], mass[words]) if len(words) > 1 else -np.inf

    losses = [loss(words) for words in groups]
    while len(groups) < min(k, len(profiles)):
        worst = int(np.argmax(losses))
        words = groups[worst]
        side = _main_axis(profiles[words], mass[words], rng)[1] > 0
        if side.all() or not side.any():  # the words' profiles are all the same
            side = np.arange(len(words)) % 2 == 0
        groups[worst], losses[worst] = words[side], loss(words[side])
        members[words[~side]] = len(groups)
        groups.append(words[~side])
        losses.append(loss(words[~side]))
    return members


def cluster_words(word_class_counts: Floats, k: int, seed: int | list[int]) -> Integers:
    """Each word's cluster, of exactly k unless there are fewer words. No row may be all zero."""
    totals = word_class_counts.sum(axis=1, dtype=float)
    profiles = (word_class_counts / totals[:, None]).astype(np.float32)
    mass = totals / totals.sum()
    rng = np.random.default_rng(seed)
    # Words with the same profile move together, and most rare words share theirs.
    distinct, distinct_of = np.unique(profiles, axis=0, return_inverse=True)
    members = anneal(distinct, np.bincount(distinct_of, mass).astype(np.float32), k, rng)
    return _split_to_exactly(profiles, mass, members[distinct_of], k, rng)
