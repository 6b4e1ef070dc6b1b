"""Write batches of labelled rows as CSV, JSON Lines or parquet."""

import csv
import io
import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from conceptbag.models.labelling import Row
from conceptbag.spreadsheets import as_text

FORMAT_OF_ENDING = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
}


def write_rows(
    file: BinaryIO,
    file_format: str,
    columns: dict[str, Any],
    batches: Iterable[list[Row]],
    separator: str,
) -> None:
    """`separator` stands between the items of a list in a CSV cell."""
    if file_format == "parquet":
        _write_parquet(file, columns, batches)
    elif file_format == "jsonl":
        for rows in batches:
            file.write("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode())
    else:
        delimiter = "\t" if file_format == "tsv" else ","
        file.write(_csv_lines([columns], delimiter))
        for rows in batches:
            cells = (
                [_cell(row[name], name, kind, separator) for name, kind in columns.items()]
                for row in rows
            )
            file.write(_csv_lines(cells, delimiter))


def _cell(value: Any, column: str, kind: Any, separator: str) -> Any:
    if column == "names":  # a large vocabulary may have any character, and ids tell the class
        value = [name.replace(separator, " ") for name in value]
    if kind == list[float] and len(value) == 1:
        return value[0]
    return as_text(separator.join(map(str, value)) if isinstance(value, list) else value)


def _csv_lines(rows: Iterable[Iterable[Any]], delimiter: str) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode()


def _write_parquet(file: BinaryIO, columns: dict[str, Any], batches: Iterable[list[Row]]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    types: dict[Any, Any] = {str: pa.string(), float: pa.float64(), int: pa.int64()}
    types |= {list[str]: pa.list_(pa.string()), list[float]: pa.list_(pa.float64())}
    schema = pa.schema({name: types[kind] for name, kind in columns.items()})
    with pq.ParquetWriter(file, schema) as writer:
        for rows in batches:
            writer.write_table(pa.Table.from_pylist(rows, schema))
