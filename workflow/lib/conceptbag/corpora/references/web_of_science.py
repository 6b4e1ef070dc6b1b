"""Web of Science's two text exports. Their columns are its tags, such as TI, DE and WC."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.references.columns import divided, references_table
from conceptbag.corpora.tables.delimited import tab_cells
from conceptbag.corpora.tables.records import Record
from conceptbag.corpora.tables.table import Table
from conceptbag.errors import InputError

_USUAL_COLUMNS = {"title": ("TI",), "abstract": ("AB",), "keywords": ("DE",), "year": ("PY",)}
_LISTS = {"DE", "ID", "WC", "SC"}
_TAGGED = re.compile(r"\ufeff?([A-Z][A-Z0-9])(?: (.*))?\s*")
_OUTSIDE_RECORDS = ("FN", "VR", "EF")


def tagged_table(lines: Iterable[str], reader_input: ReaderInput) -> Table:
    return _table(_tagged_records(lines), reader_input)


def tabbed_table(lines: Iterable[str], reader_input: ReaderInput) -> Table:
    return _table(_tabbed_records(lines, reader_input.source), reader_input)


def _table(records: Iterable[Record], reader_input: ReaderInput) -> Table:
    columns = ((number, _columns(fields)) for number, fields in records)
    return references_table(columns, "Web of Science", _USUAL_COLUMNS, reader_input)


def _columns(fields: dict[str, Any]) -> dict[str, Any]:
    """The tag ID is no id, but the Keywords Plus."""
    fields = {tag: divided(text, ";") if tag in _LISTS else text for tag, text in fields.items()}
    keywords_plus = fields.pop("ID", None)
    return fields | {"keywords_plus": keywords_plus, "id": fields.get("UT")}


def _tagged_records(lines: Iterable[str]) -> Iterator[Record]:
    """rispy's reader would hold them all, and fails on a tag that it does not know."""
    fields: dict[str, str] = {}
    start, tag = 0, ""
    for number, line in enumerate(lines, 1):
        match = _TAGGED.fullmatch(line)
        tag, text = (match[1], match[2] or "") if match else (tag, line)
        if match and fields and (tag == "ER" or tag == "PT" and tag in fields):
            yield start, fields
            fields = {}
        if tag not in ("", "ER", *_OUTSIDE_RECORDS):
            start = start if fields else number
            fields[tag] = f"{fields.get(tag, '')} {text.strip()}".strip()
    if fields:
        yield start, fields


def _tabbed_records(lines: Iterable[str], source: str) -> Iterator[Record]:
    """Its cells are not quoted, and a title may well begin with a quote."""
    tags: list[str] = []
    for number, line in enumerate(lines, 1):
        cells = [cell.strip() for cell in tab_cells(line.removeprefix("\ufeff"))]
        if cells[0] == "PT":
            tags = cells
        elif any(cells[len(tags) :]) or len(cells[0]) > 1:
            raise InputError(
                f"Line {number:,} of {source} does not fit its header. Remove any tab or line "
                "break that was typed into a cell."
            )
        elif any(cells):
            yield number, {tag: cell for tag, cell in zip(tags, cells, strict=False) if tag}
