"""From MEDLINE citations of any format to documents that are labelled by MeSH headings."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from conceptbag.corpora.document import Document
from conceptbag.corpora.raw.reader_input import ReaderInput, listing
from conceptbag.corpora.vocabularies.mesh import chosen_classes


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
    group: str | None = None
    date: str | None = None


def starred_heading(entry: str) -> Heading:
    """Read `*Heart/surgery` or `Heart/*surgery`: a star anywhere marks a major topic."""
    return Heading(entry.split("/")[0].strip("* "), "*" in entry)


def label_citations(citations: Iterable[Citation], reader_input: ReaderInput) -> Iterator[Document]:
    if reader_input.keep_all:
        for citation in citations:
            own = citation.id, citation.title, citation.abstract, None, citation.split
            yield Document(*own, citation.group, citation.date)
        return
    settings = reader_input.settings
    classes_of, takes_all = chosen_classes(reader_input), settings.all_headings
    has_classes = takes_all or bool(classes_of)
    found: set[str] = set()
    for citation in usable(citations, reader_input):
        names = [each.name for each in citation.headings if each.major or not settings.major_only]
        if takes_all:
            labels = set(filter(None, names))
        else:
            labels = {label for name in names for label in classes_of.get(name.casefold(), ())}
        found |= labels
        if has_classes and not labels and settings.others == "drop":
            topic = " as a major topic" if settings.major_only else ""
            reader_input.count(f"Records dropped for having none of the headings{topic}")
            continue
        # A record that NLM has not indexed is not known to be outside the classes.
        is_negative = has_classes and citation.headings and settings.others == "negative"
        known = sorted(labels) if labels or is_negative else None
        rest = citation.split, citation.group, citation.date
        yield Document(citation.id, citation.title, citation.abstract, known, *rest)
    absent = [name for name in settings.headings if name.strip() not in found]
    if absent and not takes_all:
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
