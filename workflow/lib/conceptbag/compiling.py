"""Compile a numerical loop with numba, and keep the machine code for later processes."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core import registry

# For an installation and a home folder that are both read-only.
_WORKFLOW_CACHE = Path(".snakemake", "numba")


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """A decorator with the options of `numba.njit`."""

    def compile_function(function: Callable[..., Any]) -> Any:
        try:
            return numba.njit(cache=True, **options)(function)
        except RuntimeError:  # numba found no folder that it can write to
            config: Any = numba.config
            if config.CACHE_DIR or not _WORKFLOW_CACHE.parent.is_dir():
                return numba.njit(**options)(function)
            config.CACHE_DIR = str(_WORKFLOW_CACHE.resolve())
            return compile_function(function)

    return compile_function


def start_compiler() -> None:
    """Do the set-up that takes most of a process's first call, so that its forks need not."""
    registry.cpu_target.target_context.refresh()
