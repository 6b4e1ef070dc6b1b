"""BibTeX and BibLaTeX. The columns are the entries' fields, and the id is the citation key."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from conceptbag.corpora.document import one_line
from conceptbag.corpora.raw.files import whole_text
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.raw.recognition import Kind
from conceptbag.corpora.references.columns import divided, references_table
from conceptbag.corpora.tables.records import Record
from conceptbag.corpora.tables.table import Table
from conceptbag.errors import InputError

_USUAL_COLUMNS = {
    "title": ("title",),
    "abstract": ("abstract",),
    "keywords": ("keywords", "keyword", "author_keywords"),
    "year": ("year", "date"),
}
# JabRef's groups and Mendeley's tags are lists as well.
_LISTS = {*_USUAL_COLUMNS["keywords"], "groups", "mendeley-tags", "keywords-plus"}
# Databases leave these signs unescaped, and to LaTeX the % of "50% of" would begin a comment.
_BARE_SIGN = re.compile(r"(?<!\\)[%&]")


def bibtex_table(lines: Iterable[str], reader_input: ReaderInput) -> Table:
    records = _records(whole_text(lines, reader_input.source), reader_input.source)
    return references_table(records, Kind.BIBTEX, _USUAL_COLUMNS, reader_input)


def _records(text: str, source: str) -> Iterator[Record]:
    import bibtexparser
    from bibtexparser.model import Entry, ParsingFailedBlock

    for library in ("bibtexparser", "pylatexenc"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    for block in bibtexparser.parse_string(text).blocks:
        line = (block.start_line or 0) + 1
        # An entry that repeats a key or a field counts as failed, but is whole.
        has_failed = isinstance(block, ParsingFailedBlock)
        entry = block.ignore_error_block if isinstance(block, ParsingFailedBlock) else block
        if entry is None:
            raise InputError(
                f"The entry at line {line:,} of {source} is not sound BibTeX. Check that its "
                "braces and quotes are closed."
            )
        if isinstance(entry, Entry):
            fields: dict[str, Any] = {}
            for field in entry.fields:
                name, value = field.key.lower(), str(field.value)
                value = _plain(value.strip('"') if has_failed else value)
                if name in _LISTS:
                    items = divided(value, ";" if ";" in value else ",") or ()
                    fields[name] = [*(fields.get(name) or ()), *items] or None
                else:
                    fields[name] = f"{fields.get(name, '')} {value}".strip()
            yield line, fields | {"id": entry.key, "entry_type": entry.entry_type}


def _plain(latex: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    if "\\" in latex:
        escaped = _BARE_SIGN.sub(r"\\\g<0>", latex).replace(r"\today", "")
        with suppress(Exception):  # It fails in many ways on a macro that lacks its arguments.
            return one_line(LatexNodes2Text().latex_to_text(escaped))
    return one_line(re.sub("[{}]", "", latex))
