"""A folder a class, perhaps inside train and test folders, on disk or in an archive."""

import re
import tempfile
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import IO

from conceptbag.corpora.document import Document
from conceptbag.corpora.raw.files import (
    as_text,
    holds_files,
    members,
    open_bytes,
    reporting_damage,
    suffix,
    too_long,
)
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.tables.annotations import mark_of
from conceptbag.errors import InputError
from conceptbag.limits import MAX_DOCUMENT_CHARACTERS

_SPLIT_FOLDER = re.compile(r"(?:.*[-_ .])?(train|test)(?:ing)?", re.IGNORECASE)

Texts = dict[tuple[str, ...], Callable[[], str]]  # by the parts of their paths, and not yet read


def read(reader_input: ReaderInput) -> Iterator[Document]:
    files = class_files(reader_input)
    return files if reader_input.keep_all else merge_copies(files, reader_input)


def split_of(folder: str) -> str | None:
    match = _SPLIT_FOLDER.fullmatch(folder)
    return match[1].lower() if match else None


def class_files(reader_input: ReaderInput) -> Iterator[Document]:
    """A document a file, in the order of their paths, which are their ids."""
    with tempfile.TemporaryFile() as spool:
        texts = _without_wrapping(file_texts(reader_input, spool), reader_input)
        yield from _documents(texts, reader_input)


def _documents(texts: Texts, reader_input: ReaderInput) -> Iterator[Document]:
    tops = {parts[0] for parts in texts if len(parts) > 1}
    splits = {top: split_of(top) for top in tops}
    has_split = {"train", "test"} <= set(splits.values()) and any(len(p) > 2 for p in texts)
    if has_split and (strays := sorted(top for top in tops if not splits[top])):
        raise InputError(
            f'{reader_input.source} has the folder "{strays[0]}" beside its train and test '
            "folders. Move its classes into one of them, or move it out."
        )
    for parts, text in sorted(texts.items()):
        folders = parts[has_split:-1]
        if tops and len(parts) == 1 and not reader_input.keep_all:
            reader_input.count("Files outside the class folders skipped")
            continue
        labels = [folders[0].strip()] if folders else None
        split = splits.get(parts[0]) if has_split else None
        yield Document("/".join(parts), "", text(), labels, split)


def _are_yes_and_no(*copies: Document) -> bool:
    """Such copies contradict each other, and are not one text in two classes."""
    return {mark_of(label) for each in copies for label in each.labels or ()} == {True, False}


def merge_copies(files: Iterator[Document], reader_input: ReaderInput) -> Iterator[Document]:
    """A file with one name and text in several class folders is one document."""
    merged: dict[tuple[str | None, str, str], Document] = {}
    for file in files:
        key = (file.split, file.id.rpartition("/")[2], file.text)
        if key in merged and _are_yes_and_no(merged[key], file):
            key = (file.split, file.id, file.text)
        if first := merged.get(key):
            reader_input.count("Copies of a file in further folders, merged into one document")
            file = first._replace(labels=[*(first.labels or ()), *(file.labels or ())] or None)
        merged[key] = file
    reader_input.records = len(merged)
    return iter(merged.values())


def file_texts(reader_input: ReaderInput, spool: IO[bytes], endings: Sequence[str] = ()) -> Texts:
    """All, or those with `endings`. An archive's texts wait in `spool`, to be read in any order."""
    if not holds_files(reader_input.file):
        raise InputError(
            f"{reader_input.source} is not a folder, nor a zip or tar archive. If it is a table, "
            f"set {reader_input.key('text')}; otherwise set {reader_input.key('format')}."
        )
    texts: Texts = {}
    is_folder = reader_input.file.is_dir()
    for name, stream in members(reader_input):
        if endings and suffix(name) not in endings:
            reader_input.count("Files of other kinds skipped")
            continue
        where = f"{name} in {reader_input.source}"
        if re.search("[\ud800-\udfff]", str(name)):
            raise InputError(f"The name of {where!a} is not UTF-8. Rename it.")
        if is_folder:
            text = partial(_read_file, reader_input.file / name, where, reader_input)
        else:
            start, size = spool.tell(), spool.write(_read(stream, where, reader_input).encode())
            text = partial(_read_spooled, spool, start, size)
        # macOS stores an accent apart from its letter.
        texts[tuple(unicodedata.normalize("NFC", part) for part in name.parts)] = text
    return texts


def _read(stream: IO[bytes], where: str, reader_input: ReaderInput) -> str:
    with reporting_damage(where), as_text(stream, where, reader_input) as file:
        text = file.read(MAX_DOCUMENT_CHARACTERS + 1)
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise too_long(where)
    return text


def _read_file(path: Path, where: str, reader_input: ReaderInput) -> str:
    with open_bytes(path) as stream:
        return _read(stream, where, reader_input)


def _read_spooled(spool: IO[bytes], start: int, size: int) -> str:
    spool.seek(start)
    return spool.read(size).decode()


def _without_wrapping(texts: Texts, reader_input: ReaderInput) -> Texts:
    """Take off outer folders that hold all the others, as an archive's root does."""
    while len({parts[0] for parts in texts if len(parts) > 1}) == 1 and any(
        len(parts) > 2 for parts in texts
    ):
        inner = {parts[1:]: text for parts, text in texts.items() if len(parts) > 1}
        if reader_input.keep_all and len(inner) < len(texts):
            break
        reader_input.count("Files outside the class folders skipped", len(texts) - len(inner))
        texts = inner
    return texts
