"""Documents one at a time, from any format."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from conceptbag.corpora.document import Document, one_line
from conceptbag.corpora.kept import KeptCells
from conceptbag.corpora.raw.corpus_files import CorpusFile
from conceptbag.corpora.raw.files import too_long
from conceptbag.corpora.raw.pipe import Pipe
from conceptbag.corpora.raw.reader_input import ReaderInput, shortened
from conceptbag.corpora.raw.sources import Source
from conceptbag.corpora.references.ris import RECORD_COLUMN, not_ris
from conceptbag.corpora.tables.formats import has_columns
from conceptbag.corpora.tables.table import column_key
from conceptbag.errors import InputError
from conceptbag.limits import MAX_DOCUMENT_CHARACTERS
from conceptbag.settings.corpus import READER_OF_FORMAT, CorpusSettings


def stream_documents(
    settings: CorpusSettings,
    paths: Sequence[Path],
    kept: KeptCells | None = None,
    pipe: Pipe | None = None,
    remarks: list[str] | None = None,
) -> Iterator[Document]:
    """Every record in its order, for prediction. No path means standard input.

    What the user should be told about the files is added to `remarks`.
    """
    reader_input = replace(
        Source(paths).reader_input(None, settings),
        keep_all=True,
        pipe=pipe,
        kept=kept or KeptCells(),
        remarks=[] if remarks is None else remarks,
    )
    documents = read_documents(reader_input)
    if reader_input.kept.names and not has_columns(reader_input):
        return _keeping_parts(documents, reader_input)
    return documents


def file_documents(
    corpus: str, settings: CorpusSettings, file: CorpusFile, remarks: list[str]
) -> Iterator[Document]:
    """Every record of one file of a corpus. An empty file has none, and must not stop the rest."""
    if file.is_empty():
        return iter(())
    reader_input = Source(file.paths).reader_input(corpus, settings)
    shown_as = None if reader_input.more_paths else str(reader_input.path)
    return read_documents(replace(reader_input, keep_all=True, remarks=remarks, shown_as=shown_as))


def _keeping_parts(documents: Iterator[Document], reader_input: ReaderInput) -> Iterator[Document]:
    """Where there are no columns, a document's own parts can be kept."""
    if RECORD_COLUMN in reader_input.kept.names:
        raise not_ris(reader_input)
    parts = list(map(column_key, reader_input.kept.names))
    for name, part in zip(reader_input.kept.names, parts, strict=True):
        if part not in ("text", "title"):
            advice = ", or give --text if it is a table" * (reader_input.settings.format == "table")
            raise InputError(
                f'{reader_input.source} is read with no columns, so "{name}" cannot be kept. Give '
                f"--keep text or --keep title{advice}."
            )
    for document in documents:
        reader_input.kept.rows.append([getattr(document, part) for part in parts])
        yield document


def read_documents(reader_input: ReaderInput) -> Iterator[Document]:
    file_format = reader_input.settings.format
    module = READER_OF_FORMAT.get(file_format, file_format)
    if reader_input.path is None and module != "table":
        raise InputError(f"Format {file_format} cannot come from standard input. Give a file.")
    if reader_input.path is not None and not reader_input.path.exists():
        raise InputError(f"{reader_input.path} does not exist.")
    # Imported by name, so that a table's job does not load the XML parser.
    for document in import_module(f"conceptbag.corpora.readers.{module}").read(reader_input):
        title, text = document.title, document.text
        if len(title) + len(text) > MAX_DOCUMENT_CHARACTERS:
            raise too_long(f"Document {shortened(document.id)} of {reader_input.source}")
        if title or text != text.strip():  # Most rows of a table need no copy.
            document = Document(document.id, one_line(title), text.strip(), *document[3:])
        yield document
