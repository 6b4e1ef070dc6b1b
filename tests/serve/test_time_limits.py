"""A request that does not arrive loses its connection. One that does may take its time."""

import asyncio
import json
import select
import time
from contextlib import ExitStack, suppress
from http.client import HTTPResponse

import pytest
import requests

from serve.served import MOST_BYTES, app_of, connected, running

LIMIT = 0.6  # seconds
GET = b"GET /v1/ HTTP/1.1\r\nHost: localhost\r\n\r\n"
POST = b"POST /v1/projects/m/suggest HTTP/1.1\r\nHost: localhost\r\n"
UNFINISHED = {
    "nothing": b"",
    "headers": POST + b"X-Padding: ",
    "body": POST + b"Content-Length: 9999\r\n\r\ntext=",
    "large body": POST + b"Content-Length: 999999\r\n\r\n" + b"a" * 500_000,
    "chunk": POST + b"Transfer-Encoding: chunked\r\n\r\nffff\r\ntext=",
}


@pytest.fixture(scope="module")
def url(stacked):
    app = app_of({"m": stacked})

    @app.get("/slow")
    async def slow():
        await asyncio.sleep(1.5 * LIMIT)

    with running(app, seconds_to_send=LIMIT) as url:
        yield url


def answer_on(connection):
    response = HTTPResponse(connection)
    response.begin()
    return response.status, response.read()


def is_closed(connection):
    try:
        return connection.recv(1) == b""
    except ConnectionResetError:
        return True


@pytest.mark.parametrize("drips", [False, True])
def test_an_unfinished_request_gets_408_on_a_new_or_a_used_connection(url, drips):
    with ExitStack() as stack:
        waiting = []
        for is_used in (False, True):
            for start in UNFINISHED.values():
                waiting.append(connection := stack.enter_context(connected(url)))
                if is_used:
                    connection.sendall(GET)
                    assert answer_on(connection)[0] == 200
                connection.sendall(start)
        for _ in range(600):
            for connection in select.select(waiting, [], [], 0.05)[0]:
                status, body = answer_on(connection)
                assert status == 408 and "within 0.6 seconds" in json.loads(body)["detail"]
                assert is_closed(connection)
                waiting.remove(connection)
            if not waiting:
                break
            for connection in waiting if drips else []:
                with suppress(ConnectionError):  # it was closed a moment ago
                    connection.sendall(b"a")
        assert not waiting


def test_a_refused_body_is_not_waited_for_or_answered_twice(url):
    with connected(url) as connection:
        connection.sendall(POST + b"Content-Length: %d\r\n\r\n" % (MOST_BYTES + 1))
        assert answer_on(connection)[0] == 413
        connection.sendall(b"text=")  # which stops uvicorn's own clock
        assert is_closed(connection)


def test_a_steady_upload_may_take_longer_than_the_limit(url):
    def body():
        yield b"text="
        for _ in range(30):
            time.sleep(LIMIT / 20)
            yield b"word+" * 200

    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert requests.post(f"{url}v1/projects/m/suggest", body(), headers=form).json()["results"]


def test_the_servers_own_time_does_not_count_even_for_a_pipelined_request(url):
    with connected(url) as connection:
        connection.sendall(
            GET + b"GET /slow HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
        )
        with connection.makefile("rb") as answers:
            assert answers.read().count(b"HTTP/1.1 200 OK") == 2
