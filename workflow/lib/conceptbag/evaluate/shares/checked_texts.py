"""Find the checked texts in a stream of documents, and draw more of them at random."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from conceptbag.arrays.matrices import Integers
from conceptbag.corpora.document import Document

_OPENING = 30  # characters that must agree beside the id, if a spreadsheet has changed the rest


class CheckedText(NamedTuple):
    document: Document  # with its labels. Its id is empty if it has none.
    has_text: bool
    cells: Sequence[Any] | None  # that tell its group, if it has them


class Match(NamedTuple):
    text: str  # with its title
    group: int
    is_by_id: bool


class Matcher:
    """A checked text is found by its id if its text agrees, and otherwise by its text."""

    def __init__(self, checked: Sequence[CheckedText]) -> None:
        self.matches: dict[int, Match] = {}
        self._checked, self._rng = checked, np.random.default_rng(0)
        self._by_id: dict[str, list[int]] = defaultdict(list)
        self._by_text: dict[str, list[int]] = defaultdict(list)
        self._copies = [0] * len(checked)
        for number, (document, has_text, _) in enumerate(checked):
            self._by_id[document.id].append(number)
            if has_text:
                self._by_text[_plain(document.text)].append(number)

    def see(self, documents: Sequence[Document], groups: Integers) -> None:
        for document, group in zip(documents if self._checked else (), groups, strict=False):
            for number in self._with_id_of(document):
                is_same = _plain(document.text) == _plain(self._checked[number].document.text)
                if is_same or not (number in self.matches and self.matches[number].is_by_id):
                    self.matches[number] = Match(document.full_text(), group, True)
            for number in self._by_text.get(_plain(document.text), ()):
                # Each copy of a text is as likely as the others to be taken for it.
                self._copies[number] += 1
                is_found = number in self.matches and self.matches[number].is_by_id
                if not is_found and self._rng.random() * self._copies[number] < 1:
                    self.matches[number] = Match(document.full_text(), group, False)

    def is_checked(self, document: Document) -> bool:
        same = self._by_text.get(_plain(document.text), ())
        return bool(self._with_id_of(document)) or any(not self.matches[n].is_by_id for n in same)

    def _with_id_of(self, document: Document) -> list[int]:
        """The ids of two files may both be row numbers, so the texts must agree too."""
        return [
            number
            for number in self._by_id.get(document.id, ())
            if not (own := self._checked[number]).has_text
            or _plain(own.document.text)[:_OPENING] == _plain(document.text)[:_OPENING]
        ]


class RandomSample:
    """The documents that draw the lowest lots. A larger sample of a file holds a smaller one."""

    def __init__(self, size: int) -> None:
        self.documents: list[Document] = []  # in a random order
        self._size, self._lots, self._rng = size, np.zeros(0), np.random.default_rng(0)

    def see(self, documents: Sequence[Document]) -> None:
        if self._size:
            lots = np.append(self._lots, self._rng.random(len(documents)))
            lowest, known = (
                np.argsort(lots, kind="stable")[: self._size],
                [*self.documents, *documents],
            )
            self._lots, self.documents = lots[lowest], [known[at] for at in lowest]


def _plain(text: str) -> str:
    return "".join(text.split())


def without_repeats(files: Sequence[Sequence[CheckedText]]) -> list[CheckedText]:
    """A text that several files have counts once, with its labels in the last of them."""
    kept: list[CheckedText] = []
    for texts in files:
        again = {(own.document.id, own.document.text) for own in texts}
        kept = [own for own in kept if (own.document.id, own.document.text) not in again]
        kept += texts
    return kept
