"""Find earlier decisions, or any text, by their words, id, labels or note."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, Literal

from conceptbag.corpora.decisions.duplicates import folded
from conceptbag.corpora.decisions.pile import Pile
from conceptbag.corpora.document import one_line

Among = Literal["decided", "skipped", "noted", "unread", "all"]
_START_CHARACTERS = 160


def rows_among(pile: Pile, among: Among) -> Sequence[int]:
    """Those decided on the page come first, the latest at the top."""
    touched = list(dict.fromkeys(row for row, _ in reversed(pile.log.values())))
    if among == "decided":
        own = (row for row, labels in enumerate(pile.corpus.labels) if labels is not None)
        return list(dict.fromkeys([*(r for r in touched if pile.labels[r] is not None), *own]))
    if among == "skipped":
        return pile.skipped()[::-1]
    if among == "noted":
        return [row for row in touched if pile.note(row)]
    return range(len(pile))


def search(
    pile: Pile, rows: Sequence[int], among: Among, query: str, label: str, most: int
) -> dict[str, Any]:
    """The first `most` rows that have all the words of `query`, and `label` if one is given."""
    words, corpus = folded(query).split(), pile.corpus

    def fits(row: int) -> bool:
        labels = pile.labels[row]
        if (label and label not in (labels or ())) or (among == "unread" and labels is not None):
            return False
        parts = corpus.ids[row], corpus.titles[row], corpus.texts[row], pile.note(row)
        whole = folded("\n".join([*parts, *(labels or ())]))
        return all(word in whole for word in words)

    found = list(islice(filter(fits, rows), most + 1))
    return {"texts": [_entry(pile, row) for row in found[:most]], "has_more": len(found) > most}


def _entry(pile: Pile, row: int) -> dict[str, Any]:
    whole = pile.corpus.titles[row] or one_line(pile.corpus.texts[row][: 10 * _START_CHARACTERS])
    return {
        "key": pile.keys[row].hex(),
        "start": whole[:_START_CHARACTERS] + "…" * (len(whole) > _START_CHARACTERS),
        "labels": pile.labels[row],
        "is_skipped": pile.is_skipped(row),
        "note": pile.note(row),
    }
