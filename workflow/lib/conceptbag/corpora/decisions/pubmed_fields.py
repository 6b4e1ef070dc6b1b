"""What it takes to cite PubMed's records, which their reader leaves out."""

from collections.abc import Iterator
from typing import Any

from Bio import Medline
from lxml import etree

from conceptbag.corpora.raw.files import as_lines, members, suffix
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.raw.xml_records import xml_records
from conceptbag.corpora.readers.medline import RECORD_TAGS, is_xml, record_lines
from conceptbag.corpora.references.pubmed import cited_fields

_PLACES = {
    "journal": ".//Journal/Title",
    "volume": ".//JournalIssue/Volume",
    "issue": ".//JournalIssue/Issue",
    "pages": ".//MedlinePgn",
}


def pubmed_fields(reader_input: ReaderInput) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each record's PMID, with its authors, year, journal, pages and DOI."""
    for name, stream in members(reader_input):
        if is_xml(stream) and suffix(name) != ".html":
            yield from map(_of_element, xml_records(stream, name.name, *RECORD_TAGS))
            continue
        with as_lines(stream, name.name, reader_input) as lines:
            yield from map(cited_fields, Medline.parse(record_lines(lines)))


def _of_element(record: etree._Element) -> tuple[str, dict[str, Any]]:
    parts = ("LastName", "ForeName", "CollectiveName")
    authors = [
        ", ".join(filter(None, map(author.findtext, parts)))
        for author in record.iterfind(".//AuthorList/Author")
    ]
    fields = {"authors": authors, "year": record.findtext(".//PubDate/*", "")[:4]}
    fields |= {name: record.findtext(path) for name, path in _PLACES.items()}
    doi = record.findtext("*/ArticleIdList/ArticleId[@IdType='doi']")
    return record.findtext(".//PMID", "").strip(), fields | {"doi": doi}
