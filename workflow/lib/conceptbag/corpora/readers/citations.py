"""From MEDLINE citations of any format to documents that are labelled by MeSH headings."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from conceptbag.corpora.document import Document
from conceptbag.corpora.mesh import read_tree, subtree_classes
from conceptbag.corpora.reader_input import ReaderInput, listing
from conceptbag.errors import InputError


class Heading(NamedTuple):
    name: str
    major: bool


class Citation(NamedTuple):
    id: str
    title: str
    abstract: str
    languages: list[str]
    headings: list[Heading]
    split: str | None = None


def starred_heading(entry: str) -> Heading:
    """Read `*Heart/surgery` or `Heart/*surgery`: a star anywhere marks a major topic."""
    return Heading(entry.split("/")[0].strip("* "), "*" in entry)


def label_citations(citations: Iterable[Citation], reader_input: ReaderInput) -> Iterator[Document]:
    if reader_input.keep_all:
        for citation in citations:
            yield Document(citation.id, citation.title, citation.abstract, None, citation.split)
        return
    settings = reader_input.settings
    classes_of = _classes_by_heading(reader_input)
    found: set[str] = set()
    for citation in usable(citations, reader_input):
        labels = {
            label
            for heading in citation.headings
            if heading.major or not settings.major_only
            for label in classes_of.get(heading.name.casefold(), ())
        }
        found |= labels
        if classes_of and not labels and settings.others == "drop":
            topic = " as a major topic" if settings.major_only else ""
            reader_input.count(f"Records dropped for having none of the headings{topic}")
            continue
        # A record that NLM has not indexed is not known to be outside the classes.
        is_negative = classes_of and citation.headings and settings.others == "negative"
        known = sorted(labels) if labels or is_negative else None
        yield Document(citation.id, citation.title, citation.abstract, known, citation.split)
    if absent := [name for name in settings.headings if name.strip() not in found]:
        reader_input.remarks.append(f"Headings that no record has: {listing(absent, '; ')}.")


def usable(citations: Iterable[Citation], reader_input: ReaderInput) -> Iterator[Citation]:
    """The citations that pass the filters on abstract and language, each once."""
    settings = reader_input.settings
    languages = {language.lower() for language in settings.languages}
    seen = set()
    for citation in citations:
        reader_input.records += 1
        if settings.require_abstract and not citation.abstract:
            reader_input.count("Records dropped for having no abstract")
        elif languages and languages.isdisjoint(citation.languages):
            reader_input.count(
                f"Records dropped for a language other than {listing(sorted(languages))}"
            )
        elif citation.id in seen:
            reader_input.count("Records dropped for repeating an earlier record's id")
        else:
            seen.add(citation.id)
            yield citation


def _classes_by_heading(reader_input: ReaderInput) -> dict[str, set[str]]:
    settings = reader_input.settings
    if not settings.subtree:
        return {name.strip().casefold(): {name.strip()} for name in settings.headings}
    if reader_input.mesh_tree is None:
        raise InputError(
            f"A subtree needs the MeSH tree file. Set {reader_input.key('mesh_tree')}."
        )
    tree = read_tree(reader_input.mesh_tree)
    if unknown := [root for root in settings.subtree if not tree.places(root)]:
        raise InputError(
            f'{reader_input.mesh_tree} has no heading or tree number "{unknown[0]}". '
            f"Check {reader_input.key('subtree')}."
        )
    roots = [number for root in settings.subtree for number in tree.places(root)]
    return subtree_classes(tree, roots, settings.depth)
