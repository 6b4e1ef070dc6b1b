"""What the benchmarks share: their arguments, timed runs of the workflow, and printed tables."""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from conceptbag.arrays.labels import label_matrix
from conceptbag.arrays.matrices import Booleans
from conceptbag.cli.run import snakemake_command
from conceptbag.corpora.corpus import read_corpus
from conceptbag.io.jobs import logged_cost

CONFIGS = Path(__file__).parents[2] / "config"
CORES = 2

# `make` installs without compiling, so this would have each timed process compile all its imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("folder", type=Path, help="a new folder to work in")
    arguments.add_argument("--corpora-dir", type=Path, default=Path("resources"))
    return arguments


def shipped_config(name: str, corpora_dir: Path) -> dict[str, Any]:
    return yaml.safe_load((CONFIGS / name).read_text()) | {
        "corpora_dir": str(corpora_dir.resolve())
    }


def timed(command: list[Any], folder: Path) -> float:
    started = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr[-3000:])
    return time.perf_counter() - started


def run_workflow(config: dict[str, Any], folder: Path, *targets: str) -> float:
    """Seconds on the clock, with Snakemake's start-up."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    files = [f"results/{target}" for target in targets]
    return timed(snakemake_command(Path("config.yaml"), [*files, "--cores", str(CORES)]), folder)


def peak_megabytes(folder: Path) -> float:
    return max(logged_cost(log)["peak_mb"] for log in folder.glob("results/*/logs/**/*.log"))


def labelled_part(folder: Path, corpus_name: str, part: str | None) -> tuple[list[str], Booleans]:
    """The texts and label matrix of a corpus that the workflow has read."""
    corpus = read_corpus(folder / f"results/corpora/{corpus_name}.parquet")
    classes = sorted({name for names in corpus.labels for name in names or ()})
    texts, rows = corpus.full_texts(), [i for i, split in enumerate(corpus.splits) if split == part]
    return [texts[row] for row in rows], label_matrix([corpus.labels[row] for row in rows], classes)


def show(rows: list[dict[str, Any]]) -> None:
    print(pd.DataFrame(rows).round(4).to_string(index=False), end=os.linesep * 2, flush=True)
