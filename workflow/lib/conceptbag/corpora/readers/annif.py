"""Annif's corpus forms: a file of short texts, or a folder of full ones."""

from collections.abc import Iterator

from conceptbag.corpora.annif import full_texts, short_texts
from conceptbag.corpora.document import Document
from conceptbag.corpora.raw.files import holds_files
from conceptbag.corpora.raw.parts import in_turn
from conceptbag.corpora.raw.reader_input import ReaderInput


def read(reader_input: ReaderInput) -> Iterator[Document]:
    if reader_input.more_paths:
        return in_turn(read, ReaderInput.each_path, reader_input)
    return (full_texts if holds_files(reader_input.file) else short_texts).read(reader_input)
