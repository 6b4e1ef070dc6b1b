"""A corpus as files that can each be read without the others."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from conceptbag.corpora.raw.files import (
    folder_files,
    holds_files,
    input_kind,
    is_about_the_files,
    is_hidden,
    open_bytes,
    suffix,
)
from conceptbag.corpora.raw.parts import is_table_file
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.raw.recognition import START_BYTES
from conceptbag.settings.corpus import READER_OF_FORMAT, CorpusSettings

_BLANK_BYTES = b" \t\r\n\xef\xbb\xbf"  # with a byte order mark
_BESIDE_NLM_FILES = (".md5", ".html")  # checksums, and pages of statistics


class CorpusFile(NamedTuple):
    """A file or an archive of documents. Where each file is one document, it is their folder."""

    path: Path
    matched: tuple[Path, ...] = ()  # the documents in that folder, if only some are named

    @property
    def paths(self) -> tuple[Path, ...]:
        """What a reader is given."""
        return self.matched or (self.path,)

    def size(self) -> int:
        """Bytes on disk. Zero if it has not been made yet."""
        inside = (folder_files(path) if path.is_dir() else [path] for path in self.paths)
        return sum(file.stat().st_size for files in inside for file in files if file.exists())

    def is_empty(self) -> bool:
        if self.matched:
            return False
        if self.path.is_dir():
            return not any(_visible_files(self.path))
        with open_bytes(self.path) as stream:
            return not (stream.read(START_BYTES).strip(_BLANK_BYTES) or stream.read(1))


def separate_files(settings: CorpusSettings, paths: Sequence[Path]) -> list[CorpusFile]:
    reader = READER_OF_FORMAT.get(settings.format, settings.format)
    if reader in ("folders", "newsgroups"):
        return _folders_of_texts(paths)
    found: list[Path] = []
    for path in paths:
        if not path.is_dir():
            found += [path] * (reader != "medline" or len(paths) == 1 or _may_be_pubmed(path))
        elif reader == "medline":
            found += list(filter(_may_be_pubmed, _visible_files(path))) or [path]
        elif reader == "table":
            found += [file for file in _visible_files(path) if _is_table(file, settings)] or [path]
        else:
            found.append(path)
    return list(map(CorpusFile, found or paths))


def _folders_of_texts(paths: Sequence[Path]) -> list[CorpusFile]:
    """Single texts are taken together, since a job for each would take far longer than it."""
    found = [CorpusFile(path) for path in paths if holds_files(path)]
    if texts := tuple(path for path in paths if not holds_files(path)):
        found.append(CorpusFile(texts[0].parent if len(texts) == 1 else _above(texts), texts))
    return found


def _above(paths: Sequence[Path]) -> Path:
    """The nearest folder that holds them all."""
    is_mixed = len({path.is_absolute() for path in paths}) > 1
    return Path(os.path.commonpath([path.absolute() if is_mixed else path for path in paths]))


def _visible_files(folder: Path) -> Iterator[Path]:
    for file in folder_files(folder):
        if not any(map(is_hidden, file.relative_to(folder).parts)):
            yield file


def _may_be_pubmed(file: Path) -> bool:
    return suffix(file) not in _BESIDE_NLM_FILES and not is_about_the_files(file.name)


def _is_table(file: Path, settings: CorpusSettings) -> bool:
    """The file is opened only if its ending does not tell."""
    ending = suffix(file)
    return is_table_file(ending, None) or is_table_file(
        ending, input_kind(ReaderInput(settings, file))
    )
