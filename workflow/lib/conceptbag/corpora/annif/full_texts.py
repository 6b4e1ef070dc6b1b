"""Annif's corpora in a folder: .txt files with their subjects in .tsv or .key, or .json files."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath

from conceptbag.corpora.annif.subjects import json_document, subjects_listed
from conceptbag.corpora.document import Document
from conceptbag.corpora.raw.document_files import document_bytes, document_text
from conceptbag.corpora.raw.files import open_bytes, suffix
from conceptbag.corpora.raw.reader_input import ReaderInput, listing
from conceptbag.corpora.readers.folders import Texts, file_texts
from conceptbag.corpora.tables.cells import CellError
from conceptbag.corpora.tables.records import json_object
from conceptbag.errors import InputError
from conceptbag.settings.corpus import DOCUMENT_ENDINGS, CorpusSettings
from conceptbag.settings.validation import validate

_DOCUMENTS = (".txt", ".json")
_SUBJECTS = (".tsv", ".key")  # where a text has both, the first

_Files = dict[tuple[str, str], Callable[[], str]]  # by stem and ending, and not yet read


def read(reader_input: ReaderInput) -> Iterator[Document]:
    with tempfile.TemporaryFile() as spool:
        files = _top_files(file_texts(reader_input, spool, _DOCUMENTS + _SUBJECTS), reader_input)
        for (stem, ending), content in sorted(files.items()):
            if ending == ".json":
                yield _json_file(
                    content(), stem, f"{stem}.json in {reader_input.source}", reader_input
                )
            elif ending == ".txt":
                listed = next((files[stem, e] for e in _SUBJECTS if (stem, e) in files), None)
                labels = subjects_listed(listed()) if listed and not reader_input.keep_all else None
                yield Document(stem, "", content(), labels)
            elif (stem, ".txt") not in files:
                reader_input.count("Subject files with no text skipped")


def read_file(path: Path, encoding: str | None) -> Document:
    """One text to be indexed: plain, Annif's JSON, a PDF or .docx."""
    file_format = "folders" if suffix(path) in DOCUMENT_ENDINGS else "annif"
    settings = validate(CorpusSettings, {"format": file_format, "encoding": encoding}, "index")
    reader_input = ReaderInput(settings, path, keep_all=True)
    with open_bytes(path) as stream:
        text = document_text(document_bytes(stream, path, str(path)), path, str(path), reader_input)
    if suffix(path) == ".json":
        return _json_file(text, path.stem, str(path), reader_input)
    return Document(path.stem, "", text)


def _stem_and_ending(name: str) -> tuple[str, str]:
    ending = suffix(PurePath(name))
    return name[: name.lower().rindex(ending)], ending


def _top_files(texts: Texts, reader_input: ReaderInput) -> _Files:
    """Those of the outermost folder that has documents, as an archive may wrap it in others."""
    folders = {parts[:-1] for parts in texts if suffix(PurePath(parts[-1])) in _DOCUMENTS}
    if not folders:
        raise InputError(f"{reader_input.source} has no .txt or .json files.")
    depth = min(map(len, folders))
    top, *others = tops = sorted(folder for folder in folders if len(folder) == depth)
    if others:
        raise InputError(
            f"{reader_input.source} has texts in several folders: "
            f"{listing(map('/'.join, tops))}. Give one of them."
        )
    files = {
        _stem_and_ending(parts[-1]): text for parts, text in texts.items() if parts[:-1] == top
    }
    reader_input.count("Files in other folders skipped", len(texts) - len(files))
    return files


def _json_file(content: str, stem: str, where: str, reader_input: ReaderInput) -> Document:
    record = json_object(
        content, where, 'Annif\'s is {"text": "...", "subjects": [{"uri": "..."}]}'
    )
    try:
        return json_document(record, stem, not reader_input.keep_all)
    except CellError as error:
        raise InputError(f"{where} has {error}.") from None
