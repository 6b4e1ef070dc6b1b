"""Rows that each accept or reject one label for a text, as Prodigy's binary tasks do."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from conceptbag.corpora.document import Document
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.tables.table import Table, column_key

REJECTED = "reject"
_VERDICTS = {"answer": {REJECTED, "ignore"}, "status": {"discarded"}}


class RowVerdicts:
    """The columns by which a labelling tool's export says that a row's labels do not count."""

    def __init__(self, table: Table, labels: int) -> None:
        keys = list(map(column_key, table.columns))
        # In a spreadsheet, a column that is called so may be about anything.
        is_export = table.has_records or not {"task hash", "annotation agent"}.isdisjoint(keys)
        own = [key for key in _VERDICTS if is_export and key in keys and key != keys[labels]]
        self.positions = {key: keys.index(key) for key in own}

    def verdict(self, cells: Sequence[Any]) -> str | None:
        """None if nothing speaks against the row."""
        for key, at in self.positions.items():
            if isinstance(cells[at], str) and cells[at].lower() in _VERDICTS[key]:
                return cells[at].lower()
        return None


def with_rejections(
    answers: Iterable[tuple[Document, str | None]], reader_input: ReaderInput
) -> Iterator[Document]:
    """Each document comes with the label that its row rejects, if any.

    A text is in no class once every class is rejected for it. With several classes, that takes
    several rows, which become one document.
    """
    rows = list(answers)
    classes = {label for each, no in rows for label in (*(each.labels or ()), no) if label}
    is_merged = len(classes) > 1 and any(no for _, no in rows)
    texts: dict[object, list[tuple[Document, str | None]]] = {}
    for number, row in enumerate(rows):
        texts.setdefault(row[0].full_text() if is_merged else number, []).append(row)
    reader_input.count(
        "Further answers about a text, merged into its document", len(rows) - len(texts)
    )
    for own in texts.values():
        accepted = [label for each, _ in own for label in each.labels or ()]
        rejected = {no for _, no in own if no}
        is_negative = (rejected and rejected == classes) or any(
            each.labels == [] for each, _ in own
        )
        reader_input.count("Labels that were rejected, left out", len(rejected))
        yield own[0][0]._replace(labels=accepted or ([] if is_negative else None))
