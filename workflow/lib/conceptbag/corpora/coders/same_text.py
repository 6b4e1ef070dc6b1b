"""Which rows are about the same text, and the one document that they make."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations

from conceptbag.corpora.document import Document, one_line
from conceptbag.corpora.labels.spellings import typed_key
from conceptbag.corpora.raw.reader_input import ReaderInput

Rows = list[Document]  # of one text


def by_id_and_text(rows: Iterable[Document]) -> list[Rows]:
    return _grouped(rows, lambda row: (row.id, row.title, row.text, row.split))


def by_text(rows: Iterable[Document]) -> list[Rows]:
    """Whatever their ids, letter case and spacing. Only ids tell empty texts apart."""

    def key(row: Document) -> Hashable:
        text = one_line(unicodedata.normalize("NFC", row.full_text())).casefold()
        return text or (row.id,)

    return _grouped(rows, key)


def _grouped(rows: Iterable[Document], key: Callable[[Document], Hashable]) -> list[Rows]:
    texts = defaultdict(list)
    for row in rows:
        texts[object() if row.coder is None else key(row)].append(row)
    return list(texts.values())


def has_several_coders(rows: Rows) -> bool:
    return any(row.coder != rows[0].coder for row in rows)


def with_copies_apart(texts: Sequence[Rows]) -> Iterator[Rows]:
    """Where ids name texts and not rows, a text that one coder has under two ids is two texts."""
    shared = [rows for rows in texts if has_several_coders(rows)]
    with_one_id = sum(any(map(has_several_coders, _by_id(rows))) for rows in shared)
    for rows in texts:
        answers = {(row.coder, row.id) for row in rows}
        is_repeated = len(answers) > len({coder for coder, _ in answers})
        yield from _by_id(rows) if is_repeated and 2 * with_one_id > len(shared) else [rows]


def _by_id(rows: Rows) -> list[Rows]:
    return _grouped(rows, lambda row: row.id)


def on_one_side(rows: Rows, reader_input: ReaderInput) -> Rows:
    """A text that any row marks for testing is never trained on."""
    splits = {row.split for row in rows}
    if len(splits) == 1:
        return rows
    reader_input.count(
        "Texts marked both train and test, taken as test", splits >= {"train", "test"}
    )
    return [row._replace(split="test" if "test" in splits else "train") for row in rows]


def as_one(rows: Rows, reader_input: ReaderInput) -> Document:
    """The first row, with the first group and date that any row has."""
    if len(rows) == 1:
        return rows[0]

    def first(what: str, cells: Iterable[str | None]) -> str | None:
        filled = [cell for cell in dict.fromkeys(cells) if cell and cell.strip()]
        if len(filled) > 1 and len(set(map(typed_key, filled))) > 1:
            reader_input.count(f"Texts whose rows differ in their {what}, given the first")
        return filled[0] if filled else None

    groups, dates = (row.group for row in rows), (row.date for row in rows)
    return rows[0]._replace(group=first("group", groups), date=first("date", dates))


def files_disagree(texts: Sequence[Rows]) -> bool:
    """Whether files, as their rows' coders, give a text different labels from the same classes.

    Files with classes of their own, such as a file for each class, only add to each other.
    """
    classes: dict[str | None, set[str]] = defaultdict(set)
    for rows in texts:
        for row in rows:
            classes[row.coder].update(row.labels or ())

    @cache
    def share_a_class(one: str, other: str) -> bool:
        return not classes[one].isdisjoint(classes[other])

    for rows in filter(has_several_coders, texts):
        given = defaultdict(set)
        for row in rows:
            if row.labels is not None:
                given[row.coder].update(row.labels)
        pairs = combinations(given, 2)
        if any(given[one] != given[other] and share_a_class(one, other) for one, other in pairs):
            return True
    return False
