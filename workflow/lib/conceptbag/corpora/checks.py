"""What must hold of a corpus of any format, and what its owner should be told about it."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator

from conceptbag.corpora.archives import ARCHIVES
from conceptbag.corpora.class_watch import ClassWatch
from conceptbag.corpora.document import Document
from conceptbag.corpora.reader_input import ReaderInput, listing
from conceptbag.errors import InputError


def checked(
    documents: Iterable[Document], reader_input: ReaderInput, known: Container[str] = ()
) -> Iterator[Document]:
    """Pass on at least one document, each with an id of its own and its labels sorted.

    `known` holds the ids of the corpus's vocabulary.
    """
    watch = ClassWatch(reader_input, known)
    uses: Counter[str] = Counter()
    for document in documents:
        if document.labels is None:
            reader_input.count("Documents with no label, kept as unlabelled")
        else:
            document = document._replace(labels=sorted(set(document.labels)))
            watch.add(document.labels or ())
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
    watch.check(is_whole=True)
    _remark_on_spellings(watch.classes, known, reader_input)
    if not watch.are_many_and_divided():
        _remark_on_separators(watch.classes, known, reader_input)


def likely_separator(classes: Iterable[str], known: Container[str] = ()) -> str | None:
    """A character that joins classes which also stand alone, as in "a", "b" and "a;b"."""
    classes = set(classes)
    for separator in ";|,\n":
        for name in classes:
            if separator in name and name not in known:
                parts = [part.strip() for part in name.split(separator)]
                if all(part in classes or part in known for part in parts):
                    return separator
    return None


def _check_archive_is_whole(reader_input: ReaderInput) -> None:
    name = reader_input.settings.archive
    if name and reader_input.records != ARCHIVES[name].records:
        raise InputError(
            f"{reader_input.path} holds {reader_input.records:,} documents, but the public archive "
            f"has {ARCHIVES[name].records:,}. Remove it to have it downloaded, or give it as "
            f'{reader_input.key("path")} with its folder ("./{name}") to use it as it is.'
        )


def _remark_on_spellings(
    classes: Iterable[str], known: Container[str], reader_input: ReaderInput
) -> None:
    spellings = defaultdict(list)
    for name in sorted(classes):
        spellings[name.casefold()].append(name)
    doubtful = (names for names in spellings.values() if not all(name in known for name in names))
    if alike := [" / ".join(names) for names in doubtful if len(names) > 1]:
        reader_input.remarks.append(
            f"Labels that differ only in letter case are separate classes: {listing(alike, '; ')}."
        )


def _remark_on_separators(
    classes: Iterable[str], known: Container[str], reader_input: ReaderInput
) -> None:
    if reader_input.settings.labels and (separator := likely_separator(classes, known)):
        reader_input.remarks.append(
            f"Some labels look like several joined by {separator!r}, and each is read as one "
            f"class. To divide them, set {reader_input.key('label_separator')}."
        )
