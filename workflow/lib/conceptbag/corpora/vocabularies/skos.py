"""SKOS and SKOS-XL (https://www.w3.org/TR/skos-reference/), in any syntax of RDF."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

from rdflib import DC, DCTERMS, OWL, RDF, RDFS, SKOS, Literal, URIRef

from conceptbag.corpora.vocabularies.entry import Entry, Name, tidy
from conceptbag.corpora.vocabularies.rdf import BASE, Statements, read_statements
from conceptbag.errors import InputError

_XL = "http://www.w3.org/2008/05/skos-xl#"
_ISO = "http://purl.org/iso25964/skos-thes#"
_MADS = "http://www.loc.gov/mads/rdf/v1#"
_GND = "https?://d-nb.info/standards/elementset/gnd#"  # the German libraries' own ontology
# A pattern for the predicates that have each role.
_ROLES = {
    "type": f"{RDF}type",
    "superclass": f"{RDFS}subClassOf",
    "name": f"({SKOS}|{_XL})prefLabel|{_GND}preferredName(ForThe.+)?",
    "other name": f"{RDFS}label",
    "synonym": f"({SKOS}|{_XL})(alt|hidden)Label|{_GND}variantName(ForThe.+)?",
    "description": f"{SKOS}(definition|scopeNote)",
    "text": f"{_XL}literalForm",
    "notation": f"{SKOS}notation|{_GND}gndIdentifier",
    "broader": f"{SKOS}broader|({_ISO}broader|{_GND}broaderTerm).+",
    "narrower": f"{SKOS}narrower|{_ISO}narrower.+",
    "top": f"{SKOS}hasTopConcept",
    "top of": f"{SKOS}topConceptOf",
    "deprecated": f"{OWL}deprecated",
    "status": "(http://publications.europa.eu/ontology/euvoc|http://www.w3.org/ns/adms)#status",
    "replaced by": f"({DCTERMS}|{DC})isReplacedBy|{_MADS}useInstead",
    "replaces": f"{DCTERMS}replaces",
}
_GND_TYPE = re.compile(f"{_GND}.+")
# The end of a status or type, as in EuroVoc, YSO, LCSH and the Getty's vocabularies.
_OUT_OF_USE = re.compile(
    r"(^|[/#])(deprecated|obsolete|retired)(concept|class|authority|subject)?$", re.IGNORECASE
)

_Links = dict[Any, list[Any]]


def read(path: Path, syntax: str) -> list[Entry]:
    """`syntax` is rdflib's name for it."""
    stated = read_statements(path, syntax, _role_of)
    broader = _both_ways(stated["broader"], stated["narrower"])
    replacements = _both_ways(stated["replaced by"], stated["replaces"])

    def names(subject: URIRef, role: str) -> list[Name]:
        """In a fixed order, since RDF has none. A tag with no region comes first."""
        # In SKOS-XL, a label is a node that has the text.
        values = (
            v for own in stated[role].get(subject, ()) for v in stated["text"].get(own, [own])
        )
        tagged = sorted({(v.language or "", tidy(v)) for v in values if isinstance(v, Literal)})
        return [Name(text, tag) for tag, text in tagged if text]

    def entry(subject: URIRef) -> Entry:
        return Entry(
            _id(subject),
            names(subject, "name") + names(subject, "other name"),
            names(subject, "synonym"),
            broader=list(map(_id, broader[subject])),
            notations=[notation.text for notation in names(subject, "notation")],
            is_deprecated=_is_deprecated(subject, stated, bool(replacements[subject])),
            replaced_by=sorted(map(_id, replacements[subject])),
            descriptions=names(subject, "description"),
        )

    concepts = _concepts(stated, broader)
    # A concept that is out of use has often lost its type, and even its description.
    others = {*stated["deprecated"], *stated["status"], *replacements} - concepts
    entries = list(map(entry, concepts))
    if not any(each.names for each in entries):
        raise InputError(f"{path.name} has no skos:Concept with a skos:prefLabel.")
    entries += [each for each in map(entry, _with_uris(others)) if each.is_deprecated]
    return sorted(entries, key=lambda each: each.id)


@lru_cache(maxsize=10_000)
def _role_of(predicate: str) -> str | None:
    return next((role for role, own in _ROLES.items() if re.fullmatch(own, predicate)), None)


def _both_ways(links: _Links, inverse: _Links) -> _Links:
    """Each subject's objects, whether the link or its inverse is stated. None links to itself."""
    pairs = [(subject, value) for subject, values in links.items() for value in values]
    pairs += [(value, subject) for subject, values in inverse.items() for value in values]
    found = defaultdict(list)
    for subject, value in pairs:
        if subject != value:
            found[subject].append(value)
    return found


def _concepts(stated: Statements, broader: _Links) -> set[URIRef]:
    """By their type or, since a subclass may be declared elsewhere, by their place in the tree."""
    placed = chain(broader, *broader.values(), stated["top of"], *stated["top"].values())
    groups = _of_type(stated, SKOS.Collection, SKOS.OrderedCollection, SKOS.ConceptScheme)
    named = stated["name"].keys() - groups
    types = set(chain.from_iterable(stated["type"].values()))
    in_gnd = _of_type(stated, *filter(_GND_TYPE.fullmatch, types))
    return _with_uris(_of_type(stated, SKOS.Concept) | named.intersection(chain(placed, in_gnd)))


def _of_type(stated: Statements, *types: URIRef) -> set[Any]:
    """The subjects that have one of these types, or a subclass of one at any depth."""
    wanted, superclasses = set(types), stated["superclass"].items()
    while more := {own for own, above in superclasses if wanted.intersection(above)} - wanted:
        wanted |= more
    return {subject for subject, own in stated["type"].items() if wanted.intersection(own)}


def _is_deprecated(subject: URIRef, stated: Statements, is_replaced: bool) -> bool:
    """owl:deprecated has the last word, whether it is true or false."""
    if flags := stated["deprecated"].get(subject):
        return any(str(flag).lower() in ("true", "1") for flag in flags)
    marks = chain(stated["status"].get(subject, ()), stated["type"].get(subject, ()))
    return is_replaced or any(map(_OUT_OF_USE.search, marks))


def _with_uris(nodes: Iterable[Any]) -> set[URIRef]:
    return {node for node in nodes if isinstance(node, URIRef)}


def _id(node: Any) -> str:
    return str(node).removeprefix(BASE)
