"""The labels in a list or an object, as annotation tools and trackers nest them."""

from collections.abc import Iterator
from typing import Any

from conceptbag.corpora.tables.table import cell_text

MARKS = dict.fromkeys(("1", "1.0", "1,0", "true", "yes", "y", "x", "t"), True) | dict.fromkeys(
    ("0", "0.0", "0,0", "false", "no", "n", "f", ""), False
)
# Where Label Studio, Prodigy, Argilla, spaCy, Zotero, GitHub and Jira put them; the surest first.
_LABEL_KEYS = (
    "choices",
    "taxonomy",
    "accept",
    "cats",
    "labels",
    "label",
    "tags",
    "tag",
    "name",
    "value",
    "result",
)


class NoLabelsError(ValueError):
    """The value holds something else, such as spans or scores."""


def mark_of(item: Any) -> bool | None:
    """None if the item says neither yes nor no."""
    return None if isinstance(item, list | dict) else MARKS.get(cell_text(item).strip().lower())


def names_in(value: Any) -> Iterator[str]:
    """An empty name stands for a missing one. An empty list has not even that."""
    if isinstance(value, dict):
        yield from _names_in_object(value)
    elif isinstance(value, list):
        for item in value:
            if isinstance(item, str):
                yield item
            elif isinstance(item, list) and _is_span(item):
                raise NoLabelsError
            else:
                yield from names_in(item)
    elif isinstance(value, tuple):  # an entry of a parquet map
        yield from _names_in_object(dict([value]))
    else:
        yield cell_text(value)


def _is_span(items: list[Any]) -> bool:
    """doccano's [start, end, label]."""
    return [cell_text(item).isdecimal() for item in items] == [True, True, False]


def _names_its_label(fields: dict[str, Any], key: str) -> bool:
    """As {"label": "no"} and {"id": 1, "name": 0} do, though all their values could be marks."""
    word = cell_text(fields[key]).lower()
    return (word.isalpha() and word not in ("true", "false")) or fields.keys() <= {
        key,
        "id",
        "score",
    }


def _names_in_object(fields: dict[str, Any]) -> Iterator[str]:
    marks = {name: mark_of(value) for name, value in fields.items()}
    key = next((key for key in _LABEL_KEYS if key in fields), None)
    if fields.get("status") in ("discarded", "draft") or mark_of(fields.get("was_cancelled")):
        yield ""
    elif {"start", "end"} <= fields.keys() and marks["end"] is None:
        raise NoLabelsError
    elif None not in marks.values() and not (key and _names_its_label(fields, key)):
        yield from (name for name, is_set in marks.items() if is_set)
    elif key == "taxonomy" and isinstance(fields[key], list):
        yield from (" / ".join(names_in(path)) for path in fields[key])
    elif key:
        yield from names_in(fields[key])
    else:
        raise NoLabelsError
