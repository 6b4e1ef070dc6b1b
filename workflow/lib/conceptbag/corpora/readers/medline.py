"""PubMed's exports: XML, or the tagged text of .nbib files. One file, or a folder of them."""

import re
from collections.abc import Iterable, Iterator
from typing import IO, cast

from Bio import Medline
from lxml import etree

from conceptbag.corpora.document import Document, one_line
from conceptbag.corpora.raw.files import as_lines, input_kind, members, reporting_damage, suffix
from conceptbag.corpora.raw.reader_input import ReaderInput, shortened
from conceptbag.corpora.raw.recognition import REFERENCES, Kind
from conceptbag.corpora.raw.trimmed_articles import TrimmedArticles
from conceptbag.corpora.raw.xml_records import xml_records
from conceptbag.corpora.readers.citations import Citation, Heading, label_citations, starred_heading
from conceptbag.corpora.readers.revisions import Revision, current_citations
from conceptbag.errors import InputError

RECORD_TAGS = ("PubmedArticle", "PubmedBookArticle")
_DELETION_TAGS = ("DeleteCitation", "DeleteDocument")
UNDELIVERED_TAG = "Undelivered"  # Our mark, in a query's result, for a record that was withheld.
_MONTHS = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|0[1-9]|1[0-2]"
_PUBLISHED = re.compile(rf"\d{{4}}( ({_MONTHS})\b( \d\d?\b)?)?")


def read(reader_input: ReaderInput) -> Iterator[Document]:
    return label_citations(read_citations(reader_input), reader_input)


def read_citations(reader_input: ReaderInput) -> Iterator[Citation]:
    revisions = _revisions(reader_input)
    if reader_input.keep_all or reader_input.is_glance:
        return (each.citation for each in revisions if each.citation)
    return current_citations(revisions, reader_input)


def _revisions(reader_input: ReaderInput) -> Iterator[Revision]:
    if reader_input.more_paths:
        _refuse_other_exports(reader_input)
    found = 0
    for name, stream in members(reader_input):
        before = found
        with reporting_damage(name):
            # NLM puts a page of statistics beside each update file.
            read = _xml if is_xml(stream) and suffix(name) != ".html" else _text
            for revision in read(stream, name.name, reader_input):
                found += 1
                yield revision
        reader_input.count("Files with no PubMed record skipped", found == before)
    if not found:
        raise InputError(
            f"{reader_input.source} holds no PubMed records. Export them as XML, or save them from "
            'PubMed in its format "PubMed". Export references from elsewhere as RIS or BibTeX.'
        )


def _refuse_other_exports(reader_input: ReaderInput) -> None:
    """To skip one, like the checksums among NLM's files, would lose all its records."""
    for given in reader_input.unnoted().each_path():
        if given.file.is_file() and (kind := input_kind(given)) in (*REFERENCES, Kind.TABLE):
            raise InputError(
                f"{given.source} looks like {kind}, which cannot be read as PubMed's records. "
                "Leave it out, or export all the files as RIS."
            )


def is_xml(stream: IO[bytes]) -> bool:
    start = stream.read(4096)
    stream.seek(0)
    return start.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")


def _xml(stream: IO[bytes], name: str, reader_input: ReaderInput) -> Iterator[Revision]:
    if reader_input.keep_all:
        stream = cast(IO[bytes], TrimmedArticles(stream))
    for record in xml_records(stream, name, *RECORD_TAGS, *_DELETION_TAGS, UNDELIVERED_TAG):
        if record.tag == UNDELIVERED_TAG:
            reader_input.count("Records that PubMed found but did not deliver")
        elif record.tag in _DELETION_TAGS:
            for pmid in record.iterchildren("PMID"):
                yield Revision(_content(pmid), _version(pmid), name, "", None)
        else:
            yield _xml_revision(record, name, reader_input)


def _version(pmid: etree._Element | None) -> int:
    version = "" if pmid is None else pmid.get("Version", "")
    return int(version[:9]) if version.isdecimal() else 1


