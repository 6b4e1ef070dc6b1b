"""Held-out probabilities and decisions that a model's last steps do not flatter.

The stack and the thresholds are fitted on the members' held-out scores. So they are fitted again
without each part of those documents, and judge that part.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, vstack

from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix
from conceptbag.auto.stacking.training import MemberScores
from conceptbag.learn.rules.decisions import DecisionRule

_PARTS = 5
_MOST_SCORES = 1_000_000  # documents times classes; past that, two halves are as fair and quicker


def fair_probabilities(
    inner: MemberScores, probabilities: Floats, units: Integers, exclusive: bool, threads: int
) -> Floats:
    """Each document's are those of a stack that was fitted without its unit."""
    fair = probabilities.copy()

    def judge(own: Booleans) -> None:
        others = replace(
            inner,
            rows=inner.rows[~own],
            scores=inner.scores[:, ~own],
            labels=inner.labels[~own],
            known=inner.known[~own],
            weights=None if inner.weights is None else inner.weights[~own],
        )
        fair[own] = others.fit_stack(exclusive).probabilities(inner.scores[:, own])

    with ThreadPoolExecutor(threads) as workers:
        list(workers.map(judge, _parts(units, _PARTS if fair.size <= _MOST_SCORES else 2)))
    return fair


def fair_decisions(
    tune: Callable[[Matrix, Matrix], DecisionRule], scores: Matrix, labels: Matrix, units: Integers
) -> Matrix:
    """Each document's labels, by a rule that `tune` made from the other units' scores."""
    parts = [(np.flatnonzero(~own), np.flatnonzero(own)) for own in _parts(units, _PARTS)]
    parts = parts or [(np.arange(len(units)),) * 2]
    decided = [csr_array(tune(scores[used], labels[used])(scores[own])) for used, own in parts]
    return vstack(decided, format="csr")[np.argsort(np.concatenate([own for _, own in parts]))]


def _parts(units: Integers, count: int) -> Iterator[Booleans]:
    """None at all, if the units are too few."""
    distinct, unit_of = np.unique(units, return_inverse=True)
    part_of = np.random.default_rng(0).permutation(len(distinct))[unit_of] % count
    return (part_of == part for part in range(count if len(distinct) >= count else 0))
