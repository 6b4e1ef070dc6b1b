"""What must hold of a corpus of any format, and what its owner should be told about it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from conceptbag.corpora.archives import ARCHIVES
from conceptbag.corpora.document import Document
from conceptbag.corpora.reader_input import ReaderInput, listing, shortened
from conceptbag.errors import InputError, LimitError
from conceptbag.limits import MAX_CLASSES


def checked(documents: Iterable[Document], reader_input: ReaderInput) -> Iterator[Document]:
    """Pass on at least one document, each with an id of its own and its labels sorted."""
    classes: set[str] = set()
    uses: Counter[str] = Counter()
    for document in documents:
        if document.labels is None:
            reader_input.count("Documents with no label, kept as unlabelled")
        else:
            document = document._replace(labels=sorted(set(document.labels)))
            classes.update(document.labels or ())
            if len(classes) > MAX_CLASSES:
                raise _too_many_classes(document, reader_input)
        if document.id in uses:
            reader_input.count("Repeated ids given a suffix such as #2")
        unique_id = document.id
        while unique_id in uses:
            uses[document.id] += 1
            unique_id = f"{document.id}#{uses[document.id]}"
        uses[unique_id] = 1
        yield document._replace(id=unique_id)
    _check_archive_is_whole(reader_input)
    if not uses:
        raise InputError(
            " ".join([f"{reader_input.source} gives no documents.", *reader_input.notes()])
        )
    _remark_on_spellings(classes, reader_input)
    _remark_on_separators(classes, reader_input)


def likely_separator(classes: Iterable[str]) -> str | None:
    """A character that joins classes which also stand alone, as in "a", "b" and "a;b"."""
    classes = set(classes)
    for separator in ";|,\n":
        for name in classes:
            parts = [part.strip() for part in name.split(separator)]
            if len(parts) > 1 and classes.issuperset(parts):
                return separator
    return None


def _too_many_classes(document: Document, reader_input: ReaderInput) -> LimitError:
    advice = {
        "table": f"Check {reader_input.key('labels')} and {reader_input.key('label_separator')}.",
        "folders": "Each folder is read as a class.",
    }.get(
        reader_input.settings.format, f"Narrow {reader_input.key('subtree')}, or give it a depth."
    )
    return LimitError(
        f"{reader_input.source} has more than the limit of {MAX_CLASSES:,} classes, such as "
        f'"{shortened((document.labels or [""])[0])}". {advice}'
    )


def _check_archive_is_whole(reader_input: ReaderInput) -> None:
    name = reader_input.settings.archive
    if name and reader_input.records != ARCHIVES[name].records:
        raise InputError(
            f"{reader_input.path} holds {reader_input.records:,} documents, but the public archive "
            f"has {ARCHIVES[name].records:,}. Remove it to have it downloaded, or give it as "
            f'{reader_input.key("path")} with its folder ("./{name}") to use it as it is.'
        )


def _remark_on_spellings(classes: set[str], reader_input: ReaderInput) -> None:
    spellings = defaultdict(list)
    for name in sorted(classes):
        spellings[name.casefold()].append(name)
    if alike := [" / ".join(names) for names in spellings.values() if len(names) > 1]:
        reader_input.remarks.append(
            f"Labels that differ only in letter case are separate classes: {listing(alike, '; ')}."
        )


def _remark_on_separators(classes: set[str], reader_input: ReaderInput) -> None:
    if reader_input.settings.labels and (separator := likely_separator(classes)):
        reader_input.remarks.append(
            f"Some labels look like several joined by {separator!r}, and each is read as one "
            f"class. To divide them, set {reader_input.key('label_separator')}."
        )
