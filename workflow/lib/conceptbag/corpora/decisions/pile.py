"""The texts that a person works through: each once, with what has been decided about it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from itertools import compress
from typing import Any

from conceptbag.corpora.coders.votes import majority
from conceptbag.corpora.corpus import Corpus
from conceptbag.corpora.corrections.spellings import NO_TEXT, text_key
from conceptbag.corpora.decisions.duplicates import first_copies
from conceptbag.corpora.decisions.standing import DecisionsByText, Standing
from conceptbag.corpora.decisions.store import Decision, Pick
from conceptbag.corpora.labels.spellings import typed_key
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary

_NEGATIVES = {"0", "no", "false", "irrelevant", "exclude", "excluded"}


class Pile:
    """A row is a place in `corpus`, which has the distinct texts and the file's own labels.

    `labels` are those that hold now, and None for a text that is still to be read. With `find`,
    they tell only whether a text is of that class.
    """

    def __init__(
        self,
        whole: Corpus,
        decisions: Iterable[Decision] = (),
        find: str | None = None,
        vocabulary: Vocabulary | None = None,
        dois: Sequence[str] | None = None,
    ) -> None:
        self.find, self.vocabulary, self.identified = find, vocabulary, len(whole)
        keys = list(map(text_key, whole.full_texts()))
        index = DecisionsByText(decisions)
        found = list(map(index.of, whole.titles, whole.texts, keys))
        copies = defaultdict(list)
        for place, first in enumerate(first_copies(keys, whole.titles, whole.texts, dois)):
            if keys[place] != NO_TEXT:
                copies[first].append(place)

        def best_copy(group: list[int]) -> int:
            """The one that was decided on, or else the fullest."""
            distinct = {keys[at]: at for at in reversed(group)}.values()
            return max(distinct, key=lambda at: (bool(found[at]), len(whole.texts[at]), keys[at]))

        groups = list(copies.values())
        shown = list(map(best_copy, groups))
        self.corpus = _with_labels_of_copies(whole, shown, groups)
        self.keys = [keys[at] for at in shown]
        self.row_of = {keys[at]: row for row, group in enumerate(groups) for at in group}
        self.empty, self.gone = keys.count(NO_TEXT), len(index.unmatched())
        self.duplicates = self.identified - self.empty - len(shown)

        self.labels = list(self.corpus.labels)
        self.counts = Counter(label for own in self.labels for label in own or ())
        self.own_classes = set(self.counts)
        self.log: dict[str, tuple[int, Decision]] = {}  # by token, each in force with its row
        self._of_row: dict[int, list[Decision]] = {}
        rows = {
            each.token: row
            for row, group in enumerate(groups)
            for at in group
            for each in found[at]
        }
        for each in index.decisions:
            if each.token in rows:
                self._add(rows[each.token], each)

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, decision: Decision) -> None:
        """Follow a decision that has just been stored."""
        if decision.undoes in self.log:
            row, undone = self.log.pop(decision.undoes)
            self._of_row[row].remove(undone)
            self._settle(row)
        elif not decision.undoes and decision.token not in self.log:
            key = text_key((decision.title or "") + decision.text)
            if key in self.row_of:
                self._add(self.row_of[key], decision)

    def decisions(self, row: int) -> list[Decision]:
        return self._of_row.get(row, [])

    def standing(self, row: int) -> Standing:
        return Standing.after(self.corpus.labels[row], self.decisions(row))

    def order(self) -> list[int]:
        """The rows that got their first label on the page, in the order of reading."""
        rows = (row for row, each in self.log.values() if self._answers(each))
        return [row for row in dict.fromkeys(rows) if self.corpus.labels[row] is None]

    def pick(self, row: int) -> Pick:
        """How a row of `order` came to be read. Changing its labels later does not alter that."""
        return next(filter(self._answers, self.decisions(row))).pick

    def offered(self) -> list[int]:
        """The rows of `order` that the loop offered for what is asked now."""
        firsts = ((row, next(filter(self._answers, self.decisions(row)))) for row in self.order())
        return [row for row, each in firsts if each.pick != "searched" and self.is_asked(each)]

    def last(self, row: int) -> Decision | None:
        return next(reversed(self.decisions(row)), None)

    def note(self, row: int) -> str:
        last = self.last(row)
        return last.note if last else ""

    def unlabelled(self) -> Iterator[int]:
        return (row for row, labels in enumerate(self.labels) if labels is None)

    def is_skipped(self, row: int) -> bool:
        """Whether it was passed over, and is still to be read."""
        return self.labels[row] is None and any(map(self.is_asked, self.decisions(row)))

    def skipped(self) -> list[int]:
        rows = (row for row, each in self.log.values() if each.labels is None)
        return list(filter(self.is_skipped, dict.fromkeys(rows)))

    def is_asked(self, decision: Decision) -> bool:
        """Whether it was made with the present `find`, or like now with none."""
        return (decision.about[0] if decision.about else None) == self.find

    def classes(self) -> list[str]:
        """Those that a text has, that the vocabulary offers, or that are to be found."""
        offered = compress(self.vocabulary.ids, self.vocabulary.offered) if self.vocabulary else ()
        return sorted({*self.own_classes, *+self.counts, *offered, *filter(None, [self.find])})

    def asked_about(self) -> list[str] | None:
        """With `find`, that class, and then the one that a "no" gives if the file has just two."""
        others = sorted(self.own_classes - {self.find})
        if self.find is None or len(others) != 1:
            return None if self.find is None else [self.find]
        is_either = self.find in self.own_classes and not self.has_several_or_none()
        return [self.find, *others * (is_either or typed_key(others[0]) in _NEGATIVES)]

    def has_several_or_none(self) -> bool:
        """Whether any of the file's texts has several labels, or is known to have none."""
        return any(own is not None and len(own) != 1 for own in self.corpus.labels)

    def _add(self, row: int, decision: Decision) -> None:
        self.log[decision.token] = row, decision
        self._of_row.setdefault(row, []).append(decision)
        self._settle(row)

    def _settle(self, row: int) -> None:
        is_read = self.corpus.labels[row] is not None or any(
            map(self._answers, self.decisions(row))
        )
        self.counts.subtract(self.labels[row] or ())
        self.labels[row] = self.standing(row).labels if is_read else None
        self.counts.update(self.labels[row] or ())

    def _answers(self, decision: Decision) -> bool:
        """Whether it settles what is asked now. It may be from a search for another class."""
        if decision.labels is None or decision.about is None:
            return decision.labels is not None
        return self.find in decision.about if self.find else bool(decision.labels)


def _with_labels_of_copies(whole: Corpus, shown: list[int], groups: list[list[int]]) -> Corpus:
    """The documents at `shown`, each with its group's commonest labels. A tie is read again."""
    columns = {field.name: getattr(whole, field.name) for field in fields(whole)}
    taken: dict[str, Any] = {
        name: [column[at] for at in shown]
        for name, column in columns.items()
        if isinstance(column, list) and name != "notes"
    }
    for row, group in enumerate(groups):
        answers = [labels for at in group if (labels := whole.labels[at]) is not None]
        if len(group) > 1 and answers:
            taken["labels"][row] = majority(answers, by_class=False)[0]
    return replace(whole, **taken)
