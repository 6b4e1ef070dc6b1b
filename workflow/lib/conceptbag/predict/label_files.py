"""Write batches of labelled rows as CSV, JSON Lines, parquet, a workbook or RIS."""

import csv
import io
import json
import re
from collections.abc import Iterable
from operator import call
from typing import Any, BinaryIO

from conceptbag.corpora.references.ris import RECORD_COLUMN, labelled_record
from conceptbag.corpora.tables.table import cell_text
from conceptbag.io.spreadsheets import as_text
from conceptbag.predict.labelling import Row

FORMAT_OF_ENDING = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
    ".xlsx": "xlsx",
    ".ris": "ris",
}
SHEET_FORMATS = ("csv", "tsv", "xlsx")
REVIEW_COLUMNS = {"predicted": list[str], "checked": str}  # with which a sheet ends
_NUMBER = re.compile(r"[+-][0-9.,]+")
_TRUTHS = {True: "true", False: "false"}
_as_json = json.JSONEncoder(ensure_ascii=False, default=str).encode


def write_rows(
    file: BinaryIO,
    file_format: str,
    columns: dict[str, Any],
    batches: Iterable[list[Row]],
    separator: str,
    is_for_review: bool = True,
) -> None:
    """`separator` stands between the items of a list in a cell. A kept column has the type Any."""
    if is_for_review and file_format in SHEET_FORMATS:
        columns, batches = columns | REVIEW_COLUMNS, map(_for_review, batches)
    if file_format == "parquet":
        _write_parquet(file, columns, batches, separator)
    elif file_format == "xlsx":
        from conceptbag.predict.label_sheet import write_sheet  # openpyxl is slow to import

        cells = (_cells(row, columns, separator) for rows in batches for row in rows)
        write_sheet(file, list(columns), cells)
    elif file_format == "ris":
        for rows in batches:
            file.write("".join(map(_ris_record, rows)).encode())
            file.flush()
    elif file_format == "jsonl":
        own = [name for name, kind in columns.items() if kind is Any]
        for rows in batches:
            file.write("".join(_json_line(row, own) for row in rows).encode())
            file.flush()
    else:
        delimiter = "\t" if file_format == "tsv" else ","
        file.write(_csv_lines([map(as_text, columns)], delimiter))
        spellings: dict[Any, Any] = {Any: _number_or_text, bool: _TRUTHS.get}
        guards = [spellings.get(kind, as_text) for kind in columns.values()]
        for rows in batches:
            lines = (map(call, guards, _cells(row, columns, separator)) for row in rows)
            file.write(_csv_lines(lines, delimiter))
            file.flush()


def _ris_record(row: Row) -> str:
    results = {name: value for name, value in row.items() if name not in ("id", RECORD_COLUMN)}
    return labelled_record(row[RECORD_COLUMN], row.get("names") or row["labels"], results)


def _for_review(rows: list[Row]) -> list[Row]:
    for row in rows:
        row.update(predicted=row["labels"], checked=None)
    return rows


def _cells(row: Row, columns: dict[str, Any], separator: str) -> list[Any]:
    return [_cell(row[name], name, kind, separator) for name, kind in columns.items()]


def _cell(value: Any, column: str, kind: Any, separator: str) -> Any:
    if kind is Any:
        return _kept_cell(value, separator)
    if not isinstance(value, list):
        return value
    if column in ("names", "notations"):  # they may have any character, and ids tell the class
        value = [name.replace(separator, " ") for name in value]
    return value[0] if kind == list[float] and len(value) == 1 else separator.join(map(str, value))


def _kept_cell(value: Any, separator: str) -> Any:
    if isinstance(value, list) and not any(isinstance(item, dict | list) for item in value):
        return separator.join(map(cell_text, value))
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return None if value != value else value


def _number_or_text(cell: Any) -> Any:
    """A negative number is no formula."""
    return cell if isinstance(cell, str) and _NUMBER.fullmatch(cell) else as_text(cell)


def _json_line(row: Row, kept: list[str]) -> str:
    row = row | {name: None for name in kept if row[name] != row[name]}  # JSON has no NaN
    return _as_json(row) + "\n"


def _csv_lines(rows: Iterable[Iterable[Any]], delimiter: str) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode()


def _write_parquet(
    file: BinaryIO, columns: dict[str, Any], batches: Iterable[list[Row]], separator: str
) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    types: dict[Any, Any] = {
        Any: pa.string(),
        str: pa.string(),
        float: pa.float64(),
        int: pa.int64(),
        bool: pa.bool_(),
    }
    types |= {list[str]: pa.list_(pa.string()), list[float]: pa.list_(pa.float64())}
    schema = pa.schema({name: types[kind] for name, kind in columns.items()})
    with pq.ParquetWriter(file, schema) as writer:
        for rows in batches:
            # As text, since a later row may hold another type than the first.
            for name in (name for name, kind in columns.items() if kind is Any):
                for row in rows:
                    cell = _kept_cell(row[name], separator)
                    row[name] = None if cell is None else cell_text(cell)
            writer.write_table(pa.Table.from_pylist(rows, schema))
