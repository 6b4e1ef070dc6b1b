"""A batch: the sheet of texts that `next` writes, and the order of reading that filled ones tell.

Each row is numbered by its place in the whole reading. So the order is known however the sheets
were sorted, joined or named. A sheet from elsewhere has no numbers, and tells no order.
"""

import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from conceptbag.corpora.corrections.spellings import text_key
from conceptbag.corpora.decisions.pile import Pile
from conceptbag.corpora.decisions.places import is_store
from conceptbag.corpora.labels.spellings import as_number
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.readers.table import data_rows
from conceptbag.corpora.tables.formats import open_table
from conceptbag.corpora.tables.guesses import SIGNS
from conceptbag.corpora.tables.table import cell_text, column_key
from conceptbag.io.spreadsheets import as_text, as_written
from conceptbag.loop.reading import Reading
from conceptbag.loop.turn import Turn
from conceptbag.predict.label_sheet import write_sheet
from conceptbag.settings.corpus import CorpusSettings
from conceptbag.text.terms import index_of

SUFFIXES = (".csv", ".tsv", ".xlsx")

_WHY, _NUMBER = "picked_as", "read_order"
_RANDOM, _USEFUL = "random", "useful"
_TAKEN = {*SIGNS, *map(column_key, ("id", "title", "text", "labels", "suggested", _WHY, _NUMBER))}


class BatchRow(NamedTuple):
    """A text that a batch offered."""

    number: int
    row: int  # of the pile
    why: str
    is_filled: bool


def next_rows(
    pile: Pile, turn: Turn, count: int, first: int, separator: str
) -> list[dict[str, Any]]:
    """The next texts, numbered from `first`. A search suggests nothing, since it asks yes or no."""
    corpus, rows = pile.corpus, []
    for number, (row, is_random) in enumerate(turn.picks(count), first):
        cells = {"id": corpus.ids[row], "title": corpus.titles[row], "text": corpus.texts[row]}
        suggested = "" if pile.find else separator.join(turn.suggestion(row).classes)
        why = _RANDOM if is_random else _chosen_as(pile)
        rows.append(cells | {"labels": "", "suggested": suggested, _WHY: why, _NUMBER: number})
    return rows


def write_batch(
    file: BinaryIO, suffix: str, rows: list[dict[str, Any]], settings: CorpusSettings
) -> None:
    """A column of titles or suggestions is left out if it is empty."""
    keys = [
        key for key in rows[0] if key in ("id", "text", "labels") or any(row[key] for row in rows)
    ]
    header = [_own_names(settings).get(key, key) for key in keys]
    table = [[row[key] for key in keys] for row in rows]
    if suffix == ".xlsx":
        write_sheet(file, header, table)
        return
    with io.TextIOWrapper(file, "utf-8", newline="") as text:
        writer = csv.writer(text, delimiter="\t" if suffix == ".tsv" else ",")
        writer.writerows(map(as_text, cells) for cells in [header, *table])


def read_batches(
    pile: Pile, corrections: Sequence[Path], settings: CorpusSettings
) -> list[BatchRow]:
    """The rows of the batches among the files of corrections, in the order of their numbers."""
    sheets = (path for path in corrections if not is_store(path))
    return sorted(offer for path in sheets for offer in _offers(path, pile, settings))


def reading_of(pile: Pile, offers: Sequence[BatchRow]) -> Reading:
    """From the page's decisions and the batches' rows."""
    filled = {offer.number for offer in offers if offer.is_filled}
    # The empty end of a batch was not reached, and the next batch took its numbers.
    last = max(filled, default=0)
    offers = [
        own for own in offers if own.is_filled or (own.number < last and own.number not in filled)
    ]
    passed = [offer.row for offer in offers if pile.labels[offer.row] is None]
    skipped = sorted({*passed, *pile.skipped()})
    done = len(pile) - pile.labels.count(None) + len(skipped)
    if done > last:  # some labels came after the last batch, perhaps on the page
        on_page = pile.offered()
        return Reading(pile.labels, on_page[max(0, len(on_page) - (done - last)) :], skipped)
    return Reading(pile.labels, _latest_run(offers, last, {_RANDOM, _chosen_as(pile)}), skipped)


def _latest_run(offers: Sequence[BatchRow], last: int, wanted: set[str]) -> list[int]:
    """The rows since the last gap in the numbers, where other texts were read, or other work."""
    rows: list[int] = []
    for number, row, why, _ in reversed(offers):
        if number < last - 1 or why not in wanted:
            break
        rows.append(row)
        last = number
    return rows[::-1]


def _offers(path: Path, pile: Pile, settings: CorpusSettings) -> Iterator[BatchRow]:
    names = _own_names(settings)
    wanted = [_NUMBER, _WHY, names["text"], names["title"], "id", "labels"]
    as_table = CorpusSettings.model_validate({"text": wanted})
    reader_input = ReaderInput(as_table, path, has_keys=False)
    with open_table(reader_input) as table:
        keys, with_id = list(map(column_key, table.columns)), index_of(pile.corpus.ids)
        for _, cells in data_rows(table, reader_input):
            named = dict(zip(keys, cells, strict=False))
            own = (as_written(cell_text(named.get(column_key(name)))) for name in wanted)
            number, why, text, title, own_id, labels = own
            row = pile.row_of.get(text_key(title + text), with_id.get(own_id) if own_id else None)
            if row is not None and (number := as_number(number.strip())).isdecimal():
                yield BatchRow(int(number), row, why, bool(labels.strip()))


def _own_names(settings: CorpusSettings) -> dict[str, str]:
    """The text and the title have the corpus's names for them, unless a batch needs those."""
    own = {"text": settings.text[0] if len(settings.text) == 1 else "", "title": settings.title}
    return {
        key: name if name and not name.isdecimal() and column_key(name) not in _TAKEN else key
        for key, name in own.items()
    }


def _chosen_as(pile: Pile) -> str:
    return f"likely {pile.find}" if pile.find else _USEFUL
