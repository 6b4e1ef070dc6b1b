"""Batches of texts, bounded both in number and in characters."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

# Each batch looks up its distinct words once, so a small one costs more for each text.
_BATCH_TEXTS = 4000
_BATCH_CHARACTERS = 6_000_000


def in_batches(items: Iterable[Any], length: Callable[[Any], int] = len) -> Iterator[list[Any]]:
    batch, characters = [], 0
    for item in items:
        batch.append(item)
        characters += length(item)
        if len(batch) >= _BATCH_TEXTS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
