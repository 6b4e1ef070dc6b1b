"""Fit the two networks that rank a shortlist. Each serves all classes, so a rare one gains."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np
from scipy.sparse import vstack
from scipy.special import expit

from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix, with_values
from conceptbag.arrays.shortlists import row_numbers
from conceptbag.auto.ranking.beam import Beam
from conceptbag.auto.ranking.classes import Classes
from conceptbag.auto.ranking.context import COMMON_CLASSES, context_columns
from conceptbag.auto.ranking.evidence import Evidence
from conceptbag.auto.ranking.finalists import Finalists
from conceptbag.auto.ranking.members import Columns
from conceptbag.learn.network import Network, fit_network
from conceptbag.learn.tree.packed import Packed

_FEW_PAIRS = 200_000  # with fewer, a thinned sample would leave whole kinds of false pair out
_ROWS_FOR_SHARES = 50_000
_FEW_LABELS = 10_000
_ALL, _EVEN, _ODD = slice(None), slice(0, None, 2), slice(1, None, 2)


class Judged(NamedTuple):
    """A batch of held-out documents, with what the members that judged it knew of the classes."""

    evidence: Evidence
    truth: Booleans  # for each pair
    follows: Packed
    weights: Floats  # of each document

    def without(self, member: str) -> "Judged":
        columns = {name: own for name, own in self.evidence.columns.items() if name != member}
        return self._replace(evidence=self.evidence._replace(columns=columns))


class FittedNetworks(NamedTuple):
    networks: list[Network]
    second_share: float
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
    beam: Beam,
    workers: Executor,
    seed: int,
) -> FittedNetworks:
    """Fit both networks on the members' evidence for held-out documents.

    Few labels would be learned by heart. Then the second network, which is the larger, has only
    half of the say, and each half of the batches gets its log odds from networks that were fitted
    on the other half.
    """
    common, rng = np.argsort(-sizes, kind="stable")[:COMMON_CLASSES], np.random.default_rng(seed)
    true_pairs = np.array([batch.truth.sum() for batch in judged])
    are_few = true_pairs.sum() < _FEW_LABELS
    # Only the second can tell classes apart, and so follow weights that favour one.
    is_weighted = np.ptp(np.concatenate([batch.weights for batch in judged])) > 0
    second_share = 0.5 if are_few and not is_weighted else 1.0

    def with_context(batch: Judged, finalists: Finalists) -> Columns:
        context = context_columns(finalists.ranked, classes, batch.follows, common, members)
        return finalists.columns(batch.evidence.all_columns, context)

    def fit(on: slice, scored: slice) -> tuple[list[Network], dict[str, float], list[Matrix]]:
        """Most pairs are plainly wrong, so each network learns from a sample of those."""
        own = judged[on]
        least = _FEW_PAIRS / max(1, sum(len(batch.truth) for batch in own))

        def by_trees(batch: Judged) -> _Sample:
            chances = np.where(batch.evidence.tree_ranks < 15, 1, 0.15).clip(least, 1)
            return _draw(batch, batch.evidence.all_columns, _ALL, chances, rng)

        def by_first(batch: Judged, finalists: Finalists) -> _Sample:
            chances = np.clip(30 * expit(finalists.ranked.data), max(least, 0.03), 1)
            return _draw(batch, with_context(batch, finalists), finalists.places, chances, rng)

        def choose(batch: Judged) -> Finalists:
            ranked = with_values(batch.evidence.pairs, first(batch.evidence.all_columns))
            return Finalists.of(ranked, beam.least_log_odds)

        def log_odds(batch: Judged, finalists: Finalists) -> Matrix:
            return finalists.log_odds(second(with_context(batch, finalists)), second_share)

        sample = _joined(map(by_trees, own))
        first = fit_network(*sample, seed, hidden=(48, 16), epochs=4)
        shares = _member_shares(first, sample, own[0].evidence, rng) if on == _ALL else {}
        chosen = list(workers.map(choose, judged))
        sample = _joined(map(by_first, own, chosen[on]))
        second = fit_network(*sample, seed, hidden=(96, 32), epochs=8)
        return [first, second], shares, list(workers.map(log_odds, judged[scored], chosen[scored]))

    networks, shares, seconds = fit(_ALL, _ALL)
    if are_few and true_pairs[_EVEN].any() and true_pairs[_ODD].any():
        seconds[_ODD], seconds[_EVEN] = fit(_EVEN, _ODD)[2], fit(_ODD, _EVEN)[2]
    return FittedNetworks(networks, second_share, common, shares, vstack(seconds, format="csr"))


def _draw(
    batch: Judged,
    columns: Columns,
    places: Integers | slice,
    chances: Floats,
    rng: np.random.Generator,
) -> _Sample:
    """Training rows from the batch's pairs at `places`: all true ones, and false ones by chance."""
    truth, texts = batch.truth[places], row_numbers(batch.evidence.pairs)[places]
    chances = np.where(truth, 1, chances).astype(np.float32)
    kept = np.flatnonzero(rng.random(len(chances)) < chances)
    rows = np.array([column[kept] for column in columns], np.float16).T.copy()
    return _Sample(rows, truth[kept], (batch.weights[texts] / chances)[kept])


def _joined(parts: Iterable[_Sample]) -> _Sample:
    return _Sample(*map(np.concatenate, zip(*parts, strict=True)))


def _member_shares(
    network: Network, sample: _Sample, evidence: Evidence, rng: np.random.Generator
) -> dict[str, float]:
    """How much the loss rises when a member's columns are shuffled, as shares that sum to one."""
    chosen = rng.permutation(len(sample.truth))[:_ROWS_FOR_SHARES]
    rows, truth, counts = sample.rows[chosen], sample.truth[chosen], sample.counts[chosen]

    def loss(of: Floats) -> float:
        log_odds = network(list(of.T))
        return float((np.logaddexp(0, log_odds) - truth * log_odds) @ counts)

    rises, start = {}, 0
    for member, columns in evidence.columns.items():
        shuffled, own = rows.copy(), slice(start, start + len(columns))
        shuffled[:, own] = np.roll(rows[:, own], 1, axis=0)
        rises[member], start = max(loss(shuffled) - loss(rows), 1e-9), own.stop
    return {member: rise / sum(rises.values()) for member, rise in rises.items()}
