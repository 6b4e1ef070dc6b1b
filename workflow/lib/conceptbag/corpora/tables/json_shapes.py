"""JSON as a table: a record a line, a list of records, or any of pandas' orientations."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from conceptbag.corpora.raw.files import suffix, whole_text
from conceptbag.corpora.raw.parts import split_named
from conceptbag.corpora.raw.reader_input import ReaderInput, listing
from conceptbag.corpora.tables.records import check_json, json_lines_table, records_table, too_deep
from conceptbag.corpora.tables.table import Table, column_key, matches, wanted_columns, with_header
from conceptbag.errors import InputError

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
    values = _values(whole_text(chain(head, lines), reader_input.source), reader_input.source)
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
    if (
        _is_split(fields)
        or _split_lists(fields, reader_input)
        or _is_grid(fields, list)
        or _is_grid(fields, dict)
    ):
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
    if isinstance(value, dict) and (lists := _split_lists(value, reader_input)):
        return _table_by_splits(lists, reader_input)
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


def _split_lists(fields: dict[str, Any], reader_input: ReaderInput) -> dict[str, list[Any]]:
    """An object's lists of rows or records, if each is named for a split."""
    if _named(fields, reader_input) and not all(map(split_named, fields)):
        return {}
    lists = {name: own for name, own in fields.items() if _are_records(own) or _are_rows(own)}
    return lists if all(map(split_named, lists)) else {}


def _are_rows(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and _are_all(value, list)


def _table_by_splits(lists: dict[str, list[Any]], reader_input: ReaderInput) -> Table:
    if reader_input.settings.sheet:
        name = _one_of(lists, [], reader_input)
        lists = {name: lists[name]}
    names = _pair_names([row for own in lists.values() if _are_rows(own) for row in own])
    records = [
        {"split": split_named(name)} | record
        for name, own in lists.items()
        for record in (own if _are_records(own) else _pairs(own, names, reader_input))
    ]
    named = (f"{name} as {split_named(name)}" for name in lists)
    reader_input.remarks.append(f"The lists are read by their names: {listing(named)}.")
    return records_table(enumerate(records, 1), reader_input, "Record")._replace(has_splits=True)


def _pair_names(rows: list[list[Any]]) -> list[str]:
    """Of a text and its label, the text repeats less, or else is the longer."""
    columns = ([row[at] for row in rows if row[at:] and isinstance(row[at], str)] for at in (0, 1))
    first, second = ((len(set(own)), sum(map(len, own))) for own in columns)
    return ["text", "label"] if first >= second else ["label", "text"]


def _pairs(
    rows: list[list[Any]], pair: list[str], reader_input: ReaderInput
) -> list[dict[str, Any]]:
    """The first two cells have the names in `pair`, and further ones their numbers."""
    names = [str(number + 1) for number in range(max(map(len, rows)))]
    if matches(rows[0], reader_input) > 1:
        names, rows = list(map(str, rows[0])), rows[1:]
    elif reader_input.settings.header:
        names[:2] = pair
    return [dict(zip(names, row, strict=False)) for row in rows]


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
    name = _one_of(lists, best, reader_input)
    if len(lists) > 1:
        reader_input.remarks.append(f'Of {len(lists)} lists of records, only "{name}" is read.')
    return list(lists[name])


def _one_of(lists: Iterable[str], best: list[str], reader_input: ReaderInput) -> str:
    if wanted := reader_input.settings.sheet:
        best = [name for name in lists if column_key(name) == column_key(wanted)]
    if len(best) != 1:
        advice = f"Set {reader_input.key('sheet')} to" if reader_input.has_keys else "Leave only"
        raise InputError(
            f"{reader_input.source} has these lists of records: {listing(lists)}. {advice} one."
        )
    return best[0]
