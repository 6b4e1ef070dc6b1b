"""Rows that accept or reject their label for a text, as Prodigy's binary tasks do."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from conceptbag.corpora.document import Document
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.tables.table import Row, Table, cell_text, column_key

_VERDICTS = {"answer": ("accept", "reject", "ignore"), "status": ("discarded",)}

Answer = tuple[Document, str | None]  # a row with the labels that were asked about, and its verdict


class RowVerdicts:
    """The columns by which a labelling tool's export says whether a row's labels count."""

    def __init__(self, table: Table, labels: int, head: Sequence[Row]) -> None:
        keys = list(map(column_key, table.columns))
        # In a spreadsheet, a column that is called so may be about anything.
        is_export = table.has_records or not {"task hash", "annotation agent"}.isdisjoint(keys)
        if "answer" in keys:
            words = {cell_text(cells[keys.index("answer")]).lower() for _, cells in head}
            is_export |= "accept" in words and words <= {"", *_VERDICTS["answer"]}
        own = [key for key in _VERDICTS if is_export and key in keys and key != keys[labels]]
        self.positions = {key: keys.index(key) for key in own}
        self._is_choice = keys[labels] == "accept"  # To reject such a task denies no one label.

    def verdict(self, cells: Sequence[Any]) -> str | None:
        for key, at in self.positions.items():
            if isinstance(cells[at], str) and (word := cells[at].lower()) in _VERDICTS[key]:
                return "ignore" if word == "reject" and self._is_choice else word
        return None


def judged(answers: Iterable[Answer], reader_input: ReaderInput) -> Iterator[Document]:
    """From the first row that accepts or rejects, all are held until the last is read."""
    held: list[Answer] = []
    for document, verdict in answers:
        if verdict in ("ignore", "discarded") or (
            verdict == "reject" and len(document.labels or ()) != 1
        ):
            reader_input.count(
                "Tasks discarded, or rejected or ignored in Prodigy, read as unlabelled"
            )
            document, verdict = document._replace(labels=None), None
        if verdict or held:
            held.append((document, verdict))
        else:
            yield document
    yield from _by_text(held, reader_input)


def _by_text(answers: list[Answer], reader_input: ReaderInput) -> Iterator[Document]:
    """A text is in no class once every class is rejected for it, which may take several rows.

    Each coder's rows make a document of their own. To reject another's label is a vote against it.
    """
    classes = {label for document, _ in answers for label in document.labels or ()}
    rejections = sum(verdict == "reject" for _, verdict in answers)
    texts: dict[object, list[Answer]] = {}
    proposed: dict[str, set[str]] = {}
    for number, (document, verdict) in enumerate(answers):
        key = (document.full_text(), document.coder) if rejections and len(classes) > 1 else number
        texts.setdefault(key, []).append((document, verdict))
        if document.coder and verdict != "reject":
            proposed.setdefault(document.text, set()).update(document.labels or ())
    reader_input.count("Labels that were rejected, left out", rejections)
    reader_input.count("Further answers about a text, merged into one", len(answers) - len(texts))
    for own in texts.values():
        given = [each.labels for each, verdict in own if verdict != "reject"]
        rejected = {
            label for each, verdict in own if verdict == "reject" for label in each.labels or ()
        }
        is_disputed = not rejected.isdisjoint(proposed.get(own[0][0].text, ()))
        is_negative = [] in given or is_disputed or (rejected and rejected == classes)
        accepted = [label for labels in given for label in labels or ()]
        yield own[0][0]._replace(labels=accepted or ([] if is_negative else None))
