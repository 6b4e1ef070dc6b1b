"""From a log of decisions to what now holds for a text."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from conceptbag.corpora.corrections.spellings import text_key
from conceptbag.corpora.decisions.store import Decision, Store


class Standing(NamedTuple):
    """A text's labels after its decisions."""

    labels: list[str] | None
    about: set[str] | None  # the only classes that anyone was asked about; None for all

    @classmethod
    def after(cls, own: list[str] | None, decisions: Iterable[Decision]) -> "Standing":
        """`own` are the file's labels. An answer about some classes leaves the others alone."""
        labels, about = own, set[str]() if own is None else None
        for each in decisions:
            if each.labels is not None and each.about is None:
                labels, about = each.labels, None
            elif each.labels is not None and each.about is not None:
                labels = sorted({*(labels or ())} - {*each.about} | {*each.labels})
                about = None if about is None else about | {*each.about}
        return cls(labels, about)

    def to_learn(self, classes: set[str]) -> list[str] | None:
        """A "no" to one class of several does not say which the text has, so it is no label."""
        if self.labels == [] and self.about is not None and not self.about >= classes:
            return None
        return self.labels


class DecisionsByText:
    """Finds a text's decisions, whatever its place, spacing and letter case.

    It also finds them if a file is read with its titles one time, and without them another.
    """

    def __init__(self, decisions: Iterable[Decision]) -> None:
        self.decisions = in_force(decisions)
        self._places: dict[tuple[str, bytes], list[int]] = defaultdict(list)
        self._found: set[int] = set()
        for place, each in enumerate(self.decisions):
            self._places["whole", text_key((each.title or "") + each.text)].append(place)
            if each.text and each.title != "":
                kind = "titled" if each.title else "untitled"
                self._places[kind, text_key(each.text)].append(place)
        self._has_untitled = any(each.title is None for each in self.decisions)

    def of(self, title: str, text: str, key: bytes) -> list[Decision]:
        """In their order. `key` is the `text_key` of the title and the text together."""
        places = {*self._places.get(("whole", key), ())}
        if not title:
            places.update(self._places.get(("titled", key), ()))
        elif self._has_untitled:
            places.update(self._places.get(("untitled", text_key(text)), ()))
        self._found |= places
        return [self.decisions[place] for place in sorted(places)]

    def unmatched(self) -> list[list[Decision]]:
        """For each labelled text that `of` has not been asked about, its decisions."""
        by_text = defaultdict(list)
        for place, each in enumerate(self.decisions):
            if place not in self._found and each.labels is not None:
                by_text[each.title, each.text].append(each)
        return list(by_text.values())


def in_force(decisions: Iterable[Decision]) -> list[Decision]:
    """Without those that were undone, and each once if a store was copied."""
    by_token = {each.token: each for each in decisions}
    undone = {each.undoes for each in by_token.values()}
    return [each for each in by_token.values() if not each.undoes and each.token not in undone]


def read_stores(paths: Iterable[Path]) -> list[Decision]:
    """The decisions of several stores as one log."""
    logs = []
    for path in paths:
        with closing(Store(path)) as store:
            logs.append(store.unread())
    return in_turn(logs)


def in_turn(logs: Iterable[list[Decision]]) -> list[Decision]:
    """Each log keeps its own order, even if the clock was set back."""
    return list(heapq.merge(*logs, key=lambda decision: decision.time))


def renamed(decision: Decision, new_name: Callable[[str], str]) -> Decision:
    labels, about = (own and list(map(new_name, own)) for own in (decision.labels, decision.about))
    return decision._replace(labels=labels and sorted(set(labels)), about=about)
