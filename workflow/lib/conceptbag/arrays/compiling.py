"""Compile a numerical loop with numba, and keep the machine code for later processes."""

import hashlib
import inspect
import sys
from collections.abc import Callable
from functools import cache
from numbers import Number
from pathlib import Path
from typing import Any

import numba
from numba.core import registry

_LOOPS: dict[tuple[str, str], Any] = {}  # by module and name


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """A decorator with the options of `numba.njit`."""

    def compile_function(function: Callable[..., Any]) -> Any:
        # Numba names a cache file after the function, and notices only edits to its own module.
        function.__qualname__ += f"_{_digest_of_imports(function)}"
        try:
            loop = numba.njit(cache=True, **options)(function)
        except RuntimeError:  # numba found no folder that it can write to
            loop = numba.njit(**options)(function)
        _LOOPS[function.__module__, function.__name__] = loop
        return loop

    return compile_function


def _digest_of_imports(function: Callable[..., Any]) -> str:
    """A hash of what the function's machine code may hold from the package's other modules.

    That is their constants, and their compiled functions with all that those hold in turn.
    """
    package, digest = function.__module__.partition(".")[0], hashlib.sha256()
    for value in function.__globals__.values():
        parts = value if isinstance(value, tuple) else [value]
        if all(isinstance(part, Number) for part in parts):
            digest.update(repr(value).encode())
        elif inspect.ismodule(value) or type(value).__module__.startswith("numba."):
            module = getattr(value, "__module__", None) or getattr(value, "__name__", "")
            if module.partition(".")[0] == package:
                digest.update(Path(inspect.getfile(sys.modules[module])).read_bytes())
                digest.update(getattr(value, "__qualname__", "").encode())
    return digest.hexdigest()[:12]


@cache
def start_compiler() -> None:
    """Do the set-up that takes most of a process's first call, so that its forks need not."""
    registry.cpu_target.target_context.refresh()


def loaded_loops() -> list[Any]:
    """Which loops this process has run, and on which types of arguments."""
    return [(key, types) for key, loop in _LOOPS.items() for types in loop.signatures]


def load_loops(loaded: list[Any]) -> None:
    """Load another process's `loaded_loops` from the cache. Their modules must be imported."""
    for key, types in loaded:
        _LOOPS[key].compile(types)
