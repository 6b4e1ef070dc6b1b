"""Documents one at a time, from any format."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from conceptbag.corpora.document import Document, one_line
from conceptbag.corpora.files import too_long
from conceptbag.corpora.reader_input import ReaderInput, shortened
from conceptbag.errors import InputError
from conceptbag.limits import MAX_DOCUMENT_CHARACTERS
from conceptbag.settings.corpus import CorpusSettings


def stream_documents(settings: CorpusSettings, path: Path | None) -> Iterator[Document]:
    """Every record in its order, for prediction. No path means standard input."""
    return read_documents(ReaderInput(settings, Path(path) if path else None, keep_all=True))


def read_documents(reader_input: ReaderInput) -> Iterator[Document]:
    file_format = reader_input.settings.format
    if reader_input.path is None and file_format != "table":
        raise InputError(f"Format {file_format} cannot come from standard input. Give a file.")
    if reader_input.path is not None and not reader_input.path.exists():
        raise InputError(f"{reader_input.path} does not exist.")
    # Imported by name, so that a table's job does not load the XML parser.
    module = "medline" if file_format == "pubmed" else file_format
    for document in import_module(f"conceptbag.corpora.readers.{module}").read(reader_input):
        if len(document.title) + len(document.text) > MAX_DOCUMENT_CHARACTERS:
            raise too_long(f"Document {shortened(document.id)} of {reader_input.source}")
        yield document._replace(title=one_line(document.title), text=document.text.strip())
