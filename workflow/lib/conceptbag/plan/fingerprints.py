"""A hash of the source that a job runs, so that editing a stage reruns that stage."""

import ast
import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# These change no result, or only through the settings, which a job's params hold anyway.
_PLUMBING = ("errors", "jobs", "progress", "storage", "settings")


def _file_of(module: str) -> Path | None:
    package, *parts = module.split(".")
    if package != _PACKAGE.name or not parts or parts[0] in _PLUMBING:
        return None
    path = _PACKAGE.joinpath(*parts)
    return next((f for f in (path.with_suffix(".py"), path / "__init__.py") if f.is_file()), None)


@cache
def _imports(file: Path) -> list[Path]:
    modules = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.module:
            modules += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
    return list(filter(None, map(_file_of, modules)))


def source_files(script: Path, modules: Iterable[str] = ()) -> set[Path]:
    """A script, some modules that it loads by name, and all of the library that they import."""
    found: set[Path] = set()
    waiting = [script, *filter(None, map(_file_of, modules))]
    while waiting:
        file = waiting.pop()
        if file not in found:
            found.add(file)
            waiting += _imports(file)
    return found


@cache
def fingerprint(script: Path, modules: tuple[str, ...] = ()) -> str:
    digests = sorted(hashlib.sha256(f.read_bytes()).digest() for f in source_files(script, modules))
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]
