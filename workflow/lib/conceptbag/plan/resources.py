"""The memory and time that a job declares, from the size of its inputs."""

import os
from collections.abc import Callable
from functools import cache
from typing import Any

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


@cache
def _fold_size(split_file: str) -> tuple[int, int]:
    split = load_record(split_file, only=("train", "test"))
    return len(split["train"]), len(split["test"])


def gram_mb(documents: int) -> int:
    return round(8 * documents**2 / 1e6) if documents <= MAX_GRAM_DOCUMENTS else 0


def model_memory(wildcards: Any, input: Any, attempt: int) -> int:
    gram = gram_mb(_fold_size(str(input.split))[0])
    return memory(8, gram)(wildcards, input, attempt)


def dense_memory(wildcards: Any, input: Any, attempt: int) -> int:
    """For a job whose dense output can be far larger than its sparse inputs."""
    documents = sum(_fold_size(str(input.split)))
    return memory(4, min(5000, 400 + documents // 10))(wildcards, input, attempt)


def threads_by_size(wildcards: Any, input: Any) -> int:
    """A thread for every 3,000 training documents: a small fit is better run beside others."""
    split_file = str(input.split)
    return min(8, 1 + _fold_size(split_file)[0] // 3000) if os.path.exists(split_file) else 1  # noqa: PTH110


def minutes(wildcards: Any, input: Any, attempt: int) -> int:
    """A generous limit, for a cluster's scheduler."""
    return attempt * round(20 + _input_mb(input))
