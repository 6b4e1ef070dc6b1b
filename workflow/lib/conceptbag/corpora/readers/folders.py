"""A folder a class, perhaps inside train and test folders, on disk or in an archive."""

import re
import tempfile
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import PurePath
from typing import IO

from conceptbag.corpora.document import Document
from conceptbag.corpora.raw.document_files import (
    NoTextError,
    document_bytes,
    document_text,
    not_one_text,
    scans_remark,
)
from conceptbag.corpora.raw.files import (
    holds_files,
    input_kind,
    is_about_the_files,
    members,
    open_bytes,
    suffix,
)
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.raw.recognition import (
    FILES_LOOKED_AT,
    NLM_FILE,
    START_BYTES,
    Kind,
    commonest_kind,
    kind_of,
)
from conceptbag.corpora.tables.annotations import mark_of
from conceptbag.errors import InputError
from conceptbag.settings.corpus import DOCUMENT_ENDINGS

_SPLIT_FOLDER = re.compile(r"(?:.*[-_ .])?(train|test)(?:ing)?", re.IGNORECASE)
_ONE_TEXT = (Kind.MARKUP, Kind.TAGGED, Kind.ABSTRACTS)  # as a page, a mail or an abstract may look
_MOST_TABLES = 20

Texts = dict[tuple[str, ...], Callable[[], str]]  # by the parts of their paths, and not yet read


def read(reader_input: ReaderInput) -> Iterator[Document]:
    files = class_files(reader_input)
    return files if reader_input.keep_all else merge_copies(files, reader_input)


def split_of(folder: str) -> str | None:
    match = _SPLIT_FOLDER.fullmatch(folder)
    return match[1].lower() if match else None


def class_files(reader_input: ReaderInput) -> Iterator[Document]:
    """A document a file, in the order of their paths, which are their ids."""
    scans: list[str] = []
    kinds: dict[str, Kind | None] = {}  # of the first texts, by their ids
    has_text = False
    with tempfile.TemporaryFile() as spool:
        for document, text in _unread(_all_texts(reader_input, spool), reader_input):
            try:
                document, has_text = document._replace(text=text()), True
            except NoTextError:
                scans.append(document.id)
                continue
            if len(kinds) < FILES_LOOKED_AT and not is_about_the_files(PurePath(document.id).name):
                kinds[document.id] = kind_of(document.text[:START_BYTES].encode())
            yield document
    if scans and not has_text:
        raise InputError(f"{reader_input.source} gives no documents. {scans_remark(scans)}")
    if scans:
        reader_input.remarks.append(scans_remark(scans))
    if reader_input.settings.format == "folders":  # The others know what their folders hold.
        _check_are_texts(kinds, reader_input)


def _check_are_texts(kinds: dict[str, Kind | None], reader_input: ReaderInput) -> None:
    """Many files that look like tables are texts after all, such as transcripts."""
    kind = commonest_kind(list(kinds.values()))
    if not kind or kind in _ONE_TEXT or (kind == Kind.TABLE and len(kinds) >= _MOST_TABLES):
        return
    name = next(name for name in kinds if kinds[name] == kind)
    raise not_one_text(f"{name} in {reader_input.source}", kind, reader_input)


def _all_texts(reader_input: ReaderInput, spool: IO[bytes]) -> Texts:
    """Several paths are read as if their folders were put together into one."""
    if not reader_input.more_paths:
        return _without_wrapping(file_texts(reader_input, spool), reader_input)
    texts: Texts = {}
    for given in reader_input.each_path():
        own = _without_wrapping(file_texts(given, spool), given)
        # A file, or a folder of files alone, is in the class that its folder names.
        folder = (given.file if holds_files(given.file) else given.file.parent).absolute()
        is_root = any(len(parts) > 1 for parts in own) and not split_of(folder.name)
        above = folder.parts[-2:] if split_of(folder.parent.name) else (folder.name,)
        for parts, text in own.items():
            place = parts if is_root else (*above, *parts)
            if place in texts:
                place = (*place[:-1], f"{given.file}/{parts[-1]}")
            texts[place] = text
    return _without_wrapping(texts, reader_input)


def _unread(
    texts: Texts, reader_input: ReaderInput
) -> Iterator[tuple[Document, Callable[[], str]]]:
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
        yield Document("/".join(parts), "", "", labels, split), text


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
            file = first.with_labels_of(file)
        merged[key] = file
    reader_input.records = len(merged)
    return iter(merged.values())


def file_texts(reader_input: ReaderInput, spool: IO[bytes], endings: Sequence[str] = ()) -> Texts:
    """All, or those with `endings`. An archive's files wait in `spool`, to be read in any order."""
    path = reader_input.file
    is_document = reader_input.shown_as or suffix(path) in DOCUMENT_ENDINGS
    if not (holds_files(path) or is_document):
        likely = f"looks like {kind}, and " if (kind := input_kind(reader_input)) else ""
        raise InputError(
            f"{reader_input.source} {likely}is not a folder, nor a zip or tar archive. If it is a "
            f"table, set {reader_input.key('text')}; otherwise set {reader_input.key('format')}."
        )

    def text(name: PurePath, where: str, place: tuple[int, int] | None) -> str:
        if place:
            spool.seek(place[0])
            return document_text(spool.read(place[1]), name, where, reader_input)
        with open_bytes(path / name if path.is_dir() else path) as stream:
            return document_text(document_bytes(stream, name, where), name, where, reader_input)

    texts: Texts = {}
    is_archive = holds_files(path) and not path.is_dir()
    for name, stream in members(reader_input):
        if endings and suffix(name) not in endings:
            reader_input.count("Files of other kinds skipped")
            continue
        where = f"{name} in {reader_input.source}" if holds_files(path) else reader_input.source
        if re.search("[\ud800-\udfff]", str(name)):
            raise InputError(f"The name of {where!a} is not UTF-8. Rename it.")
        if NLM_FILE.fullmatch(name.name):
            raise InputError(
                f"{where} is a file of PubMed's records, and not one text. Set "
                f"{reader_input.key('format')} to medline."
            )
        place = None
        if is_archive:
            place = spool.tell(), spool.write(document_bytes(stream, name, where))
        # macOS stores an accent apart from its letter.
        parts = tuple(unicodedata.normalize("NFC", part) for part in name.parts)
        texts[parts] = partial(text, name, where, place)
    return texts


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
