"""SKOS, as Turtle, N3, N-Triples or RDF/XML."""

import logging
from collections import defaultdict
from pathlib import Path
from typing import Any

from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, URIRef
from rdflib.plugins.stores.memory import Memory

from conceptbag.corpora.document import one_line
from conceptbag.corpora.raw.files import open_bytes, open_text, side_input
from conceptbag.corpora.vocabularies.entry import Entry, Name, tidy
from conceptbag.corpora.vocabularies.language_codes import language_code
from conceptbag.errors import InputError

_NAMES = (SKOS.prefLabel, RDFS.label)
_SYNONYMS = (SKOS.altLabel, SKOS.hiddenLabel)
_PREDICATES = (RDF.type, OWL.deprecated, SKOS.broader, SKOS.narrower, *_NAMES, *_SYNONYMS)
# In place of the file's own address, so that a relative id does not change with its folder.
_BASE = "file:///vocabulary/"

# It would print a traceback for each malformed date, and we read none.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)


class _Statements(Memory):
    """Keeps only what is read, and builds no index: a fraction of a graph's time and memory."""

    def __init__(self) -> None:
        super().__init__()
        self.objects: dict[Any, dict[Any, list[Any]]] = {each: {} for each in _PREDICATES}

    def add(self, triple: Any, context: Any, quoted: bool = False) -> None:
        subject, predicate, value = triple
        if predicate in self.objects and not quoted:
            self.objects[predicate].setdefault(subject, []).append(value)


def read(path: Path, syntax: str) -> list[Entry]:
    """`syntax` is rdflib's name for it."""
    objects = _statements(path, syntax).objects
    deprecated = {
        subject
        for subject, values in objects[OWL.deprecated].items()
        if any(str(value).lower() in ("true", "1") for value in values)
    }
    broader = defaultdict(list, objects[SKOS.broader])
    for parent, children in objects[SKOS.narrower].items():
        for child in children:
            broader[child].append(parent)

    def names(subject: URIRef, predicates: tuple[URIRef, ...]) -> list[Name]:
        return [name for each in predicates for name in _names(objects[each].get(subject, []))]

    concept = SKOS.Concept
    entries = [
        Entry(_id(each), names(each, _NAMES), names(each, _SYNONYMS), [*map(_id, broader[each])])
        for each, types in objects[RDF.type].items()
        if concept in types and isinstance(each, URIRef) and each not in deprecated
    ]
    if not any(entry.names for entry in entries):
        raise InputError(f"{path.name} has no skos:Concept with a skos:prefLabel.")
    return sorted(entries, key=lambda entry: entry.id)


def _statements(path: Path, syntax: str) -> _Statements:
    statements = _Statements()
    # rdflib gets the content and never an address. Python's SAX loads no external entity.
    with open_bytes(path) if syntax == "xml" else open_text(side_input(path)) as stream:
        content = stream.read()
    try:
        Graph(statements).parse(data=content, format=syntax, publicID=_BASE)
    except Exception as error:  # its parsers raise errors of many kinds, even IndexError
        reason = one_line(str(error).partition(" at ^ in")[0])[:200].rstrip(".:")
        raise InputError(f"{path.name} cannot be read as SKOS ({syntax}): {reason}.") from error
    return statements


def _id(node: Any) -> str:
    return str(node).removeprefix(_BASE)


def _names(values: list[Any]) -> list[Name]:
    """In a fixed order, since RDF has none. A tag with no region comes first."""
    tagged = sorted((v.language or "", tidy(v)) for v in values if isinstance(v, Literal))
    return [Name(text, language_code(tag)) for tag, text in tagged if text]
