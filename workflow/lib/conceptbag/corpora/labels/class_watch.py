"""Telling many true classes from a column of ids, of free text, or of labels left joined."""

from collections.abc import Collection, Container
from statistics import median

from conceptbag.corpora.labels.joined import separator_of_many
from conceptbag.corpora.raw.reader_input import ReaderInput, shortened
from conceptbag.errors import LimitError
from conceptbag.limits import MAX_CLASSES

_TRUSTED_CLASSES = 2_000  # Up to here, labels are taken as they are.
# A shuffled corpus looks like ids at first. With 500,000 classes of two documents each, 2.5% of
# this many documents repeat a class.
_DOCUMENTS_TO_KNOW_IDS = 50_000
_PHRASE_WORDS = 6
_SENTENCE_WORDS = 20


class ClassWatch:
    """Collects a corpus's classes, and looks at them each time that their number has doubled."""

    def __init__(self, reader_input: ReaderInput, known: Container[str]) -> None:
        self.classes: dict[str, None] = {}  # in the order of their first use
        self._input, self._known = reader_input, known
        self._documents = self._uses = 0
        self._next_look = _TRUSTED_CLASSES

    def add(self, labels: Collection[str]) -> None:
        for label in labels:
            self.classes[label] = None
        self._documents += bool(labels)
        self._uses += len(labels)
        if len(self.classes) > self._next_look:
            self._next_look = min(2 * len(self.classes), MAX_CLASSES)
            self.check(is_whole=False)

    def check(self, is_whole: bool) -> None:
        count = len(self.classes)
        if count <= _TRUSTED_CLASSES:
            return
        unknown = [label for label in self.classes if label not in self._known]
        # NLM's headings, and what a vocabulary vouches for, are classes whatever they look like.
        if 2 * len(unknown) > count and not self._input.settings.all_headings:
            self._check_nature(unknown, is_whole)
        if count > MAX_CLASSES:
            raise LimitError(
                f"{self._input.source} has more than the limit of {MAX_CLASSES:,} classes, such as "
                f'"{shortened(next(reversed(self.classes)))}". {self._advice()}'
            )

    def are_many_and_divided(self) -> bool:
        """Then some class's name is bound to look like two others, joined."""
        return len(self.classes) > _TRUSTED_CLASSES and not self._has_one_each()

    def _has_one_each(self) -> bool:
        return self._uses < 1.1 * self._documents  # A stray separator may divide a few cells.

    def _check_nature(self, labels: list[str], is_whole: bool) -> None:
        settings, key = self._input.settings, self._input.key
        has_one_each = self._has_one_each()
        if has_one_each and settings.labels and (separator := separator_of_many(labels)):
            raise self._refusal(
                f"they look like several labels joined by {separator!r}",
                next(label for label in labels if separator in label),
                f"To divide them, set {key('label_separator')} to {separator!r}.",
            )
        new_share = len(self.classes) / self._uses
        words = median(len(label.split()) for label in labels)
        advice = f"{self._advice()} If they are classes, list them in a {key('vocabulary')} file."
        if words >= _SENTENCE_WORDS or (words >= _PHRASE_WORDS and new_share > 0.9):
            raise self._refusal("they look like free text", labels[-1], advice)
        if settings.subtree or (settings.sample and settings.sample.per_class == 1):
            return
        enough = 0.95 if is_whole else 0.99 if self._documents >= _DOCUMENTS_TO_KNOW_IDS else 1
        if has_one_each and new_share > enough:
            fault = "nearly every document has one of its own, like an id or free text"
            raise self._refusal(fault, labels[-1], advice)

    def _refusal(self, fault: str, example: str, advice: str) -> LimitError:
        return LimitError(
            f"{self._input.source} has {len(self.classes):,} classes in {self._documents:,} "
            f'documents, and {fault}: "{shortened(" ".join(example.split()))}". {advice}'
        )

    def _advice(self) -> str:
        key = self._input.key
        return {
            "table": f"Check {key('labels')} and {key('label_separator')}.",
            "folders": "Each folder is read as a class.",
        }.get(self._input.settings.format, f"Check {key('format')}.")
