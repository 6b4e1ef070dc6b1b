"""NLM's MeSH descriptor XML, such as desc2025.xml."""

from pathlib import Path

from lxml import etree

from conceptbag.corpora.raw.files import open_bytes
from conceptbag.corpora.raw.xml_records import xml_records
from conceptbag.corpora.vocabularies.entry import Entry, Name, tidy
from conceptbag.corpora.vocabularies.mesh_tree import with_parents
from conceptbag.errors import InputError


def read(path: Path) -> list[Entry]:
    with open_bytes(path) as stream:
        records = xml_records(stream, path.name, "DescriptorRecord")
        return with_parents([_entry(record, path) for record in records])


def _entry(record: etree._Element, path: Path) -> Entry:
    # Whole paths, since a record also names the other descriptors that it refers to.
    heading = tidy(record.findtext("DescriptorName/String", ""))
    if not heading:
        raise InputError(f"The descriptor at line {record.sourceline} of {path.name} has no name.")
    terms = _texts(record, "ConceptList/Concept/TermList/Term/String")
    return Entry(
        heading,
        [Name(heading)],
        [Name(term) for term in terms],
        tree_numbers=_texts(record, "TreeNumberList/TreeNumber"),
        notations=_texts(record, "DescriptorUI"),
    )


def _texts(record: etree._Element, path: str) -> list[str]:
    return [text for element in record.iterfind(path) if (text := tidy(element.text or ""))]
