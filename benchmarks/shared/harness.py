"""What the benchmarks share: their arguments, timed runs of the workflow, and printed tables."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from conceptbag.cli.run import snakemake_command
from conceptbag.io.jobs import logged_cost

CONFIGS = Path(__file__).parents[2] / "config"
CORES = 2
CONCEPTBAG = [sys.executable, "-m", "conceptbag"]

# `make` installs without compiling, so this would have each timed process compile all its imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def parser(description: str | None, folder: bool = True) -> argparse.ArgumentParser:
    """`folder` says whether the benchmark writes files."""
    arguments = argparse.ArgumentParser(description=description)
    if folder:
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


def command_cost(arguments: str, folder: Path) -> tuple[float, int]:
    """The seconds on the clock of a `conceptbag` command, and its peak megabytes."""
    command, started = [*CONCEPTBAG, *arguments.split()], time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, failed, usage = os.wait4(process.pid, 0)
    if failed:
        sys.exit(f"conceptbag {arguments} failed.")
    return time.perf_counter() - started, usage.ru_maxrss * 1024 // 10**6


def run_workflow(
    config: dict[str, Any], folder: Path, *targets: str, options: Sequence[str] = ()
) -> float:
    """Seconds on the clock, with Snakemake's start-up."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    files = [f"results/{target}" for target in targets]
    arguments = [*files, "--cores", str(CORES), *options]
    return timed(snakemake_command(Path("config.yaml"), arguments), folder)


def peak_megabytes(folder: Path) -> float:
    return max(logged_cost(log)["peak_mb"] for log in folder.glob("results/*/logs/**/*.log"))


def megabytes_in(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.iterdir()) // 10**6


def show(rows: list[dict[str, Any]]) -> None:
    print(pd.DataFrame(rows).round(4).to_string(index=False), end=os.linesep * 2, flush=True)
