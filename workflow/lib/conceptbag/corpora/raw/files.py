"""Opening files, folders and archives. An archive is read in place and never unpacked."""

import codecs
import gzip
import io
import lzma
import os
import re
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, cast

from conceptbag.corpora.decisions.places import JOURNAL_ENDING, STORE_ENDING
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.raw.recognition import BINARY_SIGNS, START_BYTES, Kind, kind_of
from conceptbag.errors import InputError, LimitError
from conceptbag.limits import MAX_DOCUMENT_CHARACTERS, MAX_JSON_CHARACTERS, MAX_LINE_CHARACTERS
from conceptbag.settings.corpus import CorpusSettings

_ARCHIVE_ENDINGS = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_SYSTEM_NAMES = {"__macosx", "thumbs.db", "desktop.ini", "icon\r"}
_MADE_ENDINGS = (".annif", STORE_ENDING, JOURNAL_ENDING)
_ABOUT_THE_FILES = re.compile(r"readme|licen[cs]e", re.IGNORECASE)
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)

_KIND_OF_ENDING = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), Kind.TABLE),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), Kind.JSON),
    **dict.fromkeys((".bib", ".bibtex"), Kind.BIBTEX),
    **dict.fromkeys((".yml", ".yaml"), Kind.YAML),
    ".ris": Kind.RIS,
}
# The other kinds go by lines that a table's texts may have too.
_OVERRULE_A_TABLE = (*BINARY_SIGNS, Kind.JSON, Kind.PAIRS, Kind.WOS_TABS, Kind.FASTTEXT)
_UNSURE = (None, Kind.TABLE, Kind.TAGGED)

Member = tuple[PurePosixPath, IO[bytes]]


