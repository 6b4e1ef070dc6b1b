"""The user's own records with their decisions, as CSV, a workbook or RIS. And the PRISMA counts."""

from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

from conceptbag.corpora.corrections.spellings import text_key
from conceptbag.corpora.decisions.own_fields import Fields, with_own_fields
from conceptbag.corpora.decisions.pile import Pile
from conceptbag.corpora.decisions.references import decided_record
from conceptbag.corpora.document import Document
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.references.ris import RECORD_COLUMN
from conceptbag.corpora.tables.guesses import SIGNS
from conceptbag.corpora.tables.table import column_key
from conceptbag.predict.keeping import kept_columns
from conceptbag.predict.label_files import write_rows
from conceptbag.serve.labelling.progress import record_counts

_COLUMNS = {
    "labels": str,
    "decision": str,
    "note": str,
    "order": int,
    "pick": str,
    "time": str,
    "duplicate_of": str,
}


class _Record(NamedTuple):
    number: int  # in the user's files, from 1
    document: Document
    fields: Fields
    row: int | None  # in the pile; None if it has no text, or was added since that was read
    duplicate_of: int | None  # the number of the record that was shown in its place


def write_export(
    file: BinaryIO, file_format: str, pile: Pile, order: list[int], source: ReaderInput, label: str
) -> None:
    """A table keeps every row of the user's. RIS, and the texts of one `label`, have each once."""
    records, classes = _records(pile, source), set(pile.classes())
    if label or file_format == "ris":
        records = [each for each in records if each.duplicate_of is None]
        records = [each for each in records if not each.document.full_text().isspace()]
    if label:
        records = [e for e in records if e.row is not None and label in (pile.labels[e.row] or ())]
    if file_format == "ris":
        for _, document, fields, row, _ in records:
            labels = None if row is None else pile.standing(row).to_learn(classes)
            note = "" if row is None else pile.note(row)
            file.write(decided_record(document, fields, labels, note).encode())
        return
    names = _own_columns(records)
    columns: dict[str, Any] = {"record": str, **dict.fromkeys(names.values(), Any), **_COLUMNS}
    places = {row: place for place, row in enumerate(order, 1)}
    separator = source.settings.label_separator or ";"

    def rows() -> Iterator[list[dict[str, Any]]]:
        for each in records:
            cells = {written: each.fields.get(name) for name, written in names.items()}
            cells |= dict.fromkeys(_COLUMNS) | {"record": str(each.number)}
            if each.row is not None:
                cells |= _decision_cells(pile, each.row, classes, separator)
                cells |= {"order": places.get(each.row), "duplicate_of": each.duplicate_of}
            yield [cells]

    write_rows(file, file_format, columns, rows(), separator, is_for_review=False)


def write_counts(file: BinaryIO, pile: Pile) -> None:
    rows = [{"stage": stage, "records": count} for stage, count in record_counts(pile).items()]
    write_rows(file, "csv", {"stage": str, "records": int}, [rows], "", is_for_review=False)


def _records(pile: Pile, source: ReaderInput) -> list[_Record]:
    """The file is read again, since the pile does not hold its other columns."""
    records, shown = [], dict[int | None, int]()
    for number, (document, fields) in enumerate(with_own_fields(source), 1):
        key = text_key(document.full_text())
        row = pile.row_of.get(key)
        if row is not None and key == pile.keys[row]:
            shown.setdefault(row, number)
        records.append(_Record(number, document, fields, row, None))
    column = _text_column(records, source)
    for row, (own_id, text) in enumerate(zip(pile.corpus.ids, pile.corpus.texts, strict=True)):
        if not own_id:  # it is from --unlabelled
            added = Document("", "", text), {column: text}
            records.append(_Record(len(records) + 1, *added, row, None))
    return [
        each
        if shown.get(each.row) in (None, each.number)
        else each._replace(duplicate_of=shown[each.row])
        for each in records
    ]


def _text_column(records: list[_Record], source: ReaderInput) -> str:
    """Its name as the file spells it."""
    wanted = (source.settings.text or ["text"])[0]
    names = (name for each in records for name in each.fields)
    return next((name for name in names if column_key(name) == column_key(wanted)), wanted)


def _own_columns(records: list[_Record]) -> dict[str, str]:
    """Each with its name in the export, which must not make that look like a sheet of `predict`."""
    names = dict.fromkeys(name for each in records for name in each.fields)
    names.pop(RECORD_COLUMN, None)
    # Every file of references is read with this column, whether or not it has been screened.
    if all(each.fields.get("decision") is None for each in records):
        names.pop("decision", None)
    return kept_columns(list(names), ["record", *_COLUMNS, *SIGNS], "record")


def _decision_cells(pile: Pile, row: int, classes: set[str], separator: str) -> dict[str, Any]:
    now, decisions = pile.labels[row], pile.decisions(row)
    if now is None:
        outcome = "skipped" if pile.is_skipped(row) else None
    else:
        outcome = "labelled" if not pile.find else "included" if pile.find in now else "excluded"
    labels = pile.standing(row).to_learn(classes)
    return {
        "labels": None if labels is None else separator.join(labels) or "[]",
        "decision": outcome,
        "note": pile.note(row),
        "pick": decisions[0].pick if decisions else None,
        "time": decisions[-1].time if decisions else None,
    }
