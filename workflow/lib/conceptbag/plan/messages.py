"""What a run says when it ends."""

import csv
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from conceptbag.errors import ConceptbagError
from conceptbag.jobs import ERROR_PREFIX, logged_errors
from conceptbag.plan.plan import Plan

_BEST_SHOWN = 5
_CLASSES_SHOWN = 20
_RESULTS = Path("results")
_STARTED = time.time() - 1  # file times are coarser than the clock


def plan_or_exit(config: Mapping[str, Any], config_files: Sequence[Path]) -> Plan:
    """Snakemake would wrap an exception in a traceback, so a bad config ends the process."""
    try:
        return Plan(config, config_files)
    except ConceptbagError as error:
        sys.exit(f"{ERROR_PREFIX}{error}")


def print_errors() -> None:
    for message in logged_errors(_RESULTS, _STARTED):
        print(f"\n{message}", file=sys.stderr)


def print_outcome(plan: Plan) -> None:
    for study in plan.studies:
        folder = _RESULTS / study
        tables = [folder / "summary.csv", folder / "classes.csv"]
        made = (file for file in (*tables, folder / "report.html") if file.exists())
        if all(map(Path.exists, tables)) and any(f.stat().st_mtime >= _STARTED for f in made):
            print("\n".join(_outcome(study, folder)))


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _outcome(study: str, folder: Path) -> Iterator[str]:
    best = _rows(folder / "summary.csv")[:_BEST_SHOWN]
    spread = ", as mean (standard deviation) over folds" if best[0]["micro_f1_sd"] else ""
    yield f"\nThe best candidates of {study}{spread}:\n"
    keys = ("representation", "learner", "threshold")
    table = [[*keys, "micro-F1", "macro-F1"]]
    for row in best:
        table.append(
            [*map(row.__getitem__, keys), _figure(row, "micro_f1"), _figure(row, "macro_f1")]
        )
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    yield from ("  " + "  ".join(map(str.ljust, cells, widths)).rstrip() for cells in table)
    yield ""
    yield from _left_out(folder)
    yield f"Tables: {folder}"
    if (folder / "report.html").exists():
        yield f"Report: {folder / 'report.html'}"
    if (folder / "model").exists():
        yield f"Model:  {folder / 'model'} (the candidate auto, tuned)"


def _figure(row: dict[str, str], measure: str) -> str:
    spread = row[f"{measure}_sd"]
    return f"{float(row[measure]):.3f}" + (f" ({float(spread):.3f})" if spread else "")


def _left_out(folder: Path) -> Iterator[str]:
    classes = _rows(folder / "classes.csv")
    for status in sorted({row["status"] for row in classes if not row["f1"]}):
        names = [row["class"] for row in classes if row["status"] == status]
        more = f"; and {len(names) - _CLASSES_SHOWN} more" if len(names) > _CLASSES_SHOWN else ""
        yield f"Not scored, for {status}: {'; '.join(names[:_CLASSES_SHOWN])}{more}"
    counts = folder / "preprocessing.csv"
    for row in _rows(counts) if counts.exists() else ():
        if row["key"] == "too_short" and int(row["count"]):
            yield f"Left out, for being under preprocessing.min_words: {row['count']} documents"
