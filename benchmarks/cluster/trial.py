"""Run a tiny study that labels an inbox, on a SLURM of two nodes with the shipped profile.

A job is cancelled while it writes a part, and the same command is run again. The results must then
be those of a local run, byte for byte. docs/reference/clusters.md says what this needs.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from benchmarks.cluster import local_slurm
from benchmarks.shared.harness import CONCEPTBAG

CONFIG = {
    "corpora": {
        "known": {"path": "known.csv", "text": "text", "labels": "label"},
        "inbox": {"path": "inbox/*.csv", "text": "text"},
    },
    "studies": {
        "s": {
            "corpus": "known",
            "representations": [{"kind": "bow"}],
            "evaluation": {"folds": 2},
            "auto": True,
            "predict": ["inbox"],
        }
    },
}
STUDY, LABELLED = Path("results/s"), Path("results/s/labelled/inbox")
# This SLURM keeps no accounts, and the trial need not wait 40 seconds for each job.
ON_SLURM = [
    "--workflow-profile=slurm",
    "--slurm-status-command=squeue",
    "--slurm-no-account",
    "--slurm-init-seconds-before-status-checks=2",
    "--seconds-between-status-checks=2",
]


def write_project(folder: Path) -> None:
    """Of the inbox's files one is cut in two, and all have line breaks inside their cells."""
    rng = np.random.default_rng(0)
    words = np.array([f"{a}{b}{c}k " for a in "bdgmprt" for b in "aou" for c in "lmnrs"], object)

    def table(rows: int) -> pd.DataFrame:
        labels = rng.integers(3, size=rows)
        own = words[10 * labels[:, None] + rng.integers(10, size=(rows, 3))].sum(axis=1)
        texts = own + "\n" + rng.choice(words, (rows, 12)).sum(axis=1)
        return pd.DataFrame({"text": texts, "label": [f"class {each}" for each in labels]})

    (folder / "inbox").mkdir(parents=True)
    (folder / "study.yaml").write_text(yaml.safe_dump(CONFIG))
    table(90).to_csv(folder / "known.csv", index=False)
    table(20).to_csv(folder / "inbox/small.csv", index=False)
    table(60_000).assign(padding="x" * 800).to_csv(folder / "inbox/large.csv", index=False)


def start_run(folder: Path, arguments: list[str]) -> subprocess.Popen[bytes]:
    return subprocess.Popen([*CONCEPTBAG, "run", "study.yaml", *arguments], cwd=folder)


def cancel_while_writing(folder: Path, run: subprocess.Popen[bytes]) -> None:
    while not any((folder / LABELLED).glob(".partial-*/large*-2-of-2.parquet")):
        if run.poll() is not None:
            sys.exit("The run ended before a job could be cancelled.")
        time.sleep(0.05)
    job = next(own for own in local_slurm.jobs("running") if "-2-of-2" in own.comment)
    print(f"Cancelling job {job.id} on {job.node}.", flush=True)
    subprocess.run(["scancel", job.id], check=True)


def results_in(folder: Path) -> dict[str, bytes]:
    """The tables, the parts and the model. costs.csv holds seconds, which differ in any run."""
    patterns = ("*.csv", "*.parquet", "model/[!.]*", "labelled/*/[!.]*")
    paths = (path for pattern in patterns for path in (folder / STUDY).glob(pattern))
    found = {str(path.relative_to(folder / STUDY)): path.read_bytes() for path in paths}
    return {name: content for name, content in found.items() if name != "costs.csv"}


def check(holds: object, claim: str) -> None:
    print(f"{'ok' if holds else 'FAILED'}: {claim}", flush=True)
    if not holds:
        sys.exit(1)


def trial(folder: Path, targets: list[str]) -> None:
    os.environ.update(XDG_CACHE_HOME=str(folder / "cache"), XDG_STATE_HOME=str(folder / "state"))
    local, cluster = folder / "local", folder / "cluster"
    write_project(local)
    shutil.copytree(local, cluster)
    local_slurm.start(folder / "slurm")
    check(start_run(local, [*targets, "--cores", "1"]).wait() == 0, "the local run succeeds")
    expected = results_in(local)

    run = start_run(cluster, [*targets, *ON_SLURM])
    cancel_while_writing(cluster, run)
    check(run.wait() != 0, "the run with a cancelled job fails")
    check(results_in(cluster).items() < expected.items(), "it leaves only whole results")
    check(not any(cluster.glob("results/**/.partial-*")), "it leaves no hidden half of a file")
    times = {name: (cluster / STUDY / name).stat().st_mtime_ns for name in results_in(cluster)}

    check(start_run(cluster, [*targets, *ON_SLURM]).wait() == 0, "the same command then succeeds")
    kept = [name for name in times if (cluster / STUDY / name).stat().st_mtime_ns == times[name]]
    check(len(kept) == len(times), f"it makes none of the {len(times)} finished results again")
    check(results_in(cluster) == expected, f"all {len(expected)} results equal the local run's")
    done = local_slurm.jobs("completed")
    check(all(job.cores == "1" for job in done), "no submission held a core that it did not use")
    nodes = Counter(job.node for job in done)
    check(set(nodes) == set(local_slurm.NODES), f"both nodes ran jobs: {dict(nodes)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"by default all; {LABELLED} is quicker")
    parser.add_argument("--keep", type=Path, help="a new folder to work in, which is not deleted")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.isolated:
        trial(arguments.keep, arguments.targets)
        return
    with tempfile.TemporaryDirectory(prefix="slurm-trial-") as scratch:
        options = ["--isolated", "--keep", str((arguments.keep or Path(scratch)).resolve())]
        command = [sys.executable, "-m", "benchmarks.cluster.trial", *arguments.targets, *options]
        sys.exit(local_slurm.run_isolated(command))


if __name__ == "__main__":
    main()
