"""Named columns over numbered rows, and finding the header among a file's first rows."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.limits import MAX_DOCUMENT_CHARACTERS

HEAD_ROWS = 100
# What Qualtrics and SurveyMonkey put into the one or two rows below the header.
_FURTHER_HEADER = re.compile(r"""\{["']ImportId["']:.*|Response ID|Open-Ended Response""")

Item = TypeVar("Item")
Row = tuple[int, Sequence[Any]]


class Table(NamedTuple):
    columns: list[str]
    rows: Iterator[Row]
    row_word: str = "Row"  # What the rows' numbers count, for messages.
    has_records: bool = False  # No row is there only for the looks.
    has_splits: bool = False  # Its column "split" tells training from test documents.


def column_key(name: Any) -> str:
    """Names match in any letter case and spacing, with an underscore as a space."""
    words = unicodedata.normalize("NFC", cell_text(name)).replace("_", " ").split()
    return " ".join(words).casefold()


def cell_text(cell: Any) -> str:
    """A cell as it would be typed. No word stands for a missing value."""
    if isinstance(cell, str):
        return cell
    if cell is None or cell != cell:
        return ""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, list):
        return "\n".join(map(cell_text, cell))
    return cell.decode() if isinstance(cell, bytes) else str(cell)


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and (not cell or cell.isspace()))


def wanted_columns(reader_input: ReaderInput) -> list[str]:
    settings = reader_input.settings
    names = [*settings.text, settings.title, settings.id, *reader_input.kept.names]
    if not reader_input.keep_all:
        names += [settings.labels, *settings.label_columns, settings.split]
        names += [settings.group, settings.date, settings.coder_column]
    return [name for name in names if name]


def head_of(
    items: Iterator[Item], reader_input: ReaderInput, text_of: Callable[[Item], str]
) -> list[Item]:
    """The first lines or rows. A pipe that has named the wanted columns is not waited for."""
    if reader_input.pipe is None:
        return _within_size(islice(items, HEAD_ROWS), text_of)
    head = []
    lacking = set(map(column_key, wanted_columns(reader_input) * reader_input.settings.header))
    for item in islice(items, HEAD_ROWS):
        head.append(item)
        text = column_key(text_of(item))
        lacking = {name for name in lacking if name not in text}
        if text and not lacking and reader_input.pipe.has_paused():
            break
    return head


def head_of_rows(rows: Iterator[Row], most: int = HEAD_ROWS) -> list[Row]:
    return _within_size(islice(rows, most), row_text)


def row_text(row: Row) -> str:
    return cell_text(list(row[1]))


def _within_size(items: Iterator[Item], text_of: Callable[[Item], str]) -> list[Item]:
    """Fewer if they are huge, so that one past a limit is refused before more are held."""
    head, characters = [], 0
    for item in items:
        head.append(item)
        characters += len(text_of(item))
        if characters > MAX_DOCUMENT_CHARACTERS:
            break
    return head


def matches(cells: Sequence[Any], reader_input: ReaderInput) -> int:
    """How many of the wanted columns a row names."""
    wanted = set(map(column_key, wanted_columns(reader_input)))
    return len(wanted.intersection(column_key(cell_text(cell)[:500]) for cell in cells))


def header_position(head: Sequence[Sequence[Any]], reader_input: ReaderInput) -> int:
    """The first row to name the most wanted columns, and to be wider than a title above it."""
    filled = [sum(not is_blank(cell) for cell in cells) for cells in head]
    usual = Counter(count for count in filled if count).most_common(1)
    # An index column has no name, so a header may be one cell short.
    enough = max(min(usual[0][0], 2), usual[0][0] - 1) if usual else 0
    return max(
        range(len(head)),
        key=lambda row: (matches(head[row], reader_input), filled[row] >= enough, -row),
    )


def with_header(rows: Iterator[Row], reader_input: ReaderInput, row_word: str) -> Table:
    """Make a table of a sheet's or a text file's rows."""
    head = head_of(rows, reader_input, row_text)
    cells = [row for _, row in head]
    if all(is_blank(cell) for row in cells for cell in row):
        return Table([], iter(()))
    if not reader_input.settings.header:
        widths = Counter(len(row) for row in cells if not all(map(is_blank, row)))
        names = [str(number + 1) for number in range(widths.most_common(1)[0][0])]
        return Table(names, chain(head, rows), row_word)
    position = header_position(cells, reader_input)
    above = sum(not all(map(is_blank, row)) for row in cells[:position])
    reader_input.count("Rows above the header skipped", above)
    names = [cell_text(cell).strip() for cell in cells[position]]
    further = _further_header_rows(cells[position + 1 : position + 3])
    reader_input.count("Further header rows of a survey skipped", further)
    return Table(names, chain(head[position + 1 + further :], rows), row_word)


def _further_header_rows(rows: Sequence[Sequence[Any]]) -> int:
    numbers = (
        number
        for number, cells in enumerate(rows, 1)
        if any(isinstance(cell, str) and _FURTHER_HEADER.fullmatch(cell) for cell in cells)
    )
    return max(numbers, default=0)
