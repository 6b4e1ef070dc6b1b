"""`conceptbag serve` on loopback, beside a scikit-learn pipeline behind the same framework.

Both are trained on Banking77's training texts, and asked about its test texts. First one client
asks each in turn, a text at a time. Then many clients ask one server at once, each as fast as it is
answered. The clients share the machine with the server.
"""

import json
import multiprocessing
import re
import socket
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

import numpy as np
import pandas as pd
import psutil
from fastapi import FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.shared import harness
from conceptbag import AutoClassifier
from conceptbag.serve.bodies import FORM
from conceptbag.serve.server import listen, quiet_server

HOST, PATH = "127.0.0.1", "/v1/projects/banking77/suggest"
CLIENTS, WARM_UP_TEXTS = 16, 20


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
def peer(training: pd.DataFrame) -> Iterator[Server]:
    with listen(HOST, 0) as listener:
        spawning = multiprocessing.get_context("spawn")
        process = spawning.Process(target=serve_pipeline, args=(training, listener))
        process.start()
        port = listener.getsockname()[1]
    try:
        yield Server(port, process.pid or 0)
    finally:
        process.terminate()


def serve_pipeline(training: pd.DataFrame, listener: socket.socket) -> None:
    pipeline = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), LinearSVC())
    pipeline.fit(training["text"], training["label"])
    # Or scipy would copy the transposed weights for every text.
    pipeline[-1].coef_ = np.asfortranarray(pipeline[-1].coef_)
    app, classes = FastAPI(), pipeline.classes_.tolist()

    @app.post(PATH)
    async def suggest(request: Request) -> JSONResponse:
        texts = parse_qs((await request.body()).decode())["text"]
        (scores,) = await run_in_threadpool(pipeline.decision_function, texts)
        best = np.argsort(-scores)[:10]
        results = [{"uri": classes[c], "label": classes[c], "score": scores[c]} for c in best]
        return JSONResponse({"results": results})

    quiet_server(app).run([listener])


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


def one_client(servers: dict[str, Server], test: pd.DataFrame) -> list[dict[str, Any]]:
    connections = [server.connection() for server in servers.values()]
    for connection in connections:
        ask(connection, "Are you ready?")
    for connection in connections:  # the wait for one may have timed the others out
        connection.close()
    turns = [[ask(connection, text) for connection in connections] for text in test["text"]]
    rows: list[dict[str, Any]] = []
    for name, answers in zip(servers, zip(*turns, strict=True), strict=True):
        milliseconds, labels = zip(*answers, strict=True)
        row = {"server": name, "errors": labels.count(None)}
        row |= {"accuracy": np.mean(test["label"] == list(labels))}
        rows.append(row | percentiles(milliseconds[WARM_UP_TEXTS:]))
    return [row | {"times_the_peers": row["median_ms"] / rows[-1]["median_ms"]} for row in rows]


def many_clients(server: Server, texts: list[str], seconds: float) -> dict[str, Any]:
    def keep_asking(client: int) -> list[tuple[float, str | None]]:
        answers, own = [], cycle(islice(texts, client, None, CLIENTS))
        with closing(server.connection()) as connection:
            while time.monotonic() < end:
                answers.append(ask(connection, next(own)))
        return answers

    memory, end = {"start_mb": server.megabytes()}, time.monotonic() + seconds
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = pool.map(keep_asking, range(CLIENTS))
        time.sleep(seconds / 2)
        memory["halfway_mb"] = server.megabytes()
        milliseconds, labels = zip(*(answer for own in clients for answer in own), strict=True)
    counts = {"a_second": len(labels) / seconds, "errors": labels.count(None)}
    return counts | percentiles(milliseconds) | memory | {"end_mb": server.megabytes()}


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--texts", type=int, default=1000, help="for the one client")
    parser.add_argument("--seconds", type=float, default=60, help="of the many, for each server")
    arguments = parser.parse_args()
    table = pd.read_csv(arguments.corpora_dir / "banking77.csv.gz")
    training, test = table[table["split"] == "train"], table[table["split"] == "test"]
    test, model = test.sample(frac=1, random_state=0), arguments.folder / "banking77"
    if not model.exists():
        AutoClassifier(n_jobs=harness.CORES).fit(training["text"], training["label"]).save(model)
    with ours(model) as plain, ours(model, "--precision=0.95") as deciding, peer(training) as other:
        servers = {"ours": plain, "ours, deciding": deciding, "scikit-learn": other}
        harness.show(one_client(servers, test.head(arguments.texts)))
        texts, seconds = test["text"].tolist(), arguments.seconds
        harness.show(
            [{"server": name} | many_clients(servers[name], texts, seconds) for name in servers]
        )


if __name__ == "__main__":
    main()
