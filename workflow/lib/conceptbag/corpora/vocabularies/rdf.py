"""The statements of an RDF file, read with no other file or address opened."""

import json
import logging
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import rdflib
from rdflib.plugins.stores.memory import Memory

from conceptbag.corpora.document import one_line
from conceptbag.corpora.raw.files import as_text, open_bytes, side_input
from conceptbag.corpora.raw.reader_input import shortened
from conceptbag.errors import InputError

# In place of the file's own address, so that a relative id does not change with its folder.
BASE = "file:///vocabulary/"

Statements = dict[str, dict[Any, list[Any]]]  # the objects, by role and then by subject

# It would print a traceback for each malformed date, and we read none.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)


class _Store(Memory):
    """Keeps only what is read, and builds no index: a fraction of a graph's time and memory."""

    def __init__(self, role_of: Callable[[str], str | None]) -> None:
        super().__init__()
        self._role_of = role_of
        self.statements: Statements = defaultdict(dict)

    def add(self, triple: Any, context: Any, quoted: bool = False) -> None:
        subject, predicate, value = triple
        if not quoted and (role := self._role_of(predicate)):
            self.statements[role].setdefault(subject, []).append(value)


def read_statements(path: Path, syntax: str, role_of: Callable[[str], str | None]) -> Statements:
    """`syntax` is rdflib's name for it. `role_of` takes a predicate, and gives None to skip it."""
    store = _Store(role_of)
    # rdflib gets the content and never an address. Python's SAX loads no external entity.
    with open_bytes(path) as stream, as_text(stream, path.name, side_input(path)) as text:
        content: Any = (stream if syntax == "xml" else text).read()
    # Otherwise a notation 004 that is typed as a number would become 4.
    normalises, rdflib.NORMALIZE_LITERALS = rdflib.NORMALIZE_LITERALS, False
    try:
        if syntax == "json-ld":
            content = json.loads(content, object_hook=_with_own_context)
            content = content if isinstance(content, dict) else {"@graph": content}
        rdflib.Graph(store).parse(data=content, format=syntax, publicID=BASE)
    except Exception as error:  # its parsers raise errors of many kinds, even IndexError
        reason = one_line(str(error).partition(" at ^ in")[0])[:200].rstrip(".:")
        raise InputError(f"{path.name} cannot be read as SKOS ({syntax}): {reason}.") from error
    finally:
        rdflib.NORMALIZE_LITERALS = normalises
    return store.statements


def _with_own_context(node: dict[str, Any]) -> dict[str, Any]:
    """Refuse a JSON-LD object that refers to a context, which rdflib would fetch."""
    contexts = [node.get("@context"), node.get("@import")]
    for context in contexts:
        if isinstance(context, list):
            contexts += context
        elif isinstance(context, str):
            raise ValueError(
                f'its context is at "{shortened(context)}", and nothing is fetched. Put that '
                "context's content in place of the address, or give the vocabulary as Turtle"
            )
    return node
