"""Fit the two networks that rank a shortlist. Each serves all classes, so a rare one gains."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np
from scipy.sparse import vstack
from scipy.special import expit

from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix
from conceptbag.arrays.shortlists import row_numbers, with_values
from conceptbag.auto.ranking.classes import Classes
from conceptbag.auto.ranking.context import COMMON_CLASSES, context_columns
from conceptbag.auto.ranking.evidence import Evidence
from conceptbag.auto.ranking.ranker import as_rows, bounded_by_first
from conceptbag.learn.network import Network, fit_network

_FEW_PAIRS = 200_000  # with fewer, a thinned sample would leave whole kinds of false pair out
_ROWS_FOR_SHARES = 50_000
_FEW_LABELS = 10_000
_ALL, _EVEN, _ODD = slice(None), slice(0, None, 2), slice(1, None, 2)


class Judged(NamedTuple):
    """A batch of held-out documents, with what the members that judged it knew of the classes."""

    evidence: Evidence
    truth: Booleans  # for each pair
    follows: Matrix
    weights: Floats  # of each document

    def without(self, member: str) -> "Judged":
        columns = {name: own for name, own in self.evidence.columns.items() if name != member}
        return self._replace(evidence=self.evidence._replace(columns=columns))


class FittedNetworks(NamedTuple):
    networks: list[Network]
    common: Integers
    shares: dict[str, float]
    log_odds: Matrix  # of the held-out documents; if few, from networks that did not learn them


class _Sample(NamedTuple):
    rows: Floats
    truth: Booleans
    counts: Floats  # how many pairs each stands for


def fit_networks(
    judged: Sequence[Judged],
    classes: Classes,
    sizes: Integers,
    members: list[str],
    workers: Executor,
    seed: int,
) -> FittedNetworks:
    """Fit both networks on the members' evidence for held-out documents.

    Few labels would be learned by heart. Then each half of the batches gets its log odds from
    networks that were fitted on the other half.
    """
    common, rng = np.argsort(-sizes, kind="stable")[:COMMON_CLASSES], np.random.default_rng(seed)

    def with_context(batch: Judged, first: Floats) -> Floats:
        ranked = with_values(batch.evidence.pairs, first)
        context = context_columns(ranked, classes, batch.follows, common, members)
        return as_rows(batch.evidence.columns, context)

    def fit(on: slice, scored: slice) -> tuple[list[Network], dict[str, float], list[Floats]]:
        """Most pairs are plainly wrong, so each network learns from a sample of those."""
        own = judged[on]
        by_trees = [np.where(batch.evidence.tree_ranks < 15, 1, 0.15) for batch in own]
        sample = _sample(own, lambda at: as_rows(own[at].evidence.columns), by_trees, rng)
        first = fit_network(*sample, seed, hidden=(48, 16), epochs=4)
        shares = _member_shares(first, sample, own[0].evidence, rng) if on == _ALL else {}
        firsts = list(workers.map(lambda batch: first(as_rows(batch.evidence.columns)), judged))
        own_firsts = firsts[on]
        by_first = [np.clip(30 * expit(log_odds), 0.03, 1) for log_odds in own_firsts]
        sample = _sample(own, lambda at: with_context(own[at], own_firsts[at]), by_first, rng)
        second = fit_network(*sample, seed, hidden=(96, 32), epochs=8)

        def log_odds(batch: Judged, of_first: Floats) -> Floats:
            return bounded_by_first(second(with_context(batch, of_first)), of_first)

        return [first, second], shares, list(workers.map(log_odds, judged[scored], firsts[scored]))

    def shortlists(log_odds: list[Floats]) -> Matrix:
        pairs = (batch.evidence.pairs for batch in judged)
        return vstack(list(map(with_values, pairs, log_odds)), format="csr")

    networks, shares, seconds = fit(_ALL, _ALL)
    true_pairs = np.array([batch.truth.sum() for batch in judged])
    if true_pairs.sum() < _FEW_LABELS and true_pairs[_EVEN].any() and true_pairs[_ODD].any():
        seconds[_ODD], seconds[_EVEN] = fit(_EVEN, _ODD)[2], fit(_ODD, _EVEN)[2]
    return FittedNetworks(networks, common, shares, shortlists(seconds))


def _sample(
    judged: Sequence[Judged],
    rows_of: Callable[[int], Floats],
    chances: list[Floats],
    rng: np.random.Generator,
) -> _Sample:
    """Draw training rows: every true pair, and each false one with its chance."""
    parts, least = [], _FEW_PAIRS / max(1, sum(len(batch.truth) for batch in judged))
    for at, batch in enumerate(judged):
        chance = np.where(batch.truth, 1, np.clip(chances[at], least, 1)).astype(np.float32)
        kept = rng.random(len(chance)) < chance
        counts = batch.weights[row_numbers(batch.evidence.pairs)] / chance
        parts.append((rows_of(at)[kept], batch.truth[kept], counts[kept]))
    return _Sample(*map(np.concatenate, zip(*parts, strict=True)))


def _member_shares(
    network: Network, sample: _Sample, evidence: Evidence, rng: np.random.Generator
) -> dict[str, float]:
    """How much the loss rises when a member's columns are shuffled, as shares that sum to one."""
    chosen = rng.permutation(len(sample.truth))[:_ROWS_FOR_SHARES]
    rows, truth, counts = sample.rows[chosen], sample.truth[chosen], sample.counts[chosen]

    def loss(of: Floats) -> float:
        log_odds = network(of)
        return float((np.logaddexp(0, log_odds) - truth * log_odds) @ counts)

    rises, start = {}, 0
    for member, columns in evidence.columns.items():
        shuffled, own = rows.copy(), slice(start, start + len(columns))
        shuffled[:, own] = np.roll(rows[:, own], 1, axis=0)
        rises[member], start = max(loss(shuffled) - loss(rows), 1e-9), own.stop
    return {member: rise / sum(rises.values()) for member, rise in rises.items()}
