"""fastText's lines, in which each word that begins with __label__ is a label."""

import re
from collections.abc import Iterable

from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.tables.table import Table

LABEL_PREFIX = "__label__"
# fastText's own examples put a comma after the labels, and pandas quotes around the line.
_LABEL = re.compile(r'(?<![^\s,"])__label__(\S+?)(?:,(?=__label__)|(?: ?,)?(?:\s+|$))')
_QUOTED_LINE = re.compile(r'"(__label__(?:[^"]|"")*+)"\s*')


def fasttext_table(lines: Iterable[str], _: ReaderInput) -> Table:
    rows = enumerate(map(text_and_labels, lines), 1)
    return Table(["text", "labels"], rows, "Line", has_records=True)


def text_and_labels(line: str) -> tuple[str, list[str] | None]:
    if quoted := _QUOTED_LINE.fullmatch(line):
        line = quoted[1].replace('""', '"')
    pieces = _LABEL.split(line)
    return "".join(pieces[::2]).strip(), pieces[1::2] or None
