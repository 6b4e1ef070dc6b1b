"""Close the connections whose requests do not arrive in time.

uvicorn times only the silence after an answer, and any byte stops that clock. An application never
sees a request whose headers are unfinished. So each connection has a clock of its own here, and a
wrapper of the application tells it when the client is being waited for.
"""

import asyncio
import socket
from typing import Any, cast

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from conceptbag.serve.responses import problem

SECONDS_TO_SEND = 20.0
_LEAST_BYTES_A_SECOND = 1000
_CLOCK = "conceptbag.clock"  # its key in a request's state


def timed_protocol(seconds: float) -> type[asyncio.Protocol]:
    """For uvicorn's setting `http`. The application must be wrapped by `timed_app`."""

    class TimedProtocol(H11Protocol):
        def __init__(self, *, app_state: dict[str, Any], **rest: Any) -> None:
            self._clock = _Clock(seconds)
            super().__init__(app_state=app_state | {_CLOCK: self._clock}, **rest)

        def connection_made(self, transport: asyncio.BaseTransport) -> None:
            self._clock.transport = cast(asyncio.Transport, transport)
            super().connection_made(self._clock.transport)
            self._clock.start(seconds)
            if option := getattr(socket, "TCP_USER_TIMEOUT", None):  # for an answer left unread
                connection = transport.get_extra_info("socket")
                connection.setsockopt(socket.IPPROTO_TCP, option, round(1000 * seconds))

        def connection_lost(self, exc: Exception | None) -> None:
            self._clock.stop()
            super().connection_lost(exc)

    return TimedProtocol


def timed_app(app: ASGIApp) -> ASGIApp:
    async def timed(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await app(scope, receive, send)
        clock: _Clock = scope["state"][_CLOCK]
        body = _TimedBody(Headers(scope=scope), receive, clock)
        clock.stop()
        clock.requests += 1
        try:
            await app(scope, body.receive, send)
        finally:
            clock.requests -= 1
            if not clock.requests:  # or the next one is already being answered
                # The rest of a refused body may still come, and must not get a second answer.
                clock.start(clock.seconds, is_answered=body.is_due)

    return timed


class _Clock:
    """Closes one connection, unless it is stopped in time."""

    transport: asyncio.Transport

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.requests = 0  # that the application has now
        self._timer: asyncio.TimerHandle | None = None

    def start(self, seconds: float, is_answered: bool = False) -> None:
        self.stop()
        if not self.transport.is_closing():
            self._timer = asyncio.get_running_loop().call_later(seconds, self._close, is_answered)

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _close(self, is_answered: bool) -> None:
        if not (is_answered or self.transport.is_closing()):
            self.transport.write(_too_slow(self.seconds))
        self.transport.close()


class _TimedBody:
    """Waiting uses up the time allowed, and each byte earns some back. So size is no obstacle."""

    def __init__(self, headers: Headers, receive: Receive, clock: _Clock) -> None:
        self.is_due = "transfer-encoding" in headers or headers.get("content-length", "0") != "0"
        self._receive, self._clock, self._seconds_left = receive, clock, clock.seconds

    async def receive(self) -> Message:
        if not self.is_due:
            return await self._receive()
        now = asyncio.get_running_loop().time
        deadline = now() + self._seconds_left
        self._clock.start(self._seconds_left)
        try:
            message = await self._receive()
        finally:
            self._clock.stop()
        earned = len(message.get("body", b"")) / _LEAST_BYTES_A_SECOND
        self._seconds_left = min(self._clock.seconds, deadline - now() + earned)
        self.is_due = message.get("more_body", False)
        return message


def _too_slow(seconds: float) -> bytes:
    detail = (
        f"The request did not arrive in time. Send its headers within {seconds:g} seconds, and its "
        f"body at {_LEAST_BYTES_A_SECOND:,} bytes a second or more, with no pause that long."
    )
    answer = problem(408, detail, {"Connection": "close"})
    headers = map(b": ".join, answer.raw_headers)
    return b"\r\n".join([b"HTTP/1.1 408 Request Timeout", *headers, b"", answer.body])
