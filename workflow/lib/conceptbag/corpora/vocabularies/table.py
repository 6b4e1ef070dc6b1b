"""Vocabulary tables: Annif's id, name and notation, or columns that are named in a header."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from conceptbag.corpora.raw.files import open_lines, side_input, suffix
from conceptbag.corpora.tables.delimited import delimited_table, tab_cells
from conceptbag.corpora.tables.table import HEAD_ROWS, Row, column_key
from conceptbag.corpora.vocabularies import name_list
from conceptbag.corpora.vocabularies.entry import Entry, Name, bare_id, tidy
from conceptbag.corpora.vocabularies.language_codes import ISO_CODES
from conceptbag.errors import InputError

# In both, the likeliest comes first.
_ID_COLUMNS = ("uri", "id", "identifier", "url", "code", "notation", "class", "label")
_NOTATION_COLUMNS = ("notation", "code")
# A language's code, with any script or region, or its name. label_uri and label_alt name none.
_LANGUAGE = r"(?!ur[il]|alt|key|old|new)\w{2,3}(?:\W\w+)*|\w{5,}"
_NAME_COLUMN = re.compile(rf"(?:pref ?label|label|name|term|heading)(?:[ @-]({_LANGUAGE}))?")
_SYNONYM_COLUMN = re.compile(r"(synonym|key ?word|alt ?label)s?|alias(es)?")
_DESCRIPTION_COLUMN = re.compile(r"(description|definition|scope ?note|example)s?")
_URI = re.compile(r"<.+>|\w+:\S+")


class _Columns(NamedTuple):
    id: int
    names: dict[int, str]  # each one's language
    notation: int | None
    synonyms: Sequence[int] = ()
    descriptions: Sequence[int] = ()


def read(path: Path) -> list[Entry]:
    with open_lines(side_input(path)) as file:
        first = list(islice(filter(str.strip, file), HEAD_ROWS))
        has_header = first and _in_header(re.split(r"\s*[,;]\s*", first[0].strip()))
        if name_list.is_list(first, suffix(path) == ".csv") and not has_header:
            return name_list.read(chain(first, file))
    names: dict[str, list[Name]] = {}
    synonyms: dict[str, list[Name]] = defaultdict(list)
    descriptions: dict[str, list[Name]] = defaultdict(list)
    notations: dict[str, list[str]] = {}
    rows = _rows(path)
    head = list(islice(rows, HEAD_ROWS))
    start, columns = _layout([cells for _, cells in head])
    for number, cells in chain(head[start:], rows):
        if start and cells == head[start - 1][1]:  # the header again, in files that were joined
            continue
        own = [Name(text, code) for at, code in columns.names.items() if (text := _cell(cells, at))]
        class_id = bare_id(_cell(cells, columns.id))
        if own and not class_id:
            raise InputError(f"Line {number:,} of {path.name} has a name but no id.")
        if not own and re.match(r"(<\S+>|https?://\S+)[ ,;]+\S", class_id):
            raise InputError(f"Line {number:,} of {path.name} has no tab between its id and name.")
        if re.search(r">\s*<", class_id):
            raise InputError(
                f"Line {number:,} of {path.name} has several URIs, as a corpus has. A vocabulary "
                "has one id and its name on each line."
            )
        if class_id:
            names.setdefault(class_id, []).extend(own)
        for at in columns.synonyms:
            synonyms[class_id] += map(Name, filter(None, re.split(" *[,;|] *", _cell(cells, at))))
        for at in columns.descriptions:
            descriptions[class_id] += map(Name, filter(None, [_cell(cells, at)]))
        if notation := _cell(cells, columns.notation):
            notations.setdefault(class_id, []).append(notation)
    # Annif marks a deprecated class by leaving its name out. Among URIs, a lone word is a note.
    has_uris = all(_URI.fullmatch(class_id) for class_id, own in names.items() if own)
    return [
        Entry(
            class_id,
            own,
            synonyms.get(class_id, ()),
            notations=notations.get(class_id, ()),
            is_deprecated=not own,
            descriptions=descriptions.get(class_id, ()),
        )
        for class_id, own in names.items()
        if not has_uris or _URI.fullmatch(class_id)
    ]


def _rows(path: Path) -> Iterator[Row]:
    """Those that are not empty."""
    reader_input = side_input(path)
    with open_lines(reader_input) as file:
        head = list(islice(file, HEAD_ROWS))
        lines = chain(head, file)
        if 2 * sum("\t" in line for line in head) >= sum(not line.isspace() for line in head):
            rows = enumerate(map(tab_cells, lines), 1)
            yield from (row for row in rows if "".join(row[1]).strip())
            return
        table = delimited_table(lines, reader_input)
        for number, cells in table.rows:
            if "".join(cells[len(table.columns) :]).strip():
                raise InputError(
                    f"Line {number:,} of {path.name} has {len(cells)} cells, but most have "
                    f"{len(table.columns)}. Put quotes around a name that holds the delimiter, or "
                    "put tabs between the columns."
                )
            if "".join(cells).strip():
                yield number, cells


def _layout(head: list[Sequence[str]]) -> tuple[int, _Columns]:
    """The first row after the header, if there is one, and what the columns hold."""
    first = next((at for at, cells in enumerate(head) if sum(map(bool, cells)) > 1), 0)
    # A title may have a second cell too, such as a date.
    for row, cells in enumerate(head[: first + 5]):
        if columns := _in_header(cells):
            return row + 1, columns
    # A column of URIs holds the ids, and whatever stands above it is a header in other words.
    for id_at, name_at in ((0, 1), (1, 0)):
        is_uri = [bool(_URI.fullmatch(_cell(cells, id_at))) for cells in head[first:]]
        if any(is_uri[:5]) and all(is_uri[is_uri.index(True) :]):
            start = first + is_uri.index(True)
            header = list(map(column_key, head[start - 1])) if start else []
            notation_at = _first_of(_NOTATION_COLUMNS, header) if any(header[2:]) else 2
            return start, _Columns(
                id_at, {2 if notation_at == name_at else name_at: ""}, notation_at
            )
    return 0, _Columns(0, {1: ""}, 2)


def _in_header(cells: Sequence[str]) -> _Columns | None:
    """None if the cells are no header. Beside synonyms or descriptions, a name is its own id."""
    keys = list(map(column_key, cells))
    id_at = _first_of(_ID_COLUMNS, keys)
    found = ((at, _NAME_COLUMN.fullmatch(key)) for at, key in enumerate(keys) if at != id_at)
    names = {at: _tag(match[1] or "") for at, match in found if match}
    headed, synonyms, descriptions = (
        [at for at, key in enumerate(keys) if pattern.fullmatch(key)]
        for pattern in (name_list.HEADINGS, _SYNONYM_COLUMN, _DESCRIPTION_COLUMN)
    )
    if id_at is None or not names:
        if headed and (synonyms or descriptions or id_at not in (None, headed[0])):
            id_at, names = headed[0] if id_at is None else id_at, {headed[0]: ""}
        elif id_at is not None and descriptions:
            names = {descriptions[0]: ""}
        else:
            return None
    return _Columns(id_at, names, _first_of(_NOTATION_COLUMNS, keys), synonyms, descriptions)


def _first_of(names: Sequence[str], keys: list[str]) -> int | None:
    return next((keys.index(name) for name in names if name in keys), None)


def _tag(language: str) -> str:
    """From a header's "pt br" or "finnish"."""
    return ISO_CODES.get(language, language.replace(" ", "-"))


def _cell(cells: Sequence[str], position: int | None) -> str:
    return tidy(cells[position]) if position is not None and position < len(cells) else ""
