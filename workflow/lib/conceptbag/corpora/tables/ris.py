"""RIS, as reference managers and publishers save it."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.tables.records import Record, records_table
from conceptbag.corpora.tables.table import Table
from conceptbag.errors import InputError

# Pasting from a page or a word processor changes the blanks and the dash.
_TAGGED = re.compile(r"\ufeff?([A-Z][A-Z0-9])(\s{1,2})[-–](?:\s(.*))?\s*")
# The columns that every file has, each with rispy's name for the older tag of the same meaning.
_USUAL_COLUMNS = {
    "title": "primary_title",
    "abstract": "notes_abstract",
    "keywords": "keywords",
    "year": "publication_year",
}


def ris_table(lines: Iterable[str], reader_input: ReaderInput) -> Table:
    table = records_table(_records(lines, reader_input), reader_input, "Line")
    if not table.columns:
        raise InputError(f'{reader_input.source} holds no RIS records, which begin with "TY  - ".')
    return table


def _records(lines: Iterable[str], reader_input: ReaderInput) -> Iterator[Record]:
    import rispy

    # Of a tag that is not a list, rispy keeps only the first line, even of an abstract.
    parser = rispy.RisParser(list_tags=list(rispy.TAG_KEY_MAPPING))
    lists = {rispy.TAG_KEY_MAPPING[tag] for tag in rispy.LIST_TYPE_TAGS}
    for number, own in _record_lines(lines, reader_input):
        (entry,) = parser.parse_lines(iter([*own, "ER  - "]))
        others = entry.pop("unknown_tag", {})
        fields: dict[str, Any] = {tag: values for tag, values in others.items() if tag}
        for name, values in entry.items():
            fields[name] = values if name in lists or isinstance(values, str) else " ".join(values)
        usual = {name: fields.get(name) or fields.get(old) for name, old in _USUAL_COLUMNS.items()}
        yield number, {**usual, **fields, **usual}


def _record_lines(
    lines: Iterable[str], reader_input: ReaderInput
) -> Iterator[tuple[int, list[str]]]:
    """One record at a time. rispy would hold them all, and lose one that lacks its TY or ER."""
    record: list[str] = []
    start, gap = 0, 2
    for number, line in enumerate(lines, 1):
        match = _TAGGED.fullmatch(line)
        # With one blank, "MS - a review" is a tag only where the file writes its tags so.
        tag = match[1] if match and (len(match[2]) in (gap, 2) or match[1] == "TY") else None
        if tag in ("TY", "ER") and record:
            yield start, record
            record = []
        if match and tag and tag != "ER":
            if not record:
                start, gap, record = number, len(match[2]), [] if tag == "TY" else ["TY  - GEN"]
            record.append(f"{tag}  - {match[3] or ''}")
        elif not tag and line.strip():
            if record:
                record.append(line)
            else:
                reader_input.count("Lines outside the records skipped")
    if record:
        yield start, record
