"""From token vectors to a text's vector, in the modes of sentence-transformers."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from conceptbag.arrays.matrices import Floats

# Each takes texts by tokens by dimensions, and the tokens' positions, which count from 1.
MODES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "cls": lambda tokens, _: tokens[:, 0],
    "max": lambda tokens, _: tokens.max(axis=1),
    "mean": lambda tokens, _: tokens.mean(axis=1),
    "mean_sqrt_len_tokens": lambda tokens, _: tokens.sum(axis=1) / tokens.shape[1] ** 0.5,
    "weightedmean": lambda tokens, positions: np.average(tokens, axis=1, weights=positions),
    "lasttoken": lambda tokens, _: tokens[:, -1],
}
# The older form of a config has a flag for each. Their vectors are joined in this order.
_FLAGS = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}


def modes_of(config: dict[str, Any]) -> list[str]:
    named = config.get("pooling_mode") or [mode for key, mode in _FLAGS.items() if config.get(key)]
    return [named] if isinstance(named, str) else list(named) or ["mean"]


def pool(tokens: Floats, modes: Sequence[str], skipped: int = 0) -> Floats:
    """Pool the vectors of unpadded texts of one length, without a prompt's `skipped` tokens."""
    positions = np.arange(skipped, tokens.shape[1], dtype=np.float32) + 1
    return np.hstack([MODES[mode](tokens[:, skipped:], positions) for mode in modes])
