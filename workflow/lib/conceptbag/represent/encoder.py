"""Sentence embeddings from a pretrained model. Needs the extra "encoder"."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import nullcontext
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from conceptbag.arrays.matrices import Floats, unit_rows
from conceptbag.artifacts import Record
from conceptbag.errors import InputError
from conceptbag.io.progress import progress
from conceptbag.represent.encoding.revisions import open_as_before, open_newest
from conceptbag.represent.encoding.spec import EncoderSpec

_TEXTS_SORTED_AT_ONCE = 8192
_TEXTS_READ_AT_ONCE = 64
_TOKENS_A_BATCH = 512  # more no longer fit a core's cache, and are no faster


class Encoder:
    """Takes texts to vectors of unit length, in the way that the model's own files ask for.

    `spec` says which revision that is and how it is read. Given the `spec` of an earlier encoder,
    this one gives the same vectors, or refuses.
    """

    def __init__(self, model: str, spec: Record | None = None) -> None:
        self._model = model
        self._network = open_as_before(model, EncoderSpec(**spec)) if spec else open_newest(model)
        self.spec: Record = self._network.spec.record()

    def __call__(self, texts: Sequence[str], threads: int = 1) -> Floats:
        """The batches depend on the texts alone, so the number of threads changes no vector."""
        if not len(texts):
            return self([""])[:0]
        vectors = np.empty(0, np.float32)
        one_thread_a_batch = getattr(self._network, "one_thread_a_batch", nullcontext)
        with one_thread_a_batch(), ThreadPoolExecutor(threads) as pool:
            for row, vector in progress(self._embed(texts, pool), "Encoding", len(texts)):
                if not vectors.size:
                    vectors = np.empty((len(texts), len(vector)), np.float32)
                vectors[row] = vector
        return vectors

    def _embed(self, texts: Sequence[str], pool: Executor) -> Iterator[tuple[int, Floats]]:
        for start in range(0, len(texts), _TEXTS_SORTED_AT_ONCE):
            parts = _in_parts(texts[start : start + _TEXTS_SORTED_AT_ONCE], _TEXTS_READ_AT_ONCE)
            read: Any = chain.from_iterable(pool.map(self._network.read, parts))
            by_length = defaultdict(list)
            for row, (length, tokens) in enumerate(read, start):
                by_length[length].append((row, tokens))
            # A batch's texts are of one length, so none is padded. The longest go first, so that
            # the threads end together.
            batches = [
                batch
                for length in sorted(by_length, reverse=True)
                for batch in _in_parts(by_length[length], self._batch_size(length))
            ]
            yield from chain.from_iterable(pool.map(self._embed_batch, batches))

    def _batch_size(self, length: int) -> int:
        return max(1, _TOKENS_A_BATCH // max(1, length)) if self._network.spec.in_batches else 1

    def _embed_batch(self, batch: Sequence[tuple[int, Any]]) -> list[tuple[int, Floats]]:
        rows, tokens = zip(*batch, strict=True)
        vectors = self._network.embed(tokens)[:, : self._network.spec.dimensions]
        if not np.isfinite(vectors).all():
            raise InputError(
                f"The encoder {self._model} gives a vector that is not a number. "
                "Download it again, in full precision."
            )
        return list(zip(rows, unit_rows(vectors), strict=True))


class UsesEncoder:
    """For a fitted scorer: opens the encoder that it was fitted with, on first use."""

    encoder: str | None
    encoder_spec: Record | None

    def embed(self, texts: Sequence[str], threads: int = 1) -> Floats:
        return self._encoder(texts, threads)

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(str(self.encoder), self.encoder_spec)


def lasting_name(model: str) -> str:
    """A name that finds the same encoder from any working folder."""
    return str(Path(model).resolve()) if Path(model).is_dir() else model


def _in_parts(items: Sequence[Any], size: int) -> list[Sequence[Any]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
