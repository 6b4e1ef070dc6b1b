"""What the page asks for and does: the text to read, a decision, an undo."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import chain
from typing import Annotated, Any

from fastapi import HTTPException
from pydantic import BaseModel, Field

from conceptbag.corpora.decisions.pile import Pile
from conceptbag.corpora.decisions.store import Decision, Pick, Store
from conceptbag.corpora.document import one_line
from conceptbag.corpora.labels.spellings import visible
from conceptbag.corpora.raw.reader_input import shortened
from conceptbag.serve.labelling.refitting import Offer, Refitter

_SHOWN_CHARACTERS = 100_000
Token = Annotated[str, Field(min_length=1, max_length=100)]


class Answer(BaseModel):
    """A decision as the page sends it."""

    token: Token
    key: str  # of the text. A row would be another's once the command has read a changed file.
    seen: str | None = None  # the token of the text's last decision, as far as the page knows
    find: str | None = None  # the class that the page asked about
    labels: list[Annotated[str, Field(max_length=1000)]] | None  # None to skip the text
    note: str = Field("", max_length=10_000)
    pick: Pick = "searched"


class Undoing(BaseModel):
    token: Token
    undoes: Token


class Desk:
    """The pile, kept in step with its store. Other tabs and other programs may write there too."""

    def __init__(self, pile: Pile, store: Store, refitter: Refitter) -> None:
        self.pile, self.refitter, self.store = pile, refitter, store
        self.about = pile.asked_about()
        self._has_titles = any(pile.corpus.titles)
        self._lock = threading.Lock()
        self._offer: Offer | None = None  # kept until it is answered, so that a reload shows it
        self._offered: dict[int, Offer] = {}  # by row, so that an undo shows the same suggestions

    @contextmanager
    def up_to_date(self) -> Iterator[Pile]:
        """No decision is taken during the block, so keep it short."""
        with self._lock:
            self._catch_up()
            yield self.pile

    def next_text(self) -> dict[str, Any]:
        with self.up_to_date():
            return self._screen(self._next_offer())

    def text(self, key: str) -> dict[str, Any]:
        with self.up_to_date():
            row = self._row(key)
            is_offered = self._offer and self._offer.row == row
            return self._screen(self._offer if is_offered else Offer(row, "searched"))

    def decide(self, answer: Answer) -> dict[str, Any]:
        """Store the decision, and then give the next text."""
        if answer.find != self.pile.find:
            raise HTTPException(400, "The command now has another --find. Reload the page.")
        row = self._row(answer.key)
        labels = None if answer.labels is None else self._labels(answer.labels)
        decision = self._decision(answer.token, row, labels, answer.note.strip(), answer.pick)
        with self._lock:
            with self.store.writing():
                self._catch_up()
                if self._is_news(decision, row, answer.seen):
                    self.store.add(decision)
            self._catch_up()
            return self._screen(self._next_offer())

    def undo(self, undoing: Undoing) -> dict[str, Any]:
        """Take a decision back, and give its text again."""
        with self.up_to_date() as pile:
            if undoing.undoes not in pile.log:
                return self._screen(self._next_offer())
            row, undone = pile.log[undoing.undoes]
            with self.store.writing():
                undo = self._decision(undoing.token, row, None, "", undone.pick)
                if not self.store.has(undo.token):
                    self.store.add(undo._replace(undoes=undone.token))
            self._catch_up()
            offer = self._offered.get(row, Offer(row, undone.pick))._replace(pick=undone.pick)
            self._offer = offer if self._is_unread(row) else self._offer
            return self._screen(offer, undone.note)

    def _catch_up(self) -> None:
        for decision in self.store.unread():
            self.pile.take(decision)
            self.refitter.tell(decision)

    def _row(self, key: str) -> int:
        try:
            return self.pile.row_of[bytes.fromhex(key)]
        except (KeyError, ValueError):
            raise HTTPException(
                404, "This text is no longer in the file. Reload the page."
            ) from None

    def _labels(self, given: list[str]) -> list[str]:
        if self.about:  # a "no" gives the other class, if there is one
            return self.about[:1] if self.pile.find in given else self.about[1:]
        known = self.pile.counts
        return sorted({name if name in known else one_line(visible(name)) for name in given} - {""})

    def _decision(
        self, token: str, row: int, labels: list[str] | None, note: str, pick: Pick
    ) -> Decision:
        corpus, time = self.pile.corpus, datetime.now(UTC).isoformat(timespec="milliseconds")
        title = corpus.titles[row] if self._has_titles else None
        text = corpus.texts[row]
        return Decision(token, time, corpus.ids[row], title, text, labels, self.about, note, pick)

    def _is_news(self, decision: Decision, row: int, seen: str | None) -> bool:
        """Refuse to replace, unseen, what was decided in another tab."""
        last, note = self.pile.last(row), self.pile.note(row)
        is_idle_skip = decision.labels is None and self.pile.labels[row] is not None
        if self.store.has(decision.token) or (is_idle_skip and decision.note in ("", note)):
            return False
        if last is None:
            return True
        is_same = (last.labels, last.about) == (decision.labels, decision.about)
        if is_same and (decision.note == note or (last.token != seen and not decision.note)):
            return False
        if last.token != seen and last.labels is not None:
            raise HTTPException(
                409, "This text was decided in another tab. Decide again to change that, or go on."
            )
        return True

    def _is_unread(self, row: int) -> bool:
        return self.pile.labels[row] is None and not self.pile.is_skipped(row)

    def _next_offer(self) -> Offer | None:
        """If the model's offers are used up, the texts come in the file's order until it refits."""
        unasked = (Offer(row, "searched") for row in self.pile.unlabelled())
        offers = chain(filter(None, [self._offer]), self.refitter.latest.offers, unasked)
        self._offer = next((offer for offer in offers if self._is_unread(offer.row)), None)
        if self._offer:
            self._offered[self._offer.row] = self._offer
        return self._offer

    def _screen(self, offer: Offer | None, note: str | None = None) -> dict[str, Any]:
        """The text to show, if any is left, and the decision that an undo would take back."""
        own = (each for _, each in reversed(self.pile.log.values()) if self.pile.is_asked(each))
        last = next(own, None)
        return {
            "text": offer and self._shown(offer, note),
            "last": last
            and {
                "token": last.token,
                "labels": last.labels,
                "start": shortened(last.title or one_line(last.text[:200])),
            },
        }

    def _shown(self, offer: Offer, note: str | None) -> dict[str, Any]:
        pile, row = self.pile, offer.row
        last = pile.last(row)
        return {
            "key": pile.keys[row].hex(),
            "id": pile.corpus.ids[row],
            "title": pile.corpus.titles[row],
            "text": pile.corpus.texts[row][:_SHOWN_CHARACTERS],
            "left_out": max(0, len(pile.corpus.texts[row]) - _SHOWN_CHARACTERS),
            "labels": pile.labels[row],
            "is_skipped": pile.is_skipped(row),
            "note": pile.note(row) if note is None else note,
            "seen": last and last.token,
            "pick": offer.pick,
            "suggested": offer.classes,
            "words": offer.words,
            "likeliest": offer.likeliest,
        }
