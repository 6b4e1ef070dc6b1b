"""How much of a systematic review `--find` reads, and how often its advice to stop is wrong.

The folder needs reviews.csv.gz. A run starts from one included and one excluded record, reads the
likeliest max(10, a tenth of those read), and refits. The advice is asked for after every record,
and the first "you may stop" is taken. It is also tried on random orders, as if the model had no
skill, which is the worst case for the test.

For the peer, make a venv, `pip install asreview==3.0.8` in it, and give its Python as --asreview.
"""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.shared import harness
from conceptbag.arrays.matrices import Booleans
from conceptbag.loop.loop import Loop
from conceptbag.loop.reading import Reading
from conceptbag.loop.stopping import Search, Target

TARGET = Target("included")
OTHER_TARGETS = [TARGET._replace(recall=0.8), TARGET._replace(recall=0.9, confidence=0.8)]


def batch_sizes(records: int) -> list[int]:
    sizes: list[int] = []
    while (read := 2 + sum(sizes)) < records:
        sizes.append(max(10, read // 10))
    return sizes


def start_of(included: Booleans, seed: int) -> list[int]:
    rng = np.random.default_rng(seed)
    return [int(rng.choice(np.flatnonzero(side))) for side in (included, ~included)]


def our_order(loop: Loop, included: Booleans, start: list[int]) -> list[int]:
    order = list(start)
    for size in batch_sizes(len(included)):
        labels = {row: [TARGET.name] * int(included[row]) for row in order}
        reading = Reading(list(map(labels.get, range(len(included)))), order[2:])
        order += [pick.row for pick in loop.turn(reading).picks(size)]
    return order


def peer_orders(python: Path, records: pd.DataFrame, starts: list[list[int]]) -> list[list[int]]:
    asked = {
        "records": records.to_dict("list"),
        "starts": starts,
        "batches": batch_sizes(len(records)),
    }
    command = [python.absolute(), Path(__file__).absolute().with_name("asreview_peer.py")]
    with TemporaryDirectory() as folder:  # ASReview leaves a cache where it runs
        printed = subprocess.check_output(command, input=json.dumps(asked).encode(), cwd=folder)
    return json.loads(printed)


def share_read(answers: Booleans) -> float:
    """In per cent, up to the record with which 95% of the includes are found."""
    needed = int(np.ceil(TARGET.recall * answers.sum()))
    return 100 * (np.flatnonzero(answers)[needed - 1] + 1) / len(answers)


def stop(answers: Booleans, target: Target) -> dict[str, float]:
    """Where the advice first allows a stop, and whether too little is found by then."""

    def may_stop(read: int) -> bool:
        search = Search(answers[2:read], int(answers[:read].sum()), read, 0, len(answers) - read)
        return search.may_stop(target)

    # The p-value only falls until the next include, so the moments just before those tell.
    ends = [*np.flatnonzero(answers)[1:].tolist(), len(answers)]
    read = next(filter(may_stop, ends))
    recall = answers[:read].mean() * read / answers.sum()
    while not answers[read - 1] and may_stop(read - 1):
        read -= 1
    return {
        "read": 100 * read / len(answers),
        "recall": 100 * recall,
        "wrong": 100 * (recall < target.recall - 1e-9),
    }


def main() -> None:
    parser = harness.parser(__doc__, folder=False)
    parser.add_argument("--starts", type=int, default=10)
    parser.add_argument("--asreview", type=Path, help="a Python that has ASReview")
    asked = parser.parse_args()
    reviews = pd.read_csv(asked.corpora_dir / "reviews.csv.gz", keep_default_na=False)
    shares: list[dict[str, Any]] = []
    stops: list[dict[str, Any]] = []
    for name, records in reviews.groupby("review"):
        included = records["included"].to_numpy(bool)
        loop = Loop(
            (records["title"] + "\n" + records["abstract"]).tolist(), "english", find=TARGET
        )
        starts = [start_of(included, seed) for seed in range(asked.starts)]
        orders = {"conceptbag": [our_order(loop, included, start) for start in starts]}
        if asked.asreview:
            orders["ASReview"] = peer_orders(asked.asreview, records, starts)
        for tool, own in orders.items():
            each = [share_read(included[order]) for order in own]
            shares.append(
                {"review": name, "tool": tool, "all": np.mean(each), "first 3": np.mean(each[:3])}
            )
        shuffled = [
            np.random.default_rng(seed).permutation(len(included)).tolist()
            for seed in range(10 * asked.starts)
        ]
        for kind, own in {"loop": orders["conceptbag"], "random": shuffled}.items():
            for target in (TARGET, *OTHER_TARGETS):
                run = {
                    "review": name,
                    "order": kind,
                    "target": f"{target.recall} at {target.confidence}",
                }
                stops += [run | stop(included[order], target) for order in own]
    table = pd.DataFrame(shares).pivot_table(["all", "first 3"], "review", "tool")
    print(table.round(1), table.mean().round(1), sep="\n\n", end="\n\n")
    stopped, figures = pd.DataFrame(stops), ["read", "recall", "wrong"]
    print(stopped.groupby(["target", "order", "review"])[figures].mean().round(1).tail(16))
    print(stopped.groupby(["target", "order"])[figures].mean().round(1))


if __name__ == "__main__":
    main()
