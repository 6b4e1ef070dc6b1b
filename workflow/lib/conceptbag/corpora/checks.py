"""What must hold of a corpus of any format, and what its owner should be told about it."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

from conceptbag.corpora.document import Document
from conceptbag.corpora.fetch.archives import ARCHIVES
from conceptbag.corpora.labels.class_watch import ClassWatch
from conceptbag.corpora.labels.joined import likely_separator
from conceptbag.corpora.labels.spellings import spelling_key
from conceptbag.corpora.raw.reader_input import ReaderInput, listing, shortened
from conceptbag.errors import InputError

_COUNTING_NUMBER = re.compile("[1-9][0-9]{0,11}")


def checked(
    documents: Iterable[Document], reader_input: ReaderInput, known: Container[str] = ()
) -> Iterator[Document]:
    """Pass on at least one document, each with an id of its own and its labels sorted.

    `known` holds the ids of the corpus's vocabulary.
    """
    watch = ClassWatch(reader_input, known)
    ids = _UniqueIds(reader_input)
    for document_id, title, text, labels, split, group, date, reviewed, votes, _ in documents:
        if labels is None:
            reader_input.count("Documents with no label, kept as unlabelled")
        else:
            labels = sorted(set(labels))
            watch.add(labels)
        own_id = ids.take(document_id)
        yield Document(own_id, title, text, labels, split, group, date, reviewed, votes)
    _check_archive_is_whole(reader_input)
    if not ids:
        raise InputError(
            " ".join([f"{reader_input.source} gives no documents.", *reader_input.notes()])
        )
    watch.check(is_whole=True)
    _remark_on_spellings(watch.classes, known, reader_input)
    _remark_on_minus_one(watch.classes, reader_input)
    if not watch.are_many_and_divided():
        _remark_on_separators(watch.classes, known, reader_input)


class _UniqueIds:
    """The ids 1, 2, 3 and so on, which most tables have, are counted and not stored."""

    def __init__(self, reader_input: ReaderInput) -> None:
        self._input, self._counted = reader_input, 0
        self._uses: dict[str, int] = {}

    def __bool__(self) -> bool:
        return bool(self._counted or self._uses)

    def take(self, wanted: str) -> str:
        if not self._uses and wanted == str(self._counted + 1):
            self._counted += 1
            return wanted
        unique = wanted
        if wanted in self._uses or (self._counted and self._is_counted(wanted)):
            self._input.count("Repeated ids given a suffix such as #2")
            self._uses.setdefault(wanted, 1)
            while unique in self._uses:
                self._uses[wanted] += 1
                unique = f"{wanted}#{self._uses[wanted]}"
        self._uses[unique] = 1
        return unique

    def _is_counted(self, text: str) -> bool:
        return bool(_COUNTING_NUMBER.fullmatch(text)) and int(text) <= self._counted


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
            "Warning: Labels that differ only in letter case are separate classes: "
            f"{listing(alike, '; ')}. To merge them, give them one name with "
            f"{reader_input.key('rename')}."
        )


def _remark_on_minus_one(classes: Iterable[str], reader_input: ReaderInput) -> None:
    numbers = set(map(spelling_key, classes))
    if {"-1", "0"} <= numbers and all(map(str.isdecimal, numbers - {"-1"})):
        reader_input.remarks.append(
            "The label -1 is read as a class. If it marks the rows that nobody has labelled yet, "
            f"set {reader_input.key('exclude')} to -1."
        )


def _remark_on_separators(
    classes: Iterable[str], known: Container[str], reader_input: ReaderInput
) -> None:
    if reader_input.settings.labels and (separator := likely_separator(classes, known)):
        example = next(name for name in classes if separator in name and name not in known)
        reader_input.remarks.append(
            f"Some labels look like several joined by {separator!r}, such as "
            f"{shortened(example)!r}, and each is read as one class. To divide them, set "
            f"{reader_input.key('label_separator')} to {separator!r}."
        )
