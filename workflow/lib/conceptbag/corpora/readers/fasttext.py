"""fastText's lines, which are a table with the columns text and labels."""

from collections.abc import Iterator
from dataclasses import replace

from conceptbag.corpora.document import Document
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.readers import table


def read(reader_input: ReaderInput) -> Iterator[Document]:
    settings = reader_input.settings.model_copy(update={"text": ("text",), "labels": "labels"})
    return table.read(replace(reader_input, settings=settings))
