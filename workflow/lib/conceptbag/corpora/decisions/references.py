"""A record and its decision as RIS, for a reference manager and for conceptbag to read back."""

import html
import json
import re
from contextlib import suppress
from typing import Any

from conceptbag.corpora.decisions.own_fields import Fields
from conceptbag.corpora.document import Document, one_line
from conceptbag.corpora.labels.decisions import OWN_DECISION, own_decision
from conceptbag.corpora.references.ris import RECORD_COLUMN
from conceptbag.corpora.tables.table import cell_text, column_key

# For a record of another format: each tag, with the names that its column has in BibTeX, Web of
# Science, Scopus, Zotero and PubMed.
_COLUMNS_OF_TAG = {
    "AU": ("authors", "author", "au"),
    "PY": ("year", "publication year"),
    "T2": ("journal", "journaltitle", "booktitle", "source title", "publication title", "so"),
    "VL": ("volume", "vl"),
    "IS": ("issue", "number", "is"),
    "SP": ("pages", "page start", "bp"),
    "EP": ("page end", "ep"),
    "DO": ("doi", "di"),
    "UR": ("url", "link"),
    "KW": ("keywords", "author keywords"),
    "AN": ("pmid", "id"),
}
_BETWEEN_ITEMS = {"AU": re.compile(r";| and |\n"), "KW": re.compile(r"[;\n]")}


def decided_record(document: Document, fields: Fields, labels: list[str] | None, note: str) -> str:
    """The labels are keywords, to filter by. A note names them too, apart from the author's."""
    own = fields.get(RECORD_COLUMN) or _tagged(document, fields)
    lines = [line for line in _without_decision(own) if line[5:].strip()]
    new = [f"KW  - {one_line(label)}" for label in labels or ()]
    new += [] if labels is None else [f"N1  - {own_decision(labels)}"]
    new += [f"N1  - {one_line(note)}"] if note else []
    lines += [line for line in new if line not in lines]
    return "\n".join([*lines, "ER  - ", "", ""]).replace("\n", "\r\n")


def _without_decision(fields: list[str]) -> list[str]:
    """The file may itself be an export, whose labels no longer hold."""
    labels = []
    if listed := OWN_DECISION.search("\n".join(fields)):
        with suppress(ValueError):
            labels = json.loads(one_line(html.unescape(listed[1])))
    keywords = {f"KW  - {label}" for label in labels}
    return [OWN_DECISION.sub("", field) for field in fields if field not in keywords]


def _tagged(document: Document, fields: Fields) -> list[str]:
    cells: dict[str, Any] = {column_key(name): cell for name, cell in fields.items()}
    pairs = [("TY", "JOUR"), ("TI", document.title), ("AB", document.text)]
    for tag, names in _COLUMNS_OF_TAG.items():
        cell = next(filter(None, (cell_text(cells.get(name)) for name in names)), "")
        items = _BETWEEN_ITEMS[tag].split(cell) if tag in _BETWEEN_ITEMS else [cell]
        pairs += [(tag, item) for item in items]
    return [f"{tag}  - {one_line(value)}" for tag, value in pairs]
