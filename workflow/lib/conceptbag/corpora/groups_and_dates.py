"""The documents' groups and dates, from what their file says to values that can be compared."""

import unicodedata
from collections.abc import Iterable, Iterator

from conceptbag.corpora.dates import read_dates
from conceptbag.corpora.document import Document, one_line
from conceptbag.corpora.labels.spellings import ERROR_VALUES, visible
from conceptbag.corpora.raw.reader_input import ReaderInput


def group_key(cell: str) -> str:
    """Letter case, spacing and a spreadsheet's 7.0 for 7 make no other group. Empty for none."""
    name = one_line(visible(cell))
    name = "" if name in ERROR_VALUES else unicodedata.normalize("NFKC", name).casefold()
    return name[:-2] if name.endswith(".0") and name[:-2].isdecimal() else name


def with_groups(documents: Iterable[Document], reader_input: ReaderInput) -> Iterator[Document]:
    for document in documents:
        name = group_key(document.group or "")
        if not name and document.labels is not None:
            reader_input.count("Labelled documents with no group, each taken as a group of its own")
        yield document._replace(group=name or None)


def with_dates(documents: Iterable[Document], reader_input: ReaderInput) -> Iterator[Document]:
    """In ISO 8601. The last date may be the one that tells the day from the month."""
    documents, order = list(documents), reader_input.settings.date_order
    written = (document.date for document in documents)
    dates = read_dates(written, order, reader_input.source, reader_input.key("date_order"))
    for document in documents:
        date = dates[document.date]
        if not date and document.labels is not None and not document.reviewed:
            reader_input.count("Labelled documents with no date")
        yield document._replace(date=date.isoformat() if date else None)
