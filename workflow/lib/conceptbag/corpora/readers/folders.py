"""A folder a class, perhaps inside train and test folders, on disk or in an archive."""

import re
import unicodedata
from collections.abc import Iterator

from conceptbag.corpora.document import Document
from conceptbag.corpora.files import as_text, holds_files, members, reporting_damage, too_long
from conceptbag.corpora.reader_input import ReaderInput
from conceptbag.errors import InputError
from conceptbag.limits import MAX_DOCUMENT_CHARACTERS

_SPLIT_FOLDER = re.compile(r"(?:.*[-_ .])?(train|test)(?:ing)?", re.IGNORECASE)

Parts = tuple[str, ...]


def read(reader_input: ReaderInput) -> Iterator[Document]:
    files = class_files(reader_input)
    return files if reader_input.keep_all else merge_copies(files, reader_input)


def split_of(folder: str) -> str | None:
    match = _SPLIT_FOLDER.fullmatch(folder)
    return match[1].lower() if match else None


def class_files(reader_input: ReaderInput) -> Iterator[Document]:
    """A document a file, in the order of their paths, which are their ids."""
    texts = _without_wrapping(_texts(reader_input), reader_input)
    tops = {parts[0] for parts in texts if len(parts) > 1}
    splits = {top: split_of(top) for top in tops}
    has_split = {"train", "test"} <= set(splits.values()) and any(len(p) > 2 for p in texts)
    if has_split and (strays := sorted(top for top in tops if not splits[top])):
        raise InputError(
            f'{reader_input.source} has the folder "{strays[0]}" beside its train and test '
            "folders. "
            "Move its classes into one of them, or move it out."
        )
    for parts, text in sorted(texts.items()):
        folders = parts[has_split:-1]
        if tops and len(parts) == 1 and not reader_input.keep_all:
            reader_input.count("Files outside the class folders skipped")
            continue
        labels = [folders[0].strip()] if folders else None
        split = splits.get(parts[0]) if has_split else None
        yield Document("/".join(parts), "", text, labels, split)


def merge_copies(files: Iterator[Document], reader_input: ReaderInput) -> Iterator[Document]:
    """A file with one name and text in several class folders is one document."""
    merged: dict[tuple[str | None, str, str], Document] = {}
    for file in files:
        key = (file.split, file.id.rpartition("/")[2], file.text)
        if first := merged.get(key):
            reader_input.count("Copies of a file in further folders, merged into one document")
            file = first._replace(labels=[*(first.labels or ()), *(file.labels or ())] or None)
        merged[key] = file
    reader_input.records = len(merged)
    return iter(merged.values())


def _texts(reader_input: ReaderInput) -> dict[Parts, str]:
    if not holds_files(reader_input.file):
        raise InputError(
            f"{reader_input.source} is not a folder, nor a zip or tar archive. If it is a table, "
            "set "
            f"{reader_input.key('text')}; otherwise set {reader_input.key('format')}."
        )
    texts = {}
    for name, stream in members(reader_input):
        where = f"{name} in {reader_input.source}"
        if re.search("[\ud800-\udfff]", str(name)):
            raise InputError(f"The name of {where!a} is not UTF-8. Rename it.")
        with reporting_damage(where), as_text(stream, where, reader_input) as file:
            text = file.read(MAX_DOCUMENT_CHARACTERS + 1)
        if len(text) > MAX_DOCUMENT_CHARACTERS:
            raise too_long(where)
        # macOS stores an accent apart from its letter.
        texts[tuple(unicodedata.normalize("NFC", part) for part in name.parts)] = text
    return texts


def _without_wrapping(texts: dict[Parts, str], reader_input: ReaderInput) -> dict[Parts, str]:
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
