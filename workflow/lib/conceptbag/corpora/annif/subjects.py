"""How Annif writes a document's subjects. One with none is unlabelled, in every form."""

import re
from typing import Any

from conceptbag.corpora.document import Document
from conceptbag.corpora.raw.reader_input import shortened
from conceptbag.corpora.tables.cells import CellError
from conceptbag.corpora.tables.delimited import tab_cells
from conceptbag.corpora.tables.table import cell_text
from conceptbag.corpora.vocabularies.entry import bare_id, tidy

_BRACKETED = re.compile(r"<([^<>\s]+)>[,;|]?")


def uris_in(cell: str) -> list[str] | None:
    """From `<uri> <uri>`, or the same with no brackets."""
    bracketed, bare = _BRACKETED.findall(cell), _BRACKETED.sub(" ", cell).split()
    if bracketed and (words := [word for word in bare if ":" not in word and word not in ",;|"]):
        raise CellError(
            f'"{shortened(" ".join(words))}" among its subjects. Is there a tab in the text? '
            "Subjects are written as <uri> <uri>"
        )
    return [*bracketed, *(word for word in bare if word not in ",;|")] or None


def subjects_listed(content: str) -> list[str] | None:
    """From a .tsv or .key file: a subject a line, as `<uri>`, a tab and a name, or either alone."""
    subjects = []
    for line in content.splitlines():
        if cells := list(filter(None, map(tidy, tab_cells(line)))):
            uris = (bare_id(cell) for cell in cells if bare_id(cell) != cell)
            subjects.append(next(uris, cells[0]))
    return subjects or None


def json_document(record: dict[str, Any], default_id: str, needs_labels: bool) -> Document:
    """From an object with `text` or `metadata`, and any `subjects` and `document_id`."""
    text, metadata = record.get("text"), record.get("metadata") or {}
    if not (record.keys() & {"text", "metadata"} and isinstance(text, str | None)):
        raise CellError('no "text"')
    if not (isinstance(metadata, dict) and isinstance(metadata.get("title"), str | None)):
        raise CellError('"metadata" that is not such as {"title": "..."}')
    subjects = (record.get("subjects") or []) if needs_labels else []
    if not isinstance(subjects, list) or not all(map(_subject, subjects)):
        raise CellError('"subjects" that are not a list such as [{"uri": "..."}, {"label": "..."}]')
    given_id = cell_text(record.get("document_id")).strip()
    labels = list(map(_subject, subjects)) or None
    return Document(given_id or default_id, metadata.get("title") or "", text or "", labels)


def _subject(subject: Any) -> str:
    label = (subject.get("uri") or subject.get("label")) if isinstance(subject, dict) else None
    return bare_id(tidy(label)) if isinstance(label, str) else ""
