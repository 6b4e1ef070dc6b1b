"""JSON as a table: a record a line, a list of records, or any of pandas' orientations."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from conceptbag.corpora.raw.files import suffix
from conceptbag.corpora.raw.reader_input import ReaderInput, listing
from conceptbag.corpora.tables.records import check_json, json_lines_table, records_table, too_deep
from conceptbag.corpora.tables.table import Table, column_key, wanted_columns, with_header
from conceptbag.errors import InputError, LimitError
from conceptbag.limits import MAX_JSON_CHARACTERS

_BLANKS = re.compile(r"\s*")


def json_table(lines: Iterator[str], reader_input: ReaderInput) -> Table:
    head = _to_next_text(lines)
    first, value = "".join(head).strip(), None
    if first.startswith("{"):
        with suppress(ValueError, RecursionError):
            value = json.loads(first)
    if value is not None:
        # A record is not kept waiting for the next line, which a pipe may be slow to give.
        is_record = _is_record(value, reader_input)
        further = [] if is_record else _to_next_text(lines)
        if is_record or "".join(further).strip():
            return json_lines_table(chain(head, further, lines), reader_input)
        check_json(value, first, reader_input.source)
        return _table_of(value, reader_input)
    is_one_value = suffix(reader_input.path) == ".json" or first == "{" or first.startswith("[")
    if not (first and is_one_value):
        return json_lines_table(chain(head, lines), reader_input)
    values = _values(_whole_text(chain(head, lines), reader_input.source), reader_input.source)
    if len(values) > 1 and all(isinstance(each, list) for each in values):
        return _table_of(list(chain.from_iterable(values)), reader_input)
    return _table_of(values[0] if len(values) == 1 else values, reader_input)


def _to_next_text(lines: Iterator[str]) -> list[str]:
    taken = []
    for line in lines:
        taken.append(line)
        if not line.isspace():
            break
    return taken


def _whole_text(lines: Iterable[str], source: str) -> str:
    blocks, block, characters = [], [], 0
    for line in lines:
        characters += len(line)
        if characters > MAX_JSON_CHARACTERS:
            raise LimitError(
                f"{source} is longer than the limit of {MAX_JSON_CHARACTERS:,} characters for JSON "
                "that is read whole. Save it as JSON Lines, CSV or parquet."
            )
        block.append(line)
        if len(block) == 10_000:  # Short lines take several times their length.
            blocks.append("".join(block))
            block.clear()
    return "".join(blocks + block)


def _values(text: str, source: str) -> list[Any]:
    """More than one where files were joined, or jq wrote the records."""
    values, decoder, end = [], json.JSONDecoder(), 0
    try:
        while (blanks := _BLANKS.match(text, end)) and blanks.end() < len(text):
            value, end = decoder.raw_decode(text, blanks.end())
            values.append(value)
    except RecursionError:
        raise too_deep(source) from None
    except ValueError as error:
        raise InputError(f"{source} is not sound JSON. {error}.") from None
    check_json(values, text, source)
    return values


def _is_record(fields: dict[str, Any], reader_input: ReaderInput) -> bool:
    """Whether an object is one document, and not a whole table."""
    if any("." in name and name.partition(".")[0] in fields for name in reader_input.settings.text):
        return True
    if _is_split(fields) or _is_grid(fields, list) or _is_grid(fields, dict):
        return False
    outer = {column_key(name.partition(".")[0]) for name in reader_input.settings.text}
    has_text = any(
        column_key(name) in outer and not _are_records(value) for name, value in fields.items()
    )
    return has_text or not any(map(_are_records, fields.values()))


def _is_split(fields: dict[str, Any]) -> bool:
    columns, rows = fields.get("columns"), fields.get("data")
    return isinstance(columns, list) and isinstance(rows, list) and _are_all(rows, list)


def _is_grid(fields: dict[str, Any], kind: type) -> bool:
    """Whether all values are lists of one length, or objects that share their keys."""
    values = list(fields.values())
    if not values or not _are_all(values, kind):
        return False
    if kind is list:
        return len(set(map(len, values))) == 1 and not all(map(_are_records, values))
    return all(not values[0].keys().isdisjoint(each) for each in values)


def _are_all(values: Iterable[Any], kind: type) -> bool:
    return all(isinstance(value, kind) for value in values)


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and _are_all(value, dict)


def _table_of(value: Any, reader_input: ReaderInput) -> Table:
    if isinstance(value, dict):
        value = _records_in(value, reader_input)
    if not isinstance(value, list):
        raise InputError(f'{reader_input.source} holds no table, such as [{{"text": "..."}}].')
    if value and _are_all(value, list):
        return with_header(enumerate(value, 1), reader_input, "Row")
    if _are_all(value, str):
        value = [{"text": text} for text in value]
    for number, record in enumerate(value, 1):
        if not isinstance(record, dict):
            raise InputError(
                f'Record {number:,} of {reader_input.source} is not like {{"text": "..."}}.'
            )
    return records_table(enumerate(value, 1), reader_input, "Record")


def _records_in(fields: dict[str, Any], reader_input: ReaderInput) -> Iterable[Any]:
    if _is_record(fields, reader_input):
        return [fields]
    if _is_split(fields):
        names = list(map(str, fields["columns"]))
        return [dict(zip(names, row, strict=False)) for row in fields["data"]]
    if _is_grid(fields, list):
        return [dict(zip(fields, row, strict=True)) for row in zip(*fields.values(), strict=True)]
    if not _is_grid(fields, dict):
        return _chosen_list(fields, reader_input)
    inner = dict.fromkeys(chain.from_iterable(fields.values()))
    if _likeness_to_columns(fields, reader_input) < _likeness_to_columns(inner, reader_input):
        return [{**record, "index": record.get("index", key)} for key, record in fields.items()]
    return [{"index": key} | {name: own.get(key) for name, own in fields.items()} for key in inner]


def _likeness_to_columns(keys: dict[str, Any], reader_input: ReaderInput) -> tuple[int, bool, int]:
    """Columns have the wanted names, are no numbers, and are fewer than rows."""
    return _named(keys, reader_input), not all(map(str.isdecimal, keys)), -len(keys)


def _named(keys: Iterable[str], reader_input: ReaderInput) -> int:
    wanted = {column_key(name.partition(".")[0]) for name in wanted_columns(reader_input)}
    return len(wanted.intersection(map(column_key, keys)))


def _chosen_list(fields: dict[str, Any], reader_input: ReaderInput) -> list[Any]:
    """Of an object's lists of records, the named one or the only one with the wanted columns."""
    lists = {name: value for name, value in fields.items() if _are_records(value)}
    fits = {name: _named(records[0], reader_input) for name, records in lists.items()}
    best = [name for name in lists if fits[name] == max(fits.values())]
    if wanted := reader_input.settings.sheet:
        best = [name for name in lists if column_key(name) == column_key(wanted)]
    if len(best) != 1:
        advice = f"Set {reader_input.key('sheet')} to" if reader_input.has_keys else "Leave only"
        raise InputError(
            f"{reader_input.source} has these lists of records: {listing(lists)}. {advice} one."
        )
    if len(lists) > 1:
        reader_input.remarks.append(f'Of {len(lists)} lists of records, only "{best[0]}" is read.')
    return list(lists[best[0]])
