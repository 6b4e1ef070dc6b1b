"""JSON Lines and parquet, whose records name their own fields."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from conceptbag.corpora.files import open_bytes, suffix
from conceptbag.corpora.reader_input import ReaderInput
from conceptbag.corpora.tables.table import HEAD_ROWS, Row, Table, column_key, wanted_columns
from conceptbag.errors import InputError

_PARQUET_BATCH_ROWS = 1024


def is_json_lines(path: Path | None, first_line: str) -> bool:
    return suffix(path) in (".jsonl", ".ndjson", ".json") or bool(re.match(r'\{\s*"', first_line))


def json_lines_table(lines: Iterable[str], reader_input: ReaderInput) -> Table:
    """The columns are the keys of the first records, and of further ones until all are found."""
    records = json_records(lines, reader_input)
    wanted = set(map(column_key, wanted_columns(reader_input)))
    head = []
    columns: dict[str, str] = {}
    for number, record in records:
        head.append((number, record))
        for name in record:
            columns.setdefault(column_key(name), name)
        pipe = reader_input.pipe
        if wanted <= columns.keys() and (len(head) >= HEAD_ROWS or (pipe and pipe.has_paused())):
            break

    def cells(record: dict[str, Any]) -> list[Any]:
        if not all(name in record for name in columns.values()):
            by_key = {column_key(name): value for name, value in record.items()}
            return [by_key.get(key) for key in columns]
        return [record[name] for name in columns.values()]

    rows = ((number, cells(record)) for number, record in chain(head, records))
    return Table(list(columns.values()), rows, "Line", has_records=True)


def json_records(
    lines: Iterable[str], reader_input: ReaderInput
) -> Iterator[tuple[int, dict[str, Any]]]:
    source = reader_input.source
    advice = 'JSON Lines has one on each line: {"text": "...", "labels": ["a"]}'
    if reader_input.settings.format == "annif":
        advice = 'Annif has one on each line: {"text": "...", "subjects": [{"uri": "..."}]}'
    for number, line in enumerate(lines, 1):
        if not line.isspace():
            yield number, json_object(line, f"Line {number:,} of {source}", advice)


def json_object(text: str, where: str, advice: str) -> dict[str, Any]:
    try:
        record = json.loads(text)
        if "\\ud" in text or "\\uD" in text:
            json.dumps(record, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise InputError(
            f"{where} has half of a surrogate pair (\\ud83d or the like), as when an emoji is cut "
            "in two. Remove that escape."
        ) from None
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise InputError(f"{where} is not a whole JSON object. {advice}")
    return record


@contextmanager
def parquet_table(reader_input: ReaderInput) -> Iterator[Table]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def rows(file: pq.ParquetFile, columns: list[str]) -> Iterator[Row]:
        batches = file.iter_batches(_PARQUET_BATCH_ROWS, columns=columns)
        cells = (zip(*batch.to_pydict().values(), strict=True) for batch in batches)
        return enumerate(chain.from_iterable(cells), 1)

    with open_bytes(reader_input.path) as stream:
        try:
            file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            columns = file.schema_arrow.names
            # Columns that nobody asked for may be large, such as images or embeddings.
            wanted = set(map(column_key, wanted_columns(reader_input)))
            if wanted and wanted <= set(map(column_key, columns)):
                columns = [name for name in columns if column_key(name) in wanted | {"id"}]
            yield Table(columns, rows(file, columns), has_records=True)
        except (pa.ArrowException, UnicodeError) as error:
            raise InputError(
                f"{reader_input.source} is not a sound parquet file: {error}"
            ) from error
