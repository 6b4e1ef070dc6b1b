"""`conceptbag serve` on loopback, beside a scikit-learn pipeline behind the same framework.

Both are trained on Ohsumed's training abstracts with one label, and asked about its test abstracts.
First one client asks each server in turn about 100 texts, one by one. Then eight clients ask one
server at once, each as fast as it is answered. The clients share the machine with the server. Last,
our server is sent half a million words that it has never met.
"""

import json
import multiprocessing
import random
import re
import socket
import string
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urlencode

import joblib
import numpy as np
import psutil
import uvicorn
from fastapi import FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from benchmarks.shared import corpora, harness
from benchmarks.speed.saved_models import save_models
from conceptbag.serve.bodies import FORM
from conceptbag.serve.server import listen

HOST, PATH = "127.0.0.1", "/v1/projects/model/suggest"
CORPUS, CLIENTS, TEXTS_A_TURN, TURNS = "ohsumed-single", 8, 100, 3
NEW_WORDS, WORDS_A_TEXT = 500_000, 250


class Server(NamedTuple):
    port: int
    pid: int

    def connection(self) -> HTTPConnection:
        return HTTPConnection(HOST, self.port, timeout=120)

    def megabytes(self) -> float:
        return psutil.Process(self.pid).memory_info().rss / 1e6


@contextmanager
def ours(model: Path, *flags: str) -> Iterator[Server]:
    command = [*harness.CONCEPTBAG, "serve", str(model), "--port=0", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            log = ""
            while not (found := re.search(rf"{HOST}:(\d+)", log)):
                log += (process.stderr and process.stderr.readline()) or sys.exit(log)
            yield Server(int(found[1]), process.pid)
        finally:
            process.terminate()


@contextmanager
def peer(pipeline: Path) -> Iterator[Server]:
    with listen(HOST, 0) as listener:
        spawning = multiprocessing.get_context("spawn")
        process = spawning.Process(target=serve_pipeline, args=(pipeline, listener))
        process.start()
        port = listener.getsockname()[1]
    try:
        yield Server(port, process.pid or 0)
    finally:
        process.terminate()


def serve_pipeline(saved: Path, listener: socket.socket) -> None:
    pipeline = joblib.load(saved)
    app, classes = FastAPI(), pipeline.classes_.tolist()

    @app.post(PATH)
    async def suggest(request: Request) -> JSONResponse:
        texts = parse_qs((await request.body()).decode())["text"]
        (scores,) = await run_in_threadpool(pipeline.decision_function, texts)
        best = np.argsort(-scores)[:10]
        results = [{"uri": classes[c], "label": classes[c], "score": scores[c]} for c in best]
        return JSONResponse({"results": results})

    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


def ask(connection: HTTPConnection, text: str) -> tuple[float, str | None]:
    """The milliseconds taken, and the first label; or None for any kind of error."""
    started = time.perf_counter()
    try:
        connection.request("POST", PATH, urlencode({"text": text}), {"Content-Type": FORM})
        label = json.load(connection.getresponse())["results"][0]["uri"]
    except (OSError, HTTPException, ValueError, LookupError):
        connection.close()
        label = None
    return 1000 * (time.perf_counter() - started), label


def percentiles(milliseconds: Any) -> dict[str, float]:
    return {"median_ms": np.median(milliseconds), "p99_ms": np.percentile(milliseconds, 99)}


def one_client(servers: dict[str, Server], texts: list[str]) -> list[dict[str, Any]]:
    answers: dict[str, list[Any]] = {name: [] for name in servers}
    for start in range(0, len(texts), TEXTS_A_TURN):
        for name, server in servers.items():
            with closing(server.connection()) as connection:
                ask(connection, "Are you ready?")
                answers[name] += [ask(connection, own) for own in texts[start:][:TEXTS_A_TURN]]
    rows: list[dict[str, Any]] = []
    for name, own in answers.items():
        milliseconds, labels = zip(*own, strict=True)
        rows.append({"server": name, "errors": labels.count(None)} | percentiles(milliseconds))
    return [row | {"times_as_fast": rows[-1]["median_ms"] / row["median_ms"]} for row in rows]


def many_clients(server: Server, texts: list[str], seconds: float) -> float:
    """Answers a second."""

    def keep_asking(client: int) -> list[str | None]:
        labels, own = [], cycle(islice(texts, client, None, CLIENTS))
        with closing(server.connection()) as connection:
            while time.monotonic() < end:
                labels.append(ask(connection, next(own))[1])
        return labels

    end = time.monotonic() + seconds
    with ThreadPoolExecutor(CLIENTS) as pool:
        labels = [label for own in pool.map(keep_asking, range(CLIENTS)) for label in own]
    return len(labels) / seconds if all(labels) else sys.exit("A request failed.")


def memory_over_new_words(server: Server) -> dict[str, float]:
    """Megabytes at the start, and after each fifth of the words."""
    draw, megabytes = random.Random(0), {"0": server.megabytes()}
    with closing(server.connection()) as connection:
        for sent in range(WORDS_A_TEXT, NEW_WORDS + 1, WORDS_A_TEXT):
            words = (draw.choices(string.ascii_lowercase, k=9) for _ in range(WORDS_A_TEXT))
            ask(connection, " ".join(map("".join, words)))
            if sent % (NEW_WORDS // 5) == 0:
                megabytes[f"{sent:,}"] = server.megabytes()
    return megabytes


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--texts", type=int, default=2000, help="for the one client")
    parser.add_argument("--seconds", type=float, default=4, help="of each turn of the eight")
    arguments = parser.parse_args()
    training, test = corpora.split(CORPUS, arguments.corpora_dir)
    model, pipeline = save_models(training, arguments.folder)
    with ours(model) as plain, ours(model, "--precision=0.9") as deciding, peer(pipeline) as other:
        servers = {"ours": plain, "ours, deciding": deciding, "scikit-learn": other}
        harness.show(one_client(servers, test.texts[: arguments.texts]))
        turns = [
            [many_clients(server, test.texts, arguments.seconds) for server in servers.values()]
            for _ in range(TURNS)
        ]
        rates = np.median(turns, axis=0)
        harness.show(
            [
                {"server": name, "a_second": rate, "times_as_fast": rate / rates[-1]}
                for name, rate in zip(servers, rates, strict=True)
            ]
        )
        harness.show([memory_over_new_words(plain)])


if __name__ == "__main__":
    main()
