"""`conceptbag label`: how long a decision takes while the model refits, and how long a refit takes.

The records are abstracts resampled from Ohsumed, with no labels. A client does what the page does,
and answers from the true labels. It first makes 300 decisions as fast as it can. It then makes ten
a second, which are timed, and last a few more, after each of which it waits for the new order.
"""

import re
import subprocess
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import requests

from benchmarks.shared import corpora, harness, resampled
from conceptbag.corpora.decisions.places import store_beside

WANTED = "C11"  # eye diseases, about 3% of the records
FIRST_DECISIONS, TIMED_DECISIONS, TIMED_REFITS, SECONDS_TO_READ = 300, 100, 3, 0.1


class Reader:
    def __init__(self, url: str, truth: list[str], find: str | None) -> None:
        self._url, self._truth, self._find, self._session = url, truth, find, requests.Session()
        self._text = self.call("next")["text"]

    def call(self, path: str, body: dict[str, Any] | None = None) -> Any:
        response = self._session.request("POST" if body else "GET", self._url + path, json=body)
        response.raise_for_status()
        return response.json()

    def decide(self) -> float:
        """The seconds until the decision is on disk and the next text has come."""
        answer = {name: self._text[name] for name in ("key", "seen", "pick")}
        answer |= {"token": uuid.uuid4().hex, "find": self._find}
        answer["labels"] = self._truth[int(self._text["id"]) - 1].split(";")
        started = time.perf_counter()
        self._text = self.call("decide", answer)["text"]
        return time.perf_counter() - started

    def wait_for_refit(self) -> float:
        started = time.perf_counter()
        while self.call("progress")["is_refitting"]:
            time.sleep(0.05)
        return time.perf_counter() - started


@contextmanager
def labelling(file: Path, find: str | None) -> Iterator[tuple[str, psutil.Process]]:
    store_beside(file).unlink(missing_ok=True)
    flags = ["--title=title", "--text=abstract", "--port=0", *[f"--find={find}"] * bool(find)]
    command = [*harness.CONCEPTBAG, "label", str(file), *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            found = (re.search(r"http://\S+/", line) for line in process.stdout or ())
            yield next(filter(None, found))[0] + "api/", psutil.Process(process.pid)
        finally:
            process.terminate()


def measured(file: Path, truth: list[str], find: str | None) -> dict[str, Any]:
    started = time.perf_counter()
    with labelling(file, find) as (url, server):
        reader, start_up = Reader(url, truth, find), time.perf_counter() - started
        for _ in range(FIRST_DECISIONS):
            reader.decide()
        decisions, during_refit = [], 0
        for _ in range(TIMED_DECISIONS):
            time.sleep(SECONDS_TO_READ)
            reader.call("search")
            during_refit += reader.call("progress")["is_refitting"]
            decisions.append(1000 * reader.decide())
        reader.wait_for_refit()
        refits = [reader.decide() + reader.wait_for_refit() for _ in range(TIMED_REFITS)]
        memory = sum(each.memory_full_info().pss for each in (server, *server.children()))
    return {
        "records": len(truth),
        "find": find or "",
        "start_s": start_up,
        "median_ms": np.median(decisions),
        "slowest_ms": max(decisions),
        "during_refit": during_refit,
        "reorder_s": np.median(refits),
        "megabytes": memory // 10**6,
    }


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[5_000, 200_000])
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    corpus, rows = corpora.read(resampled.CORPUS, arguments.corpora_dir), []
    for size in arguments.sizes:
        table, file = resampled.abstracts(corpus, size), arguments.folder / f"{size}.csv"
        # Numbered, since records with one title would be compared as duplicates.
        table["title"] += [f" ({number})" for number in range(size)]
        table.rename(columns={"text": "abstract"}).drop(columns="labels").to_csv(file, index=False)
        rows += [measured(file, table.labels.tolist(), find) for find in (WANTED, None)]
    harness.show(rows)


if __name__ == "__main__":
    main()
