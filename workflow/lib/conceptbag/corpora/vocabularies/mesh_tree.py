"""NLM's MeSH tree file, of `Heading;number` lines."""

import re
from collections.abc import Iterator
from pathlib import Path

from conceptbag.corpora.raw.files import open_lines, side_input
from conceptbag.corpora.vocabularies.entry import Entry, Name, tidy
from conceptbag.errors import InputError

TREE_LINE = re.compile(r"\s*(\S.*?)\s*;\s*([A-Z]\d+(?:\.\d+)*)\s*")


def read(path: Path) -> list[Entry]:
    numbers: dict[str, list[str]] = {}
    for heading, number in _places(path):
        numbers.setdefault(heading, []).append(number)
    return with_parents(
        [Entry(heading, [Name(heading)], tree_numbers=own) for heading, own in numbers.items()]
    )


def _places(path: Path) -> Iterator[tuple[str, str]]:
    with open_lines(side_input(path)) as lines:
        for line_number, line in enumerate(lines, 1):
            if match := TREE_LINE.fullmatch(line):
                yield tidy(match[1]), match[2]
            elif line.strip():
                raise InputError(
                    f"Line {line_number} of {path} is not a heading and a tree number, such as "
                    '"Myocarditis;C14.280.238.625".'
                )


def with_parents(entries: list[Entry]) -> list[Entry]:
    """Give each heading the nearest heading above each of its tree numbers."""
    headings = {number: entry.id for entry in entries for number in entry.tree_numbers}

    def parents(entry: Entry) -> Iterator[str]:
        for number in entry.tree_numbers:
            while number := number.rpartition(".")[0]:
                if number in headings:
                    yield headings[number]
                    break

    return [entry._replace(broader=list(parents(entry))) for entry in entries]
