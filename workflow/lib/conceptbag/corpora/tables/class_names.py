"""The names of the classes that Hugging Face's datasets store as numbers in parquet."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from conceptbag.errors import InputError

_UNLABELLED = -1


def class_names(metadata: Mapping[bytes, bytes] | None) -> dict[str, list[str]]:
    """For each column that is a ClassLabel, or a list of them."""
    try:
        features = json.loads((metadata or {})[b"huggingface"])["info"]["features"]
        return {column: names for column, each in features.items() if (names := _names(each))}
    except (LookupError, ValueError, TypeError, AttributeError, RecursionError):
        return {}


def _names(feature: Any) -> list[str]:
    if isinstance(feature, list):
        return _names(feature[0])
    if feature.get("_type") in ("Sequence", "List", "LargeList"):
        return _names(feature["feature"])
    return list(feature.get("names") or ()) if feature.get("_type") == "ClassLabel" else []


def with_names(
    columns: dict[str, list[Any]], names: Mapping[str, list[str]], source: str
) -> Iterator[list[Any]]:
    """Each column's cells."""

    def named(cell: Any, column: str) -> Any:
        if isinstance(cell, list):
            return [named(item, column) for item in cell]
        if type(cell) is not int:
            return cell
        if not _UNLABELLED <= cell < len(names[column]):
            raise InputError(
                f'{source} has the class {cell} in the column "{column}", but names only '
                f"{len(names[column]):,} classes. Mend the column or its ClassLabel."
            )
        return None if cell == _UNLABELLED else names[column][cell]

    for column, cells in columns.items():
        yield [named(cell, column) for cell in cells] if column in names else cells
