"""OHSUMED: Hersh's tagged records with their MeSH headings, or Moschitti's class folders."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from conceptbag.corpora.document import Document, one_line
from conceptbag.corpora.raw.files import as_lines, holds_files, members
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.readers import folders
from conceptbag.corpora.readers.citations import Citation, label_citations, starred_heading
from conceptbag.errors import InputError

_TAGGED_FILE = re.compile(r"ohsumed\.\d.*", re.IGNORECASE)
_TAG = re.compile(r"\.(?:I\s+(\d+)|([USMTPWA]))\s*")


def read(reader_input: ReaderInput) -> Iterator[Document]:
    if is_tagged(reader_input):
        return label_citations(read_citations(reader_input), reader_input)
    if reader_input.settings.headings or reader_input.settings.subtree:
        raise InputError(
            f"{reader_input.source} has class folders and no MeSH headings. Remove "
            f"{reader_input.key('headings')} or subtree, or use the tagged files (ohsumed.87)."
        )
    return map(_with_title, folders.read(reader_input))


def is_tagged(reader_input: ReaderInput) -> bool:
    if not holds_files(reader_input.file):
        return True
    if reader_input.settings.archive:
        return reader_input.settings.archive == "t9.filtering.tar.gz"
    return any(_TAGGED_FILE.fullmatch(name.name) for name, _ in members(reader_input.unnoted()))


def _with_title(file: Document) -> Document:
    title, _, abstract = file.text.strip().partition("\n")
    return file._replace(id=PurePosixPath(file.id).name, title=title, text=abstract)


def read_citations(reader_input: ReaderInput) -> Iterator[Citation]:
    found = False
    for name, stream in members(reader_input):
        if holds_files(reader_input.file) and not _TAGGED_FILE.fullmatch(name.name):
            reader_input.count("Files other than ohsumed.87 and its like skipped")
            continue
        with as_lines(stream, name, reader_input) as lines:
            for fields in _records(lines):
                found = True
                yield _citation(fields, folders.split_of(name.parent.name))
    if not found:
        raise InputError(
            f'{reader_input.source} holds no OHSUMED records, which begin with ".I 1".'
        )


def _records(lines: Iterable[str]) -> Iterator[dict[str, str]]:
    fields: dict[str, str] = {}
    tag = "I"
    for line in lines:
        match = _TAG.fullmatch(line)
        if match and match[1]:
            if fields:
                yield fields
            fields, tag = {"I": match[1]}, "I"
        elif match:
            tag = match[2]
        elif fields:
            fields[tag] = fields.get(tag, "") + line
    if fields:
        yield fields


def _citation(fields: dict[str, str], split: str | None) -> Citation:
    number, identifier, title, abstract, mesh = (one_line(fields.get(tag, "")) for tag in "IUTWM")
    headings = [starred_heading(entry) for entry in mesh.removesuffix(".").split(";") if entry]
    return Citation(identifier or number, title, abstract, [], headings, split)
