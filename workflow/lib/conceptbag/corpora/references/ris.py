"""RIS, as reference managers and publishers save it, and as `predict` gives it back to them."""

import html
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from conceptbag.corpora.document import one_line
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.raw.recognition import Kind
from conceptbag.corpora.references.columns import references_table
from conceptbag.corpora.tables.records import Record
from conceptbag.corpora.tables.table import Table
from conceptbag.errors import InputError

RECORD_COLUMN = "RIS record"  # A record's own fields. Only a reader that asks for it gets it.

# Pasting from a page or a word processor changes the blanks and the dash.
_TAGGED = re.compile(r"\ufeff?([A-Z][A-Z0-9])(\s{1,2})[-–](?:\s(.*))?\s*")
_OWN_NOTE = re.compile(r"conceptbag: (\{.*\]\})", re.DOTALL)
_EMPTY_NOTE = re.compile(r"\w\w  -(\s|<[^<>]*>)*")
# Reference managers take a note for HTML, so JSON's escapes stand for these.
_NOT_IN_A_NOTE = {ord(sign): f"\\u{ord(sign):04x}" for sign in "<>&\x85\u2028\u2029"}
# By rispy's names. The others are older tags of the same meaning.
_USUAL_COLUMNS = {
    "title": ("title", "primary_title", "BT"),
    "abstract": ("abstract", "notes_abstract"),
    "keywords": ("keywords",),
    "year": ("year", "publication_year"),
}


def ris_table(lines: Iterable[str], reader_input: ReaderInput) -> Table:
    return references_table(_records(lines, reader_input), Kind.RIS, _USUAL_COLUMNS, reader_input)


def not_ris(reader_input: ReaderInput) -> InputError:
    return InputError(
        f"{reader_input.source} is not RIS, and only a RIS file can be written as RIS. Give -o "
        "another ending, such as .csv."
    )


def labelled_record(fields: Sequence[str], labels: Sequence[str], results: dict[str, Any]) -> str:
    """A record with its labels as keywords, and a note that has the results and names those."""
    added = [label for label in map(one_line, labels) if f"KW  - {label}" not in fields]
    note = json.dumps(results | {"added_keywords": added}, ensure_ascii=False)
    new = [
        *(f"KW  - {label}" for label in added),
        f"N1  - conceptbag: {note.translate(_NOT_IN_A_NOTE)}",
    ]
    return "\n".join([*fields, *new, "ER  - ", "", ""]).replace("\n", "\r\n")


def _without_guesses(fields: list[str]) -> list[str]:
    """Undo `labelled_record`, so that a model's guesses are never learnt as true keywords.

    A reference manager may have joined the note with others, or wrapped it in HTML.
    """
    gone = set()
    for at, field in enumerate(fields):
        if note := _OWN_NOTE.search(field):
            with suppress(ValueError, LookupError, TypeError, RecursionError):
                added = json.loads(one_line(html.unescape(note[1])))["added_keywords"]
                gone |= {f"KW  - {label}" for label in added}
                fields[at] = field.replace(note[0], "").rstrip("\n")
                gone |= {fields[at]} if _EMPTY_NOTE.fullmatch(fields[at]) else set()
    return [field for field in fields if field not in gone]


def _records(lines: Iterable[str], reader_input: ReaderInput) -> Iterator[Record]:
    import rispy

    # Of a tag that is not a list, rispy keeps only the first line, even of an abstract.
    # It uses the tag UK for itself.
    parser = rispy.RisParser(list_tags=list(rispy.TAG_KEY_MAPPING), ignore=["UK"])
    lists = {rispy.TAG_KEY_MAPPING[tag] for tag in rispy.LIST_TYPE_TAGS}
    for number, found in _record_fields(lines, reader_input):
        kind = next((field for field in found if field.startswith("TY  - ")), "TY  - GEN")
        own = [
            kind.partition("\n")[0],
            *_without_guesses([field for field in found if field != kind]),
        ]
        (entry,) = parser.parse_lines(iter("\n".join([*own, "ER  - "]).split("\n")))
        others = entry.pop("unknown_tag", {})
        fields: dict[str, Any] = {tag: values for tag, values in others.items() if tag}
        for name, values in entry.items():
            fields[name] = values if name in lists or isinstance(values, str) else " ".join(values)
        if RECORD_COLUMN in reader_input.kept.names:
            fields[RECORD_COLUMN] = own
        yield number, fields


def _record_fields(
    lines: Iterable[str], reader_input: ReaderInput
) -> Iterator[tuple[int, list[str]]]:
    """One record at a time. rispy would hold them all, and lose one that lacks its TY or ER."""
    record: list[str] = []
    start, gap, has_type = 0, 2, False
    for number, line in enumerate(lines, 1):
        match = _TAGGED.fullmatch(line)
        # With one blank, "MS - a review" is a tag only where the file writes its tags so.
        is_tag = match and (len(match[2]) in (gap, 2) or match[1] == "TY" or not record)
        tag = match[1] if match and is_tag else None
        if record and (tag == "ER" or (tag == "TY" and has_type)):
            yield start, record
            record, has_type = [], False
        if match and tag and tag != "ER":
            if not record:
                start, gap = number, len(match[2])
            has_type |= tag == "TY"
            record.append(f"{tag}  - {(match[3] or '').strip()}")
        elif not tag and line.strip():
            if not record:
                reader_input.count("Lines outside the records skipped")
            elif record[-1].startswith("KW"):  # as EndNote lists them
                record.append(f"KW  - {line.strip()}")
            else:
                record[-1] += "\n" + line.rstrip("\n")
    if record:
        yield start, record
