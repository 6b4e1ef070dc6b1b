"""Work waits only behind work of its own size, and is dropped when its client has gone."""

import asyncio
from bisect import bisect_left
from collections.abc import Callable
from typing import TypeVar

from fastapi import HTTPException, Request
from starlette.concurrency import run_in_threadpool

_MOST_BYTES_HELD = 250_000_000  # by the requests in one lane

Result = TypeVar("Result")
# It is given a function to call between its steps, which raises once the client has gone.
Work = Callable[[Callable[[], None]], Result]


class Lanes:
    """A lane for the sizes up to each of `bounds`, and one for the rest.

    Scoring holds Python's lock, so more threads are no faster, and slow the other lanes. Only the
    first lane has a second, for when a small request turns out slow. One that waits has no thread.
    """

    def __init__(self, *bounds: int) -> None:
        self._bounds, self._lanes = bounds, [Lane(threads=2), *(Lane(threads=1) for _ in bounds)]

    def for_size(self, size: int) -> "Lane":
        return self._lanes[bisect_left(self._bounds, size)]


class Lane:
    def __init__(self, threads: int) -> None:
        self._turn, self._bytes_held = asyncio.Semaphore(threads), 0

    async def run(self, request: Request, body_bytes: int, work: Work[Result]) -> Result:
        """Do the work in a thread, in its turn. The request's body must have been read."""
        if self._bytes_held and self._bytes_held + body_bytes > _MOST_BYTES_HELD:
            raise HTTPException(
                503, "Too many long texts are waiting. Send this one again.", {"Retry-After": "10"}
            )
        self._bytes_held += body_bytes
        turn = asyncio.create_task(self._turn.acquire())
        gone = asyncio.ensure_future(request.receive())  # after the body, nothing else can come

        def stop_if_gone() -> None:
            if gone.done():
                raise HTTPException(400, "The client has gone.")

        try:
            await asyncio.wait([turn, gone], return_when=asyncio.FIRST_COMPLETED)
            stop_if_gone()
            return await run_in_threadpool(work, stop_if_gone)
        finally:
            self._bytes_held -= body_bytes
            gone.cancel()
            if not turn.cancel():
                self._turn.release()
