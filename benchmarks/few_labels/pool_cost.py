"""`conceptbag train` with 8 labels a class and 20,000 unlabelled texts, beside all labelled.

The texts are those of the whole corpus, training and test, since only time and memory are measured.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd

from benchmarks.shared import few, harness
from benchmarks.shared.indexing import Labelled, read

EACH, POOL = 8, 20_000


def cost(texts: list[str], labels: list[list[str]], folder: Path) -> tuple[float, float]:
    """Seconds on the clock, and the peak in GB."""
    table = pd.DataFrame({"text": texts, "labels": [own or None for own in labels]})
    table.to_parquet(folder / "texts.parquet")
    arguments = ["train", "texts.parquet", "--text", "text", "--labels", "labels", "-o", "model"]
    started = time.perf_counter()
    command = [sys.executable, "-m", "conceptbag", *arguments]
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("conceptbag train failed.")
    return time.perf_counter() - started, usage.ru_maxrss / 1e6


def main() -> None:
    arguments, rows = harness.parser(__doc__).parse_args(), []
    arguments.folder.mkdir(parents=True, exist_ok=True)
    keys = {"20ng": {"archive": "20news-19997.tar.gz"}}
    for name, own in (keys | {n: few.SHORT[n] for n in ("clinc150", "goemotions")}).items():
        training, test, _ = read(own, arguments.corpora_dir)
        whole = Labelled(training.texts + test.texts, training.labels + test.labels)
        labelled, rest = few.draw(whole, EACH, seed=0)
        texts, pool = labelled.texts + rest.texts[:POOL], rest.labels[:POOL]
        seconds, peak = cost(texts, labelled.labels + [[]] * len(pool), arguments.folder)
        beside, its_peak = cost(texts, labelled.labels + pool, arguments.folder)
        row = {"corpus": name, "unlabelled": len(pool), "seconds": seconds, "peak_gb": peak}
        rows.append(row | {"all_labelled": beside, "its_peak": its_peak, "ratio": seconds / beside})
    harness.show(rows)


if __name__ == "__main__":
    main()
