"""The memory and time that a job declares, from the size of its inputs."""

import os
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from conceptbag.artifacts import load_record
from conceptbag.limits import MAX_GRAM_DOCUMENTS

_BASE_MB = 400
_COMPRESSION = 4  # of an archive's text


def _input_mb(files: Any) -> float:
    """Raises FileNotFoundError until the inputs exist, on which Snakemake asks again later."""
    sizes = {path: os.stat(path).st_size for path in map(str, files)}  # noqa: PTH116
    packed = (".gz", ".tgz", ".zip", ".xlsx", ".bz2", ".xz")
    return (
        sum(size * (_COMPRESSION if p.endswith(packed) else 1) for p, size in sizes.items()) / 1e6
    )


def memory(times_input: float, extra_mb: int = 0) -> Callable[..., int]:
    """A retry asks for more."""

    def mem_mb(wildcards: Any, input: Any, attempt: int) -> int:
        return attempt * round(_BASE_MB + extra_mb + times_input * _input_mb(input))

    return mem_mb


class _FoldSize(NamedTuple):
    training: int
    documents: int
    inner_folds: int


@cache
def _fold_size(split_file: str) -> _FoldSize:
    train, test, inner_fold = load_record(split_file, ("train", "test", "inner_fold")).values()
    return _FoldSize(len(train), len(train) + len(test), int(inner_fold.max()) + 1)


def gram_mb(documents: int) -> int:
    return round(8 * documents**2 / 1e6) if documents <= MAX_GRAM_DOCUMENTS else 0


def model_memory(wildcards: Any, input: Any, attempt: int) -> int:
    size = _fold_size(str(input.split))
    # Word clusters have a matrix of their own for each inner fold.
    copies = 1 + size.inner_folds * wildcards.representation.startswith("ib-")
    return memory(12, copies * gram_mb(size.training))(wildcards, input, attempt)


def dense_memory(wildcards: Any, input: Any, attempt: int) -> int:
    """For a job whose dense output can be far larger than its sparse inputs."""
    documents = _fold_size(str(input.split)).documents
    return memory(4, min(5000, 400 + documents // 4))(wildcards, input, attempt)


def threads_by_size(wildcards: Any, input: Any) -> int:
    """A thread for every 3,000 training documents: a small fit is better run beside others."""
    split_file = str(input.split)
    return min(8, 1 + _fold_size(split_file).training // 3000) if os.path.exists(split_file) else 1  # noqa: PTH110


def minutes(wildcards: Any, input: Any, attempt: int) -> int:
    """A generous limit, for a cluster's scheduler."""
    return attempt * round(20 + _input_mb(input))
