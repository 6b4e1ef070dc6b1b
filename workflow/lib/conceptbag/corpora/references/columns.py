"""The columns that references have in every format."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from conceptbag.corpora.labels.decisions import DECISION, decision_in
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.tables.records import Record, records_table
from conceptbag.corpora.tables.table import Table, cell_text, column_key
from conceptbag.errors import InputError


def references_table(
    records: Iterable[Record], kind: str, usual: Mapping[str, Sequence[str]], own: ReaderInput
) -> Table:
    """`usual` has the fields that give the title, abstract, keywords and year; the best first."""
    # As labels, the notes are passed on whole, since they say which reviewer decided what.
    is_learnt = column_key(own.settings.labels) == "decision" and not own.keep_all

    def with_usual(fields: dict[str, Any]) -> dict[str, Any]:
        found = {name: next(filter(None, map(fields.get, usual[name])), None) for name in usual}
        notes = "\n".join(cell_text(fields[name]) for name in fields if "note" in name)
        found["decision"] = notes if is_learnt and DECISION.search(notes) else decision_in(notes)
        return {**found, **fields, **found}

    table = records_table(((number, with_usual(each)) for number, each in records), own, "Line")
    if not table.columns:
        raise InputError(f"{own.source} holds no {kind} records.")
    return table


def divided(keywords: str, separator: str) -> list[str] | None:
    return [word.strip() for word in keywords.split(separator) if word.strip()] or None
