"""Pack the index of classes for the page's look-up box, small enough for the room there is."""

import base64
import json
import zlib
from collections.abc import Iterator
from typing import Any

import pandas as pd

from conceptbag.evaluate.evaluation import Evaluation
from conceptbag.report.words.wording import figure, percent, signed
from conceptbag.splitting.folds import SCORED

# Where names must be cut to fit, these many characters of each are tried.
_NAME_LENGTHS = (40, 28, 20, 16, 12, 8)
_CUT_MARK = "…"
_KEPT_EACH_TRY = 0.75
_ONLY_IN_VOCABULARY = "only in the vocabulary"


def class_index(evaluation: Evaluation, classes: pd.DataFrame) -> pd.DataFrame:
    """The page's classes, and then those that only the vocabulary has, by `id` and `name`."""
    unused = pd.Index(list(evaluation.names)).difference(classes["class"], sort=False)
    if len(unused):
        wrong = evaluation.class_counts.set_index("class")["fp"].reindex(unused, fill_value=0)
        rest = pd.DataFrame({"class": unused, "fp": wrong.array, "status": _ONLY_IN_VOCABULARY})
        classes = pd.concat([classes, rest.assign(documents=0, tp=0, fn=0)], ignore_index=True)
    labels = classes["class"]
    return classes.assign(id=labels, name=[evaluation.names.get(label, "") for label in labels])


def packed_index(index: pd.DataFrame, room: int) -> str:
    """JSON, deflated, in base64 of at most `room` characters. lookup.js reads it."""
    for rows, length in _tries(index):
        text = json.dumps(
            _contents(rows, length) | {"left_out": len(index) - len(rows)},
            ensure_ascii=False,
            separators=(",", ":"),
        )
        packed = base64.b64encode(zlib.compress(text.encode(errors="replace"))).decode()
        if len(packed) <= room:
            break
    return packed


def _tries(index: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, int | None]]:
    """All of it; then shorter names; and if the ids alone are too much, the larger classes."""
    yield index, None
    longest = index["name"].str.len().max()
    yield from ((index, length) for length in _NAME_LENGTHS if length < longest)
    while len(index):
        index = index[: int(_KEPT_EACH_TRY * len(index))]
        yield index, None


def _contents(rows: pd.DataFrame, length: int | None) -> dict[str, Any]:
    names = rows["name"].where(rows["name"] != rows["id"], "")
    if length:
        names = names.where(names.str.len() <= length, names.str[:length] + _CUT_MARK)
    # Neighbours that begin alike take less room, and so do figures that stand together.
    rows = rows.assign(name=names).sort_values(["name", "id"])
    scored = rows[rows["status"] == SCORED]
    figures = {
        "precision": map(percent, scored["precision"]),
        "recall": map(percent, scored["recall"]),
        "f1": (figure(value, ".2f") for value in scored["f1"]),
        "gain": (f"{signed(g.value)}, {g.verdict}" if pd.notna(g) else "–" for g in scored["gain"]),
    }
    return {
        "cut": length if (names.str.len() > (length or 0)).any() else None,
        "id": _front_coded(rows["id"].tolist()),
        "name": _front_coded(rows["name"].tolist()),
        "status": _coded(rows["status"]),
        **{key: rows[key].tolist() for key in ("documents", "tp", "fp", "fn")},
        "scored": {key: _coded(pd.Series(list(texts))) for key, texts in figures.items()},
    }


def _coded(values: pd.Series) -> dict[str, list[Any]]:
    codes, distinct = pd.factorize(values)
    return {"codes": codes.tolist(), "values": list(distinct)}


def _front_coded(texts: list[str]) -> dict[str, list[Any]]:
    """Each text as how many characters it shares with the one before, and the rest."""
    shared, previous = [], ""
    for text in texts:
        count = 0
        for own, other in zip(text, previous, strict=False):
            if own != other or own > "\uffff":  # JavaScript counts such a character as two
                break
            count += 1
        shared.append(count)
        previous = text
    rests = [text[count:] for text, count in zip(texts, shared, strict=True)]
    return {"shared": shared, "rests": rests}
