"""A small neural network that takes a row of evidence to log odds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit

from conceptbag.arrays.matrices import Booleans, Floats
from conceptbag.artifacts import Artifact

_BATCH = 512
_LEAST_STEPS, _MOST_STEPS = 1000, 20_000
_RATE = 0.01
# The fewer the true rows, the more the weights decay.
_LEAST_DECAY, _DECAY_BY_EXAMPLES, _MOST_DECAY = 0.05, 1500, 5
_ROWS_AT_ONCE = 2048
_TILE = 64  # rows; BLAS rounds a ragged edge in another way, so that equal rows would differ


@dataclass(frozen=True)
class Network(Artifact):
    weights: list[Floats]
    biases: list[Floats]

    def __call__(self, columns: Sequence[Any]) -> Floats:
        """Each row's log odds. The rows come as columns, and are put together a few at a time."""
        log_odds = np.empty(len(columns[0]), np.float32)
        for start in range(0, len(log_odds), _ROWS_AT_ONCE):
            size = min(_ROWS_AT_ONCE, len(log_odds) - start)
            values = np.zeros((len(columns), size + -size % _TILE), np.float32)
            for own, column in zip(values, columns, strict=True):
                own[:size] = column[start : start + size]
            log_odds[start : start + size] = self.layers(values)[-1][0, :size]
        return log_odds

    def layers(self, columns: Floats) -> list[Floats]:
        """The input and each layer's output, as units by rows."""
        values = [columns]
        for number, (weights, biases) in enumerate(zip(self.weights, self.biases, strict=True), 1):
            sums = weights.T @ values[-1]
            sums += biases[:, None]
            values.append(np.maximum(sums, 0, out=sums) if number < len(self.weights) else sums)
        return values


def fit_network(
    rows: Floats, targets: Booleans, counts: Floats, seed: int, hidden: Sequence[int], epochs: int
) -> Network:
    """Minimise the log loss by AdamW, at a falling rate. A row stands for `counts` rows."""
    rng = np.random.default_rng(seed)
    # One imagined row of each kind keeps the odds finite where the others are all of one kind.
    typical = rows.sum(axis=0, dtype=float, keepdims=True) / max(1, len(rows))
    rows = np.vstack([rows, typical, typical], dtype=np.float32)
    targets, counts = np.append(targets, [True, False]), np.append(counts, np.ones(2, np.float32))
    mean = rows.mean(axis=0, dtype=float)
    rows -= mean.astype(np.float32)
    spread = np.sqrt(np.einsum("ij,ij->j", rows, rows, dtype=float) / len(rows))
    scale = np.where(spread > 1e-4, 1 / np.maximum(spread, 0.05), 0)
    rows *= scale.astype(np.float32)
    sizes = [rows.shape[1], *hidden, 1]
    weights = [
        rng.normal(0, inputs**-0.5, (inputs, outputs)).astype(np.float32)
        for inputs, outputs in zip(sizes, sizes[1:], strict=False)
    ]
    network = Network(weights, [np.zeros(size, np.float32) for size in sizes[1:]])
    network.biases[-1] += np.log(counts[targets].sum() / counts[~targets].sum())
    parts = [*network.weights, *network.biases]
    drifts, squares = ([np.zeros_like(part) for part in parts] for _ in range(2))
    steps = int(np.clip(epochs * len(rows) // _BATCH, _LEAST_STEPS, _MOST_STEPS))
    decay = min(_LEAST_DECAY + _DECAY_BY_EXAMPLES / int(targets.sum()), _MOST_DECAY)
    for step in range(1, steps + 1):
        batch = rng.integers(len(rows), size=_BATCH)
        rate = _RATE * min(step / 50, 1 - step / (steps + 1))
        gradients = _gradients(network, rows.take(batch, axis=0), targets[batch], counts[batch])
        for part, drift, square, gradient in zip(parts, drifts, squares, gradients, strict=True):
            drift += 0.1 * (gradient - drift)
            square += max(0.01, 1 / step) * (gradient * gradient - square)
            part -= rate * (drift / (np.sqrt(square) + 1e-6) + decay * (part.ndim - 1) * part)
    # The first layer takes over the scaling, so that the network reads plain rows.
    weights[0] *= scale[:, None]
    network.biases[0] -= mean @ weights[0]
    return network


def _gradients(network: Network, rows: Floats, targets: Booleans, counts: Floats) -> list[Floats]:
    """Of the summed loss: for each layer's weights, and then for each layer's biases."""
    *inputs, log_odds = network.layers(rows.T)
    errors = (expit(log_odds) - targets) * counts
    on_weights, on_biases = [], []
    for values, weights in zip(inputs[::-1], network.weights[::-1], strict=True):
        on_weights.append(values @ errors.T)
        on_biases.append(errors.sum(axis=1))
        if values is not inputs[0]:
            errors = (weights @ errors) * (values > 0)
    return [*on_weights[::-1], *on_biases[::-1]]
