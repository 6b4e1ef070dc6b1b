"""From raw files to a checked corpus, on disk or in memory."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from conceptbag.corpora.checks import checked
from conceptbag.corpora.coders.settling import settled
from conceptbag.corpora.corpus import METADATA_KEY, SCHEMA, Corpus
from conceptbag.corpora.corrections.applying import corrected
from conceptbag.corpora.document import Document
from conceptbag.corpora.groups_and_dates import with_dates, with_groups
from conceptbag.corpora.labels.renaming import Renaming
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.raw.sources import Source
from conceptbag.corpora.selection import selected
from conceptbag.corpora.stream import read_documents
from conceptbag.corpora.vocabularies.formats import read_entries
from conceptbag.corpora.vocabularies.lookup import Lookup, with_ids
from conceptbag.io.progress import progress
from conceptbag.io.storage import atomic_path
from conceptbag.settings.corpus import CorpusSettings

_BATCH_CHARACTERS = 16_000_000
_BATCH_DOCUMENTS = 50_000
_as_json = json.JSONEncoder(check_circular=False).encode


def build_corpus(name: str | None, settings: CorpusSettings, source: Source, target: Path) -> None:
    """Write the corpus to `target`, whole or not at all."""
    reader_input = source.reader_input(name, settings)
    digest = hashlib.sha256()
    batches = _batches(_documents(reader_input, digest))
    batches = chain([next(batches)], batches)  # the columns are known once a header is read
    schema = pa.schema(map(SCHEMA.field, _column_names(reader_input)))
    # A stored Arrow schema would hide the metadata, which is known only after the last row.
    with (
        atomic_path(target) as scratch,
        pq.ParquetWriter(scratch, schema, store_schema=False) as writer,
    ):
        for batch in batches:
            writer.write_table(pa.table(_columns(batch, reader_input), schema=schema))
        metadata = {"notes": reader_input.notes(), "sha256": digest.hexdigest()}
        writer.add_key_value_metadata({METADATA_KEY: json.dumps(metadata)})


def load_corpus(name: str | None, settings: CorpusSettings, source: Source) -> Corpus:
    """The corpus that `build_corpus` would write."""
    reader_input = source.reader_input(name, settings)
    digest = hashlib.sha256()
    columns = _columns(_documents(reader_input, digest), reader_input)
    return Corpus.of(columns, reader_input.notes(), digest.hexdigest())


def _column_names(reader_input: ReaderInput) -> list[str]:
    settings = reader_input.settings
    reviewed = reader_input.corrections or reader_input.may_have_guesses
    used = {"group": settings.group, "date": settings.date, "reviewed": reviewed}
    used["votes"] = reader_input.may_have_coders
    return [name for name in SCHEMA.names if used.get(name, True)]


def _columns(documents: Iterable[Document], reader_input: ReaderInput) -> dict[str, list[Any]]:
    columns = dict(zip(Document._fields, zip(*documents, strict=True), strict=True))
    return {name: list(columns[name]) for name in _column_names(reader_input)}


def corpus_documents(reader_input: ReaderInput) -> Iterator[Document]:
    """Read, renamed, settled among the coders, corrected, excluded, selected and checked."""
    settings = reader_input.settings
    lookup = Lookup(read_entries(reader_input.vocabulary)) if reader_input.vocabulary else None
    renaming = Renaming(settings, lookup)

    def read(own: ReaderInput) -> Iterable[Document]:
        documents: Iterable[Document] = read_documents(own)
        documents = documents if own.is_glance else progress(documents, f"Reading {own.source}")
        documents = renaming.renamed(documents, own) if settings.rename else documents
        documents = with_ids(documents, lookup, own) if lookup else documents
        return settled(documents, own, lambda labels: renaming.in_use(labels, own))

    documents: Iterable[Document]
    if reader_input.corrections:
        documents = corrected(read, reader_input, lookup, renaming)
    else:
        documents = read(reader_input)
    documents = renaming.with_replacements(documents, reader_input) if lookup else documents
    if settings.rename or settings.exclude:
        documents = renaming.without_excluded(documents, reader_input)
    documents = selected(documents, reader_input)
    documents = with_groups(documents, reader_input) if settings.group else documents
    documents = with_dates(documents, reader_input) if settings.date else documents
    return checked(documents, reader_input, lookup.ids if lookup else ())


def _documents(reader_input: ReaderInput, digest: "hashlib._Hash") -> Iterator[Document]:
    settings = reader_input.settings
    # A field that is not in use stays out of the hash.
    hashed = slice(SCHEMA.names.index("reviewed" if settings.group or settings.date else "group"))
    whole = slice(SCHEMA.names.index("votes"))
    for document in corpus_documents(reader_input):
        digest.update(_as_json(document[whole if document.reviewed else hashed]).encode())
        if document.votes:
            digest.update(_as_json(document.votes).encode())
        yield document


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    characters = 0
    for document in documents:
        batch.append(document)
        characters += len(document.text)
        if characters >= _BATCH_CHARACTERS or len(batch) == _BATCH_DOCUMENTS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
