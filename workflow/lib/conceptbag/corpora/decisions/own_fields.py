"""Each record of a corpus with all the columns or reference fields that its file gives it."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import cache
from itertools import tee
from typing import Any

from conceptbag.corpora.corpus import Corpus
from conceptbag.corpora.decisions.duplicates import doi_in
from conceptbag.corpora.document import Document, one_line
from conceptbag.corpora.kept import KeptCells
from conceptbag.corpora.raw.parts import table_files
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.readers.table import data_rows, is_side_file, with_path_columns
from conceptbag.corpora.references.ris import RECORD_COLUMN
from conceptbag.corpora.stream import read_documents
from conceptbag.corpora.tables.formats import has_columns, open_table
from conceptbag.corpora.tables.layout import Layout
from conceptbag.corpora.tables.table import cell_text, column_key

Fields = dict[str, Any]

# A file of records is read ahead until all wanted columns are found. None has this one, so the
# reader also finds the fields that only its last records have.
_EVERY_COLUMN = "\0"
_DOI_COLUMNS = {"doi", "di"}  # the second is Web of Science's


def with_own_fields(reader_input: ReaderInput) -> Iterator[tuple[Document, Fields]]:
    reader_input = reader_input.unnoted()
    if not has_columns(reader_input):
        yield from _with_parts(reader_input)
        return
    for part in table_files(reader_input):
        with open_table(replace(part, kept=KeptCells([RECORD_COLUMN, _EVERY_COLUMN]))) as table:
            if is_side_file(table, part) or not table.columns:
                continue
            rows, copies = tee(data_rows(table, part))
            whole = with_path_columns(table._replace(rows=rows), part)
            names = _distinct(table.columns)
            documents = Layout(whole, replace(part, keep_all=True)).documents()
            for document, (_, cells) in zip(documents, copies, strict=True):
                yield document, dict(zip(names, cells, strict=False))


def dois_of(corpus: Corpus, reader_input: ReaderInput) -> list[str] | None:
    """Each document's DOI, or an empty one. None if the documents are no references."""
    settings = reader_input.settings
    if not has_columns(reader_input):
        return [""] * len(corpus) if settings.format == "medline" else None
    is_abstract = any("abstract" in name or name == "ab" for name in map(column_key, settings.text))
    with closing(table_files(reader_input.unnoted())) as parts, open_table(next(parts)) as table:
        if _DOI_COLUMNS.isdisjoint(map(column_key, table.columns)):
            if not is_abstract:
                return None
            if not (table.has_records or next(parts, None)):  # so no later record can have one
                return [""] * len(corpus)
    dois, is_doi = {}, cache(lambda name: column_key(name) in _DOI_COLUMNS)
    for document, fields in with_own_fields(reader_input):
        cells = (cell_text(cell) for name, cell in fields.items() if is_doi(name))
        if doi := doi_in(" ".join(cells)):
            dois[one_line(document.title), document.text.strip()] = doi
    return [dois.get(pair, "") for pair in zip(corpus.titles, corpus.texts, strict=True)]


def _with_parts(reader_input: ReaderInput) -> Iterator[tuple[Document, Fields]]:
    """For a format with no columns."""
    cited = {}
    if reader_input.settings.format == "medline":
        from conceptbag.corpora.decisions.pubmed_fields import pubmed_fields  # loads Biopython

        cited = dict(pubmed_fields(reader_input))
    for each in read_documents(replace(reader_input, keep_all=True)):
        yield each, {"id": each.id, "title": each.title, "text": each.text} | cited.get(each.id, {})


def _distinct(columns: list[str]) -> list[str]:
    """A column with no name, or with that of an earlier one, gets its number."""
    return [
        name if name and name not in columns[: number - 1] else f"{name} {number}".strip()
        for number, name in enumerate(columns, 1)
    ]
