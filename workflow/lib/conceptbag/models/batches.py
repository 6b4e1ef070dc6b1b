"""Batches of texts, bounded both in number and in characters."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

# Each batch looks up its distinct words once, so a small one costs more for each text.
_BATCH_TEXTS = 2000
_BATCH_CHARACTERS = 3_000_000


def in_batches(
    items: Iterable[Any], length: Callable[[Any], int] = len, has_paused: Callable[[], bool] = bool
) -> Iterator[list[Any]]:
    """When the items' source has paused, the batch ends, and an empty one follows to say so."""
    batch, characters = [], 0
    for item in items:
        batch.append(item)
        characters += length(item)
        is_pause = has_paused()
        if is_pause or len(batch) >= _BATCH_TEXTS or characters >= _BATCH_CHARACTERS:
            yield from [batch, []] if is_pause else [batch]
            batch, characters = [], 0
    if batch:
        yield batch
