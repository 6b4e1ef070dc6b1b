"""Time and memory to read a table of a million rows into a corpus, beside an earlier commit.

Each reading is a process of its own, which runs what a study's first job runs. The two commits take
turns, and must give the same corpus. It needs Linux and a git checkout.
"""

import json
import subprocess
import sys
import tarfile
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.shared import harness

CHECKOUT = Path(__file__).parents[2]
_READ = """
import json, sys, time
from pathlib import Path
sys.path.insert(0, sys.argv[1])
import pyarrow.parquet as pq
from conceptbag.corpora.build import build_corpus
from conceptbag.settings.corpus import CorpusSettings

settings = CorpusSettings(path=sys.argv[2], text="text", labels="labels", **json.loads(sys.argv[3]))
if "source" in build_corpus.__annotations__:
    from conceptbag.corpora.raw.sources import locate
    build_corpus("c", settings, locate("c", settings), Path("corpus.parquet"))
else:  # the earlier commit
    build_corpus("c", settings, Path(sys.argv[2]), None, Path("corpus.parquet"))
stored = json.loads(pq.read_metadata("corpus.parquet").metadata[b"conceptbag"])
status = Path("/proc/self/status").read_text()
print(time.process_time(), int(status.split("VmHWM:")[1].split()[0]) / 1024, stored["sha256"])
"""


def write_tables(folder: Path, rows: int) -> dict[str, dict[str, str]]:
    """Each file's name, with the keys that it needs."""
    rng = np.random.default_rng(0)
    words = np.array([f"word{number} " for number in range(5_000)], object)
    classes = np.array([f"class {number}" for number in range(1_000)], object)
    table = pd.DataFrame({"text": rng.choice(words, (rows, 15)).sum(axis=1)})
    one = table.assign(labels=rng.choice(classes[:20], rows))
    one.to_csv(folder / "one-label.csv", index=False)
    table["labels"] = rng.choice(classes, (rows, 3)).tolist()
    table["id"] = [f"T-{row}" for row in range(rows)]
    table.assign(labels=table["labels"].map(";".join)).to_csv(folder / "joined.csv", index=False)
    table.to_csv(folder / "printed-lists.csv", index=False)
    table.to_json(folder / "lists.jsonl", orient="records", lines=True)
    table.to_parquet(folder / "lists.parquet")
    names = ["one-label.csv", "joined.csv", "printed-lists.csv", "lists.jsonl", "lists.parquet"]
    return {name: {"label_separator": ";"} if name == "joined.csv" else {} for name in names}


def library_of(commit: str, folder: Path) -> Path:
    archive = folder / "peer.tar"
    subprocess.run(["git", "archive", "-o", archive, commit, "workflow"], cwd=CHECKOUT, check=True)
    with tarfile.open(archive) as files:
        files.extractall(folder / "peer", filter="data")
    return folder / "peer/workflow/lib"


def read(library: Path, table: Path, keys: dict[str, str]) -> tuple[float, float, str]:
    """CPU seconds, peak megabytes and the corpus's hash."""
    command: list[Any] = [sys.executable, "-c", _READ, library, table, json.dumps(keys)]
    seconds, peak, digest = subprocess.check_output(command, cwd=table.parent, text=True).split()
    return float(seconds), float(peak), digest


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--commit", default="50e06f2")
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    folder.mkdir(parents=True)
    libraries = CHECKOUT / "workflow/lib", library_of(arguments.commit, folder)
    results = []
    for name, keys in write_tables(folder, arguments.rows).items():
        runs: list[Any] = [read(each, folder / name, keys) for each in libraries * arguments.turns]
        if len({digest for *_, digest in runs}) > 1:
            sys.exit(f"The commits read {name} differently.")
        row: dict[str, Any] = {"table": name}
        for at, measure in enumerate(("cpu_seconds", "peak_mb")):
            ours, theirs = (median(run[at] for run in runs[side::2]) for side in (0, 1))
            row |= {measure: ours, f"peer_{measure}": theirs, f"{measure}_ratio": ours / theirs}
        results.append(row)
    harness.show(results)


if __name__ == "__main__":
    main()
