"""Compile a numerical loop with numba, and keep the machine code for later processes."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core import registry


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """A decorator with the options of `numba.njit`."""

    def compile_function(function: Callable[..., Any]) -> Any:
        try:
            return numba.njit(cache=True, **options)(function)
        except RuntimeError:  # numba found no folder that it can write to
            return numba.njit(**options)(function)

    return compile_function


def start_compiler() -> None:
    """Do the set-up that takes most of a process's first call, so that its forks need not."""
    registry.cpu_target.target_context.refresh()
