"""Run the loop in a process of its own, so that no refit can hold Python's lock against a key."""

import multiprocessing
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import NamedTuple

from conceptbag.corpora.decisions.pile import Pile
from conceptbag.corpora.decisions.store import Decision, Pick
from conceptbag.errors import ConceptbagError, LimitError
from conceptbag.loop.batches import BatchRow, reading_of
from conceptbag.loop.loop import Loop
from conceptbag.loop.reading import Reading

_OFFERS = 30  # more than a person reads during one refit


class Offer(NamedTuple):
    row: int
    pick: Pick
    classes: Sequence[str] = ()  # that the model suggests, the likeliest first
    words: Sequence[str] = ()  # of the text, that speak for the suggestion
    likeliest: Sequence[str] = ()  # of all classes, in order


class Outlook(NamedTuple):
    """What one refit gives."""

    offers: list[Offer]
    advice: list[str]
    may_stop: bool = False


class Refitter:
    """`latest` is replaced whenever a refit ends. Decisions made during one go into the next.

    Make it before any thread or socket, which a forked process would inherit. It waits for the
    first fit, so that a fault in the settings ends the command.
    """

    def __init__(
        self, pile: Pile, make_loop: Callable[[list[str]], Loop], batches: Sequence[BatchRow] = ()
    ) -> None:
        # A fork shares the texts' memory. macOS cannot fork safely, so it copies them.
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self._pipe, other_end = context.Pipe()
        arguments = other_end, self._pipe, pile, make_loop, batches
        self._process = context.Process(target=_work, args=arguments, daemon=True)  # type: ignore[attr-defined]
        self._process.start()
        other_end.close()
        self._news: SimpleQueue[Decision] = SimpleQueue()
        self._told = self._fitted = 0
        self.latest = self._refit([])
        threading.Thread(target=self._keep_up, daemon=True).start()

    @property
    def is_behind(self) -> bool:
        return self._fitted < self._told

    def tell(self, decision: Decision) -> None:
        self._told += 1
        self._news.put(decision)

    def close(self) -> None:
        self._process.kill()
        self._process.join()

    def _keep_up(self) -> None:
        while True:
            news = [self._news.get()]
            news += [self._news.get() for _ in range(self._news.qsize())]
            try:
                self.latest = self._refit(news)
            except ConceptbagError as error:
                advice = [f"Your decisions are saved, but the model was not refitted. {error}"]
                self.latest = Outlook(self.latest.offers, advice)
            self._fitted += len(news)

    def _refit(self, news: list[Decision]) -> Outlook:
        try:
            self._pipe.send(news)
            answer = self._pipe.recv()
        except (EOFError, OSError):
            raise LimitError(
                "Its process has ended, perhaps for want of memory. Start the command again."
            ) from None
        if isinstance(answer, ConceptbagError):
            raise answer
        return answer


def _work(
    pipe: Connection,
    parents_end: Connection,
    pile: Pile,
    make_loop: Callable[[list[str]], Loop],
    batches: Sequence[BatchRow],
) -> None:
    """It keeps its own copy of the pile up to date, and ends when its parent has."""
    parents_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it too, and ends this
    loop = None
    try:
        while True:
            for decision in pipe.recv():
                pile.take(decision)
            answer: Outlook | ConceptbagError
            try:
                loop = loop or make_loop(pile.corpus.full_texts())
                answer = _outlook(loop, reading_of(pile, batches))
            except ConceptbagError as error:
                answer = error
            except Exception as error:  # the next decision may well mend it
                traceback.print_exc()
                answer = ConceptbagError(f"It failed with {type(error).__name__}.")
            pipe.send(answer)
    except (EOFError, OSError):
        return


def _outlook(loop: Loop, reading: Reading) -> Outlook:
    turn = loop.turn(reading)
    offers = [
        Offer(int(row), "random" if is_random else "chosen", *turn.suggestion(row))
        for row, is_random in turn.picks(_OFFERS)
    ]
    advice = turn.advice()
    return Outlook(offers, advice.sentences, bool(advice.may_stop))
