"""The hash of a Python file's code, and the names that it imports."""

import ast
import hashlib
import json
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from conceptbag.io.storage import write_text

# A saved result is of no use to another Python, or to another version of this file.
_PARSER = sys.version.encode() + Path(__file__).read_bytes()


class Source(NamedTuple):
    digest: str  # of the code, without comments, docstrings or layout
    imports: list[str]


@cache
def read_source(file: Path) -> Source:
    """Parsing the whole package takes seconds, so each result is saved beside the bytecode."""
    code = file.read_bytes()
    key = hashlib.sha256(_PARSER + code).hexdigest()
    saved = file.parent / "__pycache__" / f"{file.stem}.digest.json"
    with suppress(OSError, ValueError, KeyError):
        return Source(*json.loads(saved.read_bytes())[key])
    source = _parse(code)
    with suppress(OSError):  # the package's folder may be read-only
        write_text(saved, json.dumps({key: source}))
    return source


def _parse(code: bytes) -> Source:
    tree, imports = ast.parse(code), []
    typing_only: set[ast.AST] = set()  # imports that never run
    for node in ast.walk(tree):
        if node in typing_only:
            continue
        if isinstance(node, ast.ImportFrom) and node.module:
            imports += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING":
            typing_only.update(node.body)
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = node.body[ast.get_docstring(node, clean=False) is not None :]
    return Source(hashlib.sha256(ast.unparse(tree).encode()).hexdigest(), imports)
