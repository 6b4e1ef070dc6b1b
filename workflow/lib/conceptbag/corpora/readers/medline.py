"""PubMed's exports: XML, or the tagged text of .nbib files. One file, or a folder of them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import IO

from lxml import etree

from conceptbag.corpora.document import Document, one_line
from conceptbag.corpora.files import as_text, members, reporting_damage
from conceptbag.corpora.readers.citations import Citation, Heading, label_citations, starred_heading
from conceptbag.corpora.reading import Reading
from conceptbag.errors import InputError

RECORD_TAGS = ("PubmedArticle", "PubmedBookArticle")
SAFE_XML = {"resolve_entities": False, "load_dtd": False, "no_network": True}

_TAGGED_LINE = re.compile(r"([A-Z][A-Z0-9]{1,3}) {0,2}-(?: (.*)|$)")


def read(reading: Reading) -> Iterator[Document]:
    return label_citations(read_citations(reading), reading)


def read_citations(reading: Reading) -> Iterator[Citation]:
    found = False
    for name, stream in members(reading):
        with reporting_damage(name):
            is_xml = b"<" in stream.read(4096).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1]
            stream.seek(0)
            before = found
            found = False
            for citation in (
                _xml(stream, name.name) if is_xml else _text(stream, name.name, reading)
            ):
                found = True
                yield citation
            reading.count("Files with no PubMed record skipped", not found)
            found |= before
    if not found:
        raise InputError(
            f"{reading.source} holds no PubMed records. Export them as XML, or save them from "
            'PubMed in its format "PubMed".'
        )


def _xml(stream: IO[bytes], name: str) -> Iterator[Citation]:
    records = etree.iterparse(stream, tag=RECORD_TAGS, **SAFE_XML)
    try:
        for _, record in records:
            yield _xml_citation(record, name)
            record.clear()
            while record.getprevious() is not None:
                del record.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name} is not well-formed XML: {error.msg}.") from error


def _xml_citation(record: etree._Element, name: str) -> Citation:
    citation = next(record.iterchildren("MedlineCitation", "BookDocument"), None)
    if citation is None or not (pmid := _content(citation.find("PMID"))):
        raise InputError(f"The record at line {record.sourceline} of {name} has no PMID.")
    article = next(citation.iterchildren("Article"), citation)
    title = _content(article.find("ArticleTitle")) or _content(article.find("Book/BookTitle"))
    abstract = " ".join(_content(part) for part in article.iterfind("Abstract/AbstractText"))
    languages = [_content(language).lower() for language in article.iterchildren("Language")]
    headings = [
        Heading(_content(entry[0]), any(part.get("MajorTopicYN") == "Y" for part in entry))
        for entry in citation.iterfind("MeshHeadingList/MeshHeading")
        if len(entry)
    ]
    return Citation(pmid, title, abstract.strip(), languages, headings)


def _content(element: etree._Element | None) -> str:
    """The text with that of inline markup, such as italics and MathML."""
    if element is None:
        return ""
    return one_line("".join(element.itertext()) if len(element) else element.text or "")


def _text(stream: IO[bytes], name: str, reading: Reading) -> Iterator[Citation]:
    with as_text(stream, name, reading) as lines:
        for fields in _tagged_records(lines):
            yield Citation(
                " ".join(fields["PMID"]),
                " ".join(fields["TI"] or fields["BTI"]),
                " ".join(fields["AB"]).strip(),
                [language.lower() for language in fields["LA"]],
                [starred_heading(entry) for entry in fields["MH"]],
            )


def _tagged_records(lines: Iterable[str]) -> Iterator[dict[str, list[str]]]:
    """A record starts at its PMID, so blank lines may be missing or anywhere."""
    fields: dict[str, list[str]] = {}
    values = [""]
    for line in lines:
        if match := _TAGGED_LINE.match(line):
            if match[1] == "PMID":
                if fields:
                    yield fields
                fields = defaultdict(list, PMID=[])
            if fields:
                values = fields[match[1]]
                values.append(one_line(match[2] or ""))
        elif fields and line.strip():
            values[-1] = f"{values[-1]} {one_line(line)}".lstrip()
    if fields:
        yield fields
