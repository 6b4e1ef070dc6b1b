"""Which rows are about the same text, and the one document that they make."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from itertools import combinations

from conceptbag.corpora.corrections.spellings import is_edited_from
from conceptbag.corpora.document import Document, one_line
from conceptbag.corpora.labels.spellings import look, typed_key
from conceptbag.corpora.raw.reader_input import ReaderInput

Rows = list[Document]  # of one text

_AS_TYPED = str.maketrans(dict(zip("‘’“”–—", "''\"\"--", strict=True)) | {"…": "..."})


def by_id_and_text(rows: Iterable[Document]) -> list[Rows]:
    return _grouped(rows, lambda row: (row.id, row.title, row.text, row.split))


def by_text(rows: Iterable[Document]) -> list[Rows]:
    """Whatever their ids, case, spacing and kind of quotes. Only ids tell empty texts apart."""

    def key(row: Document) -> Hashable:
        text = row.full_text()
        text = one_line(text) if text.isascii() else look(text).translate(_AS_TYPED)
        return text.casefold() or (row.id,)

    return _grouped(rows, key)


def _grouped(rows: Iterable[Document], key: Callable[[Document], Hashable]) -> list[Rows]:
    texts = defaultdict(list)
    for row in rows:
        texts[object() if row.coder is None else key(row)].append(row)
    return list(texts.values())


def has_several_coders(rows: Rows) -> bool:
    return any(row.coder != rows[0].coder for row in rows)


def with_ids_heeded(texts: list[Rows]) -> list[Rows]:
    """If coders mostly have a text under the same id, the ids are of texts and not of rows.

    Then a text that one coder has under two ids is two texts. And rows with one id are one text,
    even if a coder has edited or emptied theirs.
    """
    shared = list(filter(has_several_coders, texts))
    if 2 * sum(map(_has_a_shared_id, shared)) <= len(shared):
        return texts
    found: list[Rows] = []
    first_with_id: dict[str, Rows] = {}
    for rows in texts:
        answers = {(row.coder, row.id) for row in rows}
        is_repeated = len(answers) > len({coder for coder, _ in answers})
        for own in _by_id(rows) if is_repeated else [rows]:
            first = first_with_id.setdefault(own[0].id, own)
            if first is not own and _is_edited_copy(own, first):
                first[:] = first + own if first[0].text else own + first
            else:
                found.append(own)
    return found


def _has_a_shared_id(rows: Rows) -> bool:
    coder_of: dict[str, str | None] = {}
    return any(coder_of.setdefault(row.id, row.coder) != row.coder for row in rows)


def _is_edited_copy(rows: Rows, others: Rows) -> bool:
    coders, texts = {row.coder for row in rows}, (rows[0].full_text(), others[0].full_text())
    if None in coders or any(row.coder in coders for row in others):
        return False
    return is_edited_from(*sorted(texts, key=len))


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
