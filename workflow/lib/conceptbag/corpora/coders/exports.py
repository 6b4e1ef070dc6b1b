"""Where tables and labelling tools' exports say who gave a label."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from conceptbag.corpora.tables.table import cell_text, column_key

# Such a column can hardly hold anything else. A "user" or a "reviewer" may be the text's author.
_CODER_COLUMN = re.compile(
    "(coder|annotator|rater|labell?er)s?( ?(id|name|email)s?)?|(coded|annotated|labell?ed) by"
)
# Inside an annotation: Label Studio's, Argilla's, doccano's, and others'.
_CODER_FIELDS = ("completed_by", "user_id", "user", "annotator", "annotator_id", "coder", "rater")
_NAME_FIELDS = ("email", "username", "name", "id")
_UNNAMED_SESSION = re.compile(r"\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d")  # Prodigy's

Part = tuple[str, Any]  # a coder, and the part of a cell that is theirs


def is_coder_column(name: str) -> bool:
    return bool(_CODER_COLUMN.fullmatch(column_key(name)))


def coder_name(cell: Any) -> str:
    """Empty if the cell names nobody."""
    if isinstance(cell, dict):
        cell = next(filter(None, map(cell.get, _NAME_FIELDS)), None)
    name = cell_text(cell).strip()
    return "" if _UNNAMED_SESSION.fullmatch(name) else name


def numbered(count: int) -> list[str]:
    """Names for annotations that have no coder's name."""
    return [f"annotation {number + 1}" for number in range(count)]


def parts_by_coder(value: Any, named: str | None = None) -> list[Part]:
    """Divide a cell's annotations. Empty if it is no list of annotations that have coders.

    `named` is a field that holds the coder, besides the usual ones.
    """
    fields = (named, *_CODER_FIELDS) if named else _CODER_FIELDS
    if isinstance(value, list):
        return _in_list(value, fields)
    if not isinstance(value, dict):
        return []
    if field := next(filter(value.__contains__, fields), None):
        return _in_list(_one_by_one(value, field), fields)
    # Argilla has a list of responses under each question.
    answers: dict[str, dict[str, Any]] = defaultdict(dict)
    for question, responses in value.items():
        parts = _in_list(responses, fields) if isinstance(responses, list) else []
        if responses and not parts:
            return []
        for coder, part in parts:
            answers[coder][question] = part
    return list(answers.items())


def _one_by_one(value: dict[str, Any], field: str) -> list[dict[str, Any]]:
    """An object for each coder, where the coders are one list and their answers another."""
    if not isinstance(value[field], list):
        return [value]
    lists = {name: own for name, own in value.items() if isinstance(own, list)}
    if len(lists) < 2 or len(set(map(len, lists.values()))) > 1:
        return []
    return [value | dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]


def _in_list(items: Sequence[Any], fields: Iterable[str]) -> list[Part]:
    if not (items and all(isinstance(item, dict) for item in items)):
        return []
    field = next((name for name in fields if any(name in item for item in items)), None)
    coders = [coder_name(item.get(field)) for item in items]
    if all("result" in item for item in items):  # in Label Studio, each is a whole answer
        names = (own or other for own, other in zip(coders, numbered(len(items)), strict=True))
        return list(zip(names, items, strict=True))
    if not field:
        return []
    parts = defaultdict(list)
    for coder, item in zip(coders, items, strict=True):
        # Under this one name, a coder's number is never taken for a mark of 0 or 1.
        parts[coder].append({k: v for k, v in item.items() if k != field} | {"user": coder})
    return list(parts.items())
