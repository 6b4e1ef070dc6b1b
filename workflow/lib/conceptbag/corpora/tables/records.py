"""JSON Lines and parquet, whose records name their own fields."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from conceptbag.corpora.coders.exports import is_coder_column
from conceptbag.corpora.raw.files import open_input, suffix
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.tables.class_names import class_names, with_names
from conceptbag.corpora.tables.guesses import SIGNS
from conceptbag.corpora.tables.table import HEAD_ROWS, Row, Table, column_key, wanted_columns
from conceptbag.errors import InputError, LimitError
from conceptbag.limits import MAX_DOCUMENT_CHARACTERS, MAX_JSON_DEPTH

_PARQUET_BATCH_ROWS = 1024

Record = tuple[int, dict[str, Any]]  # with its number in the file


def is_json_lines(path: Path | None, first_line: str) -> bool:
    return suffix(path) in (".jsonl", ".ndjson", ".json") or bool(re.match(r'\{\s*"', first_line))


def json_lines_table(lines: Iterable[str], reader_input: ReaderInput) -> Table:
    return records_table(json_records(lines, reader_input), reader_input, "Line")


def records_table(records: Iterator[Record], reader_input: ReaderInput, row_word: str) -> Table:
    """The columns are the keys of the first records, and of further ones until all are found."""
    wanted = set(map(column_key, wanted_columns(reader_input)))
    if not wanted or any("." in name for name in wanted):
        records = ((number, _with_inner_fields(record)) for number, record in records)
    head, characters = [], 0
    columns: dict[str, str] = {}
    for number, record in records:
        head.append((number, record))
        for name in record:
            columns.setdefault(column_key(name), name)
        characters += sum(len(value) for value in record.values() if isinstance(value, str))
        is_enough = len(head) >= HEAD_ROWS or characters > MAX_DOCUMENT_CHARACTERS
        pipe = reader_input.pipe
        if wanted <= columns.keys() and (is_enough or (pipe and pipe.has_paused())):
            break
    names = list(columns.values())

    def cells(record: dict[str, Any]) -> list[Any]:
        try:
            return [record[name] for name in names]
        except KeyError:
            by_key = {column_key(name): value for name, value in record.items()}
            return [by_key.get(key) for key in columns]

    rows = ((number, cells(record)) for number, record in chain(head, records))
    return Table(names, rows, row_word, has_records=True)


def _with_inner_fields(record: dict[str, Any]) -> dict[str, Any]:
    """Also those of the objects inside, under names such as data.text."""
    inner = {
        f"{name}.{field}": each
        for name, value in record.items()
        if isinstance(value, dict)
        for field, each in _with_inner_fields(value).items()
    }
    return {**record, **inner, **record} if inner else record


def json_records(lines: Iterable[str], reader_input: ReaderInput) -> Iterator[Record]:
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
    except RecursionError:
        raise too_deep(where) from None
    except ValueError:
        record = None
    if not isinstance(record, dict):
        raise InputError(f"{where} is not a whole JSON object. {advice}")
    check_json(record, text, where)
    return record


def check_json(value: Any, text: str, where: str) -> None:
    """Refuse what `json` reads from the text, but later steps could not handle."""
    if len(text) > 2 * MAX_JSON_DEPTH and text.count("[") + text.count("{") > MAX_JSON_DEPTH:
        level = [value]
        for _ in range(MAX_JSON_DEPTH):
            inner = (each.values() if isinstance(each, dict) else each for each in level)
            level = [each for each in chain.from_iterable(inner) if isinstance(each, dict | list)]
            if not level:
                break
        else:
            raise too_deep(where)
    if "\\ud" in text or "\\uD" in text:
        try:
            json.dumps(value, ensure_ascii=False).encode()
        except UnicodeEncodeError:
            raise InputError(
                f"{where} has half of a surrogate pair (\\ud83d or the like), as when an emoji is "
                "cut in two. Remove that escape."
            ) from None


def too_deep(where: str) -> LimitError:
    return LimitError(
        f"{where} is nested deeper than the limit of {MAX_JSON_DEPTH} levels. Give each document "
        "as an object with its text and labels."
    )


@contextmanager
def parquet_table(reader_input: ReaderInput) -> Iterator[Table]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def rows(file: pq.ParquetFile, columns: list[str]) -> Iterator[Row]:
        batches = file.iter_batches(_PARQUET_BATCH_ROWS, columns=columns)
        names = class_names(file.schema_arrow.metadata)
        named = (with_names(batch.to_pydict(), names, reader_input.source) for batch in batches)
        cells = (zip(*values, strict=True) for values in named)
        return enumerate(chain.from_iterable(cells), 1)

    with open_input(reader_input) as stream:
        try:
            file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            columns = file.schema_arrow.names
            # Columns that nobody asked for may be large, such as images or embeddings.
            wanted = set(map(column_key, wanted_columns(reader_input)))
            if wanted and wanted <= set(map(column_key, columns)):
                wanted |= {"id", "labels", *SIGNS} if reader_input.settings.labels else {"id"}
                beside = (f"{reader_input.settings.labels}.{each}" for each in ("status", "users"))
                coders = filter(is_coder_column, columns)
                wanted |= {"answer", "status", *map(column_key, chain(beside, coders))}
                columns = [name for name in columns if column_key(name) in wanted]
            yield Table(columns, rows(file, columns), has_records=True)
        except (pa.ArrowException, UnicodeError) as error:
            raise InputError(
                f"{reader_input.source} is not a sound parquet file: {error}"
            ) from error
