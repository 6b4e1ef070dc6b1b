"""Slow work keeps out of the way of quick work, and ends when its client goes."""

import asyncio
import json
import threading
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import requests
from fastapi import HTTPException

from conceptbag.corpora.document import Document
from conceptbag.errors import ConfigError
from conceptbag.serve.lanes import Lane
from conceptbag.serve.quick_texts import QuickTexts
from conceptbag.serve.schemas import Options
from conceptbag.serve.suggester import Suggester
from serve.served import PATIENCE, connected

SLOW = {
    "explanations": ("suggest", {"text": "slow " * 400, "explain": True}),
    "long texts": ("suggest", {"text": "slow " * 4000}),
    "batches": ("suggest-batch", {"documents": [{"text": "slow " * 200}] * 32}),
}


def send(connection, method, fields):
    body = json.dumps(fields).encode()
    head = f"POST /v1/projects/stacked/{method} HTTP/1.1\r\nHost: localhost\r\n"
    head += f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
    connection.sendall(head.encode() + body)


@pytest.mark.parametrize("kind", SLOW)
def test_quick_requests_are_answered_while_many_slow_ones_are_stuck(api, monkeypatch, kind):
    begun, released = threading.Event(), threading.Event()
    name = "explained" if kind == "explanations" else "suggest"
    real = getattr(Suggester, name)

    def stuck(*arguments):
        if "slow" in repr(arguments[1:]):
            begun.set()
            released.wait(2 * PATIENCE)
        return real(*arguments)

    monkeypatch.setattr(Suggester, name, stuck)
    with ExitStack() as stack:
        stack.callback(released.set)
        for _ in range(45):  # more than FastAPI has threads
            send(stack.enter_context(connected(api)), *SLOW[kind])
        assert begun.wait(PATIENCE)
        for path in ("projects", "ui/files/favicon.png"):
            assert requests.get(api + path, timeout=PATIENCE).ok
        for method, fields in [
            ("suggest", {"text": "quick"}),
            ("suggest", {"text": "quick", "explain": True}),
            ("suggest-batch", {"documents": [{"text": "quick"}]}),
        ]:
            assert requests.post(
                f"{api}projects/stacked/{method}", json=fields, timeout=PATIENCE
            ).ok


def test_an_explanation_stops_when_its_client_goes(api, monkeypatch):
    begun, stopped = threading.Event(), threading.Event()

    def endless(_, answer, text, between_steps):
        begun.set()
        with pytest.raises(HTTPException):
            for _ in range(100 * PATIENCE):
                between_steps()
                stopped.wait(0.01)
        stopped.set()
        return answer

    monkeypatch.setattr(Suggester, "explained", endless)
    with connected(api) as connection:
        # So large that uvicorn stops reading, and sees the end only if it is asked for more.
        send(connection, "suggest", {"text": " " * 300_000, "explain": True})
        assert begun.wait(PATIENCE)
    assert stopped.wait(PATIENCE)


def test_waiting_work_is_bounded_and_leaves_with_its_client():
    released, done = threading.Event(), []

    async def scene():
        lane, staying, leaving = Lane(threads=1), asyncio.Event(), asyncio.Event()

        def ask(name, megabytes, gone=staying):
            def work(_):
                released.wait(PATIENCE)
                done.append(name)

            request = SimpleNamespace(receive=gone.wait)
            return asyncio.create_task(lane.run(request, megabytes * 10**6, work))

        first, left = ask("first", 100), ask("left", 100, leaving)
        with pytest.raises(HTTPException, match="503"):
            await ask("refused", 100)
        leaving.set()
        with pytest.raises(HTTPException, match="has gone"):
            await left
        last = ask("last", 100)
        released.set()
        await asyncio.gather(first, last)
        await ask("alone, so not too large", 999)

    asyncio.run(asyncio.wait_for(scene(), PATIENCE))
    assert done == ["first", "last", "alone, so not too large"]


def test_texts_that_arrive_together_are_one_batch_for_each_set_of_options():
    batches = []

    class Echo:
        def suggest(self, documents, options):
            batches.append((len(documents), options.limit))
            if options.limit == 3:
                raise ConfigError("Not this one.")
            return [(document.text, options.limit) for document in documents]

    async def ask_together():
        texts, echo = QuickTexts(), Echo()
        limits = [1] * 40 + [2, 3, 2]
        answers = [
            texts.answer(echo, Document("", "", str(number)), Options(limit=limit))
            for number, limit in enumerate(limits)
        ]
        answers.pop(0).cancel()
        return await asyncio.gather(*answers, return_exceptions=True)

    answers = asyncio.run(ask_together())
    assert isinstance(answers.pop(-2), ConfigError)
    assert answers == [(str(number), 1) for number in range(1, 40)] + [("40", 2), ("42", 2)]
    assert batches == [(31, 1), (2, 2), (1, 3), (8, 1)]
