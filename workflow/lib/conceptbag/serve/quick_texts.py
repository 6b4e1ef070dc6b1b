"""Answer short texts in the server's own thread, and those that arrive together as one batch.

Handing a text to another thread takes nearly as long as scoring it, and a batch of eight takes
only twice as long as one text.
"""

import asyncio
from typing import NamedTuple

from conceptbag.corpora.document import Document
from conceptbag.serve.schemas import MAX_BATCH, Options
from conceptbag.serve.suggester import Answer, Suggester

_TURNS_TO_ARRIVE = 6  # each takes some microseconds
_OPTIONS = tuple(Options.model_fields)


class _Waiting(NamedTuple):
    suggester: Suggester
    options: Options
    document: Document
    answer: "asyncio.Future[Answer]"


class QuickTexts:
    def __init__(self) -> None:
        self._waiting: dict[tuple[object, ...], list[_Waiting]] = {}  # by model and options
        self._quiet_turns = self._last_batch = 0

    def answer(
        self, suggester: Suggester, document: Document, options: Options
    ) -> "asyncio.Future[Answer]":
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._gather)
        self._quiet_turns = 0
        key = suggester, *(getattr(options, name) for name in _OPTIONS)
        waiting = _Waiting(suggester, options, document, loop.create_future())
        self._waiting.setdefault(key, []).append(waiting)
        return waiting.answer

    def _gather(self) -> None:
        """Where several clients are asking, wait a few turns of the loop for texts on their way."""
        self._quiet_turns += 1
        is_full = sum(map(len, self._waiting.values())) >= MAX_BATCH
        if self._last_batch > 1 and self._quiet_turns <= _TURNS_TO_ARRIVE and not is_full:
            asyncio.get_running_loop().call_soon(self._gather)
        else:
            self._answer_a_batch()

    def _answer_a_batch(self) -> None:
        """One in each turn of the server's loop, so that other requests are served between them."""
        key = next(iter(self._waiting))
        queue = self._waiting.pop(key)
        batch = [own for own in queue[:MAX_BATCH] if not own.answer.cancelled()]
        self._last_batch = len(batch)
        if queue[MAX_BATCH:]:
            self._waiting[key] = queue[MAX_BATCH:]
        if self._waiting:
            asyncio.get_running_loop().call_soon(self._answer_a_batch)
        try:
            answers = queue[0].suggester.suggest([own.document for own in batch], queue[0].options)
        except Exception as error:
            for own in batch:
                own.answer.set_exception(error)
        else:
            for own, answer in zip(batch, answers, strict=True):
                own.answer.set_result(answer)
