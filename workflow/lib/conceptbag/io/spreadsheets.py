"""CSV files in which users' text stays text."""

from typing import Any

from conceptbag.io.storage import PathLike, atomic_path

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_text(cell: Any) -> Any:
    """A leading apostrophe stops a spreadsheet from running the cell as a formula."""
    is_formula = isinstance(cell, str) and (
        cell.startswith(_FORMULA_STARTS) or cell.lstrip().startswith(_FORMULA_STARTS)
    )
    return "'" + cell if is_formula else cell


def as_written(cell: str) -> str:
    """Undo `as_text`."""
    return cell[1:] if as_text(cell[1:]) == cell else cell


def write_csv(path: PathLike, frame: Any) -> None:
    with atomic_path(path) as scratch:
        frame.map(as_text).to_csv(scratch, index=False, lineterminator="\n", float_format="%.10g")