def _xml_revision(record: etree._Element, name: str, reader_input: ReaderInput) -> Revision:
    citation = _child(record, "MedlineCitation", "BookDocument")
    if citation is None or not (pmid := _content(_child(citation, "PMID"))):
        raise InputError(f"The record at line {record.sourceline} of {name} has no PMID.")
    article = next(citation.iterchildren("Article"), citation)
    title = _content(_child(article, "ArticleTitle")) or _content(article.find("Book/BookTitle"))
    abstract = " ".join(map(_content, _grandchildren(article, "Abstract", "AbstractText")))
    languages = [_content(language).lower() for language in article.iterchildren("Language")]
    # Headings are most of the work, and half of MEDLINE is dropped for want of an abstract.
    needs_headings = not reader_input.keep_all and (
        abstract or not reader_input.settings.require_abstract
    )
    headings = _headings(citation) if needs_headings else []
    parts = _grandchildren(citation, "DateRevised", "*")
    date = "".join((part.text or "").strip().zfill(2) for part in parts)
    found = Citation(pmid, title, abstract.strip(), languages, headings)
    if reader_input.settings.group or reader_input.settings.date:
        first = next(iter(_grandchildren(article, "AuthorList", "Author")), None)
        author = (
            () if first is None else first.iterchildren("LastName", "Initials", "CollectiveName")
        )
        published = next(article.iter("PubDate"), ())
        found = _with_group_and_date(
            found,
            reader_input,
            " ".join(map(_content, author)),
            _content(citation.find("MedlineJournalInfo/MedlineTA")),
            " ".join(map(_content, published)),
        )
    return Revision(pmid, _version(_child(citation, "PMID")), name, date, found)


def _with_group_and_date(
    citation: Citation, reader_input: ReaderInput, first_author: str, journal: str, published: str
) -> Citation:
    """Of a span such as 1979 Jul-Aug or 1979 Winter, the start that it states."""
    group, date = reader_input.settings.group, _PUBLISHED.search(published)
    return citation._replace(
        group=first_author if group == "author" else journal, date=date[0] if date else None
    )


def _headings(citation: etree._Element) -> list[Heading]:
    return [
        Heading(_content(entry[0]), any(part.get("MajorTopicYN") == "Y" for part in entry))
        for entry in _grandchildren(citation, "MeshHeadingList", "MeshHeading")
        if len(entry)
    ]


# These two take a fraction of the time of `find` and `iterfind`.
def _child(parent: etree._Element, *tags: str) -> etree._Element | None:
    return next(parent.iterchildren(*tags), None)


def _grandchildren(parent: etree._Element, tag: str, inner_tag: str) -> Iterable[etree._Element]:
    child = _child(parent, tag)
    return () if child is None else child.iterchildren(inner_tag)


def _content(element: etree._Element | None) -> str:
    """The text with that of inline markup, such as italics and MathML."""
    if element is None:
        return ""
    return one_line("".join(element.itertext()) if len(element) else element.text or "")


def _text(stream: IO[bytes], name: str, reader_input: ReaderInput) -> Iterator[Revision]:
    with as_lines(stream, name, reader_input) as lines:
        for record in Medline.parse(record_lines(lines)):
            # PubMed Central has articles that PubMed lacks.
            pmid = one_line(record.get("PMID") or record.get("PMC", ""))
            if not pmid.removeprefix("PMC").isdecimal():
                raise InputError(f'{name} has a damaged record: its PMID is "{shortened(pmid)}".')
            citation = Citation(
                pmid,
                one_line(record.get("TI") or "".join(record.get("BTI", ""))),
                one_line(record.get("AB", "")),
                [language.strip().lower() for language in record.get("LA", ())],
                [starred_heading(entry) for entry in record.get("MH", ())],
            )
            if reader_input.settings.group or reader_input.settings.date:
                # The tags keep their order, and a collective's is CN.
                author = next((record[tag][0] for tag in record if tag in ("AU", "CN")), "")
                journal = record.get("TA", "")
                published = record.get("DP", "")
                citation = _with_group_and_date(citation, reader_input, author, journal, published)
            yield Revision(pmid, 1, name, one_line(record.get("LR", ""))[:8], citation)


def record_lines(lines: Iterable[str]) -> Iterator[str]:
    """Put a blank line before each record and nowhere else, as joined or edited files do not.

    PubMed's records begin with PMID, and PubMed Central's with PMC.
    """
    opening = previous = ""
    for line in lines:
        line = line.removeprefix("\ufeff")
        tag = line[:5]
        if (tag == "PMC -" and opening != "PMID-") or (
            tag == "PMID-" and not opening == previous == "PMC -"
        ):
            opening = tag
            yield "\n"
        if opening and line.strip():
            previous = tag
            yield line if line[4:5] == "-" and line[0].isupper() else f"      {line.lstrip()}"
