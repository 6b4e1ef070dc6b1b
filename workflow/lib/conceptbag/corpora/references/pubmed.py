"""PubMed's tagged text as references, so that it can be read with another database's export."""

from collections.abc import Iterable
from typing import Any

from conceptbag.corpora.document import one_line
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.references.columns import references_table
from conceptbag.corpora.tables.table import Table

_USUAL_COLUMNS = {name: (name,) for name in ("title", "abstract", "keywords", "year")}
_TAGS = {"journal": "JT", "volume": "VI", "issue": "IP", "pages": "PG"}


def pubmed_table(lines: Iterable[str], reader_input: ReaderInput) -> Table:
    from Bio import Medline

    from conceptbag.corpora.readers.medline import record_lines, starred_heading

    def columns(record: dict[str, Any]) -> dict[str, Any]:
        pmid, cited = cited_fields(record)
        return {
            "id": pmid,
            "title": one_line(record.get("TI") or "".join(record.get("BTI", ""))),
            "abstract": one_line(record.get("AB", "")),
            "keywords": [starred_heading(entry).name for entry in record.get("MH", ())] or None,
            **cited,
        }

    records = enumerate(map(columns, Medline.parse(record_lines(lines))), 1)
    table = references_table(records, "PubMed", _USUAL_COLUMNS, reader_input)
    return table._replace(row_word="Record")


def cited_fields(record: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """The PMID of one of Biopython's records, with its authors, year, journal, pages and DOI."""
    dois = (own.removesuffix(" [doi]") for own in record.get("AID", ()) if own.endswith("[doi]"))
    fields = {"authors": record.get("FAU") or record.get("AU"), "year": record.get("DP", "")[:4]}
    fields |= {name: record.get(tag) for name, tag in _TAGS.items()}
    return (record.get("PMID") or record.get("PMC", "")).strip(), fields | {"doi": next(dois, None)}