def suffix(path: PurePath | None) -> str:
    """The ending that tells the content: .csv for both a.csv and a.CSV.gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix if path else ""


def holds_files(path: Path) -> bool:
    return path.is_dir() or path.name.lower().endswith(_ARCHIVE_ENDINGS)


def too_long(where: str) -> LimitError:
    return LimitError(
        f"{where} is longer than the limit of {MAX_DOCUMENT_CHARACTERS:,} characters a document. "
        "Shorten or divide it."
    )


@contextmanager
def reporting_damage(name: object) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        reason = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise InputError(f"Cannot read {name}: {' '.join(reason.split())}.") from error


@contextmanager
def open_bytes(path: Path | None) -> Iterator[IO[bytes]]:
    with reporting_damage(path or "standard input"):
        if path is None:
            yield sys.stdin.buffer
            return
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            yield cast(IO[bytes], stream)


@contextmanager
def open_input(reader_input: ReaderInput) -> Iterator[IO[bytes]]:
    """From its start, whether it is a file by itself or inside an archive."""
    if reader_input.member is None:
        with open_bytes(reader_input.path) as stream:
            yield stream
        return
    with reporting_damage(reader_input.source):
        reader_input.member.seek(0)
        yield reader_input.member


def input_kind(reader_input: ReaderInput) -> Kind | None:
    """By its first bytes, if it can be read twice. Where those are not sure, by its ending."""
    kind, named = None, _KIND_OF_ENDING.get(suffix(reader_input.path))
    if reader_input.can_be_reread:
        with open_input(reader_input) as stream:
            kind = kind_of(stream.read(START_BYTES), reader_input.settings.encoding)
    is_sure = kind in _OVERRULE_A_TABLE if named == Kind.TABLE else kind not in _UNSURE
    return kind if is_sure else named or kind


def is_utf8(path: Path) -> bool:
    with open_bytes(path) as stream:
        try:
            for _ in codecs.iterdecode(iter(partial(stream.read, START_BYTES), b""), "utf-8"):
                pass
        except UnicodeError:
            return False
    return True


@contextmanager
def as_text(stream: IO[bytes], name: object, reader_input: ReaderInput) -> Iterator[IO[str]]:
    """Decode a stream, with every kind of line end as a newline."""
    wants_utf8 = codecs.lookup(reader_input.encoding).name == "utf-8"
    text = io.TextIOWrapper(stream, "utf-8-sig" if wants_utf8 else reader_input.encoding)
    try:
        with reporting_damage(name), _reporting_encoding(name, reader_input):
            yield text
    finally:
        if not text.closed:
            text.detach()


@contextmanager
def _reporting_encoding(name: object, reader_input: ReaderInput) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        advice = reader_input.or_set("encoding", "its encoding, such as cp1252, latin-1 or utf-16")
        in_excel = ' ("CSV UTF-8" in Excel)' * (suffix(reader_input.path) == ".csv")
        raise InputError(
            f"{name} is not {reader_input.encoding} text. Save it as UTF-8{in_excel}{advice}."
        ) from error


@contextmanager
def as_lines(
    stream: IO[bytes], name: object, reader_input: ReaderInput, longest: int = MAX_LINE_CHARACTERS
) -> Iterator[Iterator[str]]:
    """A line that is too long is refused before all of it is in memory."""
    with as_text(stream, name, reader_input) as text:
        yield _short_lines(iter(partial(text.readline, longest + 1), ""), name, longest)


def _short_lines(lines: Iterator[str], name: object, longest: int) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if len(line) > longest:
            raise LimitError(
                f"Line {number:,} of {name} is longer than the limit of {longest:,} characters a "
                f"line, or {MAX_DOCUMENT_CHARACTERS:,} characters a document. Put each document "
                "on a line of its own, as JSON Lines does."
            )
        yield line


@contextmanager
def open_lines(
    reader_input: ReaderInput, longest: int = MAX_LINE_CHARACTERS
) -> Iterator[Iterator[str]]:
    source = reader_input.source
    if reader_input.pipe is None:
        with (
            open_input(reader_input) as stream,
            as_lines(stream, source, reader_input, longest) as lines,
        ):
            yield lines
        return
    with reporting_damage("standard input"), _reporting_encoding(source, reader_input):
        yield _short_lines(reader_input.pipe, source, MAX_LINE_CHARACTERS)


def whole_text(lines: Iterable[str], source: str) -> str:
    text = io.StringIO()
    for line in lines:
        if text.tell() + len(line) > MAX_JSON_CHARACTERS:
            raise LimitError(
                f"{source} is longer than the limit of {MAX_JSON_CHARACTERS:,} characters for a "
                "file that is read whole. Save it as JSON Lines, CSV, parquet or RIS."
            )
        text.write(line)
    return text.getvalue()


def side_input(path: Path) -> ReaderInput:
    """A file that goes with a corpus, such as its vocabulary: UTF-8, with no header assumed."""
    return ReaderInput(CorpusSettings.model_validate({"header": False}), path, has_keys=False)


def folder_files(folder: Path) -> Iterator[Path]:
    """Every file below a folder in a fixed order, through links but not round in circles."""
    for parent, folders, names in os.walk(folder, followlinks=True):
        above = {path.resolve() for path in (Path(parent), *Path(parent).parents)}
        folders[:] = sorted(name for name in folders if Path(parent, name).resolve() not in above)
        yield from (Path(parent, name) for name in sorted(names) if Path(parent, name).is_file())


def members(reader_input: ReaderInput) -> Iterator[Member]:
    """Each file of a folder or an archive, or the one plain file. Read it before the next."""
    for given in reader_input.each_path():
        with reporting_damage(given.file):
            for name, stream in _all_members(given):
                if any(is_hidden(part) for part in name.parts):
                    given.count("Hidden and system files skipped")
                elif name.suffix.lower() == ".gz" and not isinstance(stream, gzip.GzipFile):
                    yield name, cast(IO[bytes], gzip.GzipFile(fileobj=stream))
                else:
                    yield name, stream


def is_hidden(name: str) -> bool:
    """Or made by a program, as the results of `index` and the decisions of `label` are."""
    is_made = name.lower() in _SYSTEM_NAMES or name.endswith(_MADE_ENDINGS)
    return is_made or (name.startswith((".", "~$")) and name != "..")


def is_about_the_files(name: str) -> bool:
    return bool(_ABOUT_THE_FILES.match(name))


def _all_members(reader_input: ReaderInput) -> Iterator[Member]:
    path = reader_input.file
    if path.is_dir():
        for file in folder_files(path):
            with open_bytes(file) as stream:
                yield PurePosixPath(file.relative_to(path).as_posix()), stream
    elif not holds_files(path):
        with open_bytes(path) as stream:
            yield PurePosixPath(path.name.lstrip(".")), stream
    elif path.suffix.lower() == ".zip":
        yield from _zip_members(path)
    else:
        with tarfile.open(path) as archive:
            for entry in archive:
                if entry.isfile():
                    yield PurePosixPath(entry.name), cast(IO[bytes], archive.extractfile(entry))
                elif not entry.isdir():
                    reader_input.count("Links and special files in the archive skipped")


def _zip_members(path: Path) -> Iterator[Member]:
    try:
        with zipfile.ZipFile(path) as archive:
            for entry in archive.infolist():
                # Some Windows tools write backslashes.
                if not (name := entry.filename.replace("\\", "/")).endswith("/"):
                    with archive.open(entry) as stream:
                        yield PurePosixPath(name), stream
    except (RuntimeError, ValueError) as error:  # as for a password, or an unknown compression
        raise InputError(f"Cannot read {path}: {error}. Unpack it first.") from error
