"""What every workflow script needs: its settings, a log, and errors as one message."""

import gc
import json
import os
import resource
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from conceptbag.errors import ConceptbagError

ERROR_PREFIX = "Error: "


@contextmanager
def job(log: str, settings: str = "{}") -> Iterator[dict[str, Any]]:
    """Yield a job's settings, and log what the job cost or why it failed."""
    started = time.perf_counter()
    # Sweeping numba's many objects, on import and at exit, takes a quarter of a short job.
    gc.set_threshold(200_000)
    try:
        yield json.loads(settings)
    except (ConceptbagError, OSError) as error:
        _log_failure(log, f"{ERROR_PREFIX}{error}\n")
        sys.exit(1)
    except Exception:
        Path(log).write_text(traceback.format_exc(), encoding="utf-8")
        raise
    cost = {"seconds": round(time.perf_counter() - started, 3), "peak_mb": _peak_megabytes()}
    Path(log).write_text(json.dumps(cost) + "\n")
    gc.freeze()


def _log_failure(log: str, message: str) -> None:
    try:
        Path(log).write_text(message, encoding="utf-8")
    except OSError:  # a full disk
        sys.stderr.write(message)


def _peak_megabytes() -> int:
    unit = 1 if sys.platform == "darwin" else 1024
    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6)


def logged_cost(log: str | os.PathLike[str]) -> dict[str, float]:
    """The seconds and peak memory in a job's log; NaN if the log is gone."""
    try:
        return json.loads(Path(log).read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return {"seconds": float("nan"), "peak_mb": float("nan")}


def logged_errors(results: Path, since: float) -> list[str]:
    """The distinct messages with which jobs have stopped since a time."""
    logs = (log for log in results.glob("*/logs/**/*.log") if log.stat().st_mtime >= since)
    texts = (log.read_text(encoding="utf-8") for log in logs)
    return sorted({text.strip() for text in texts if text.startswith(ERROR_PREFIX)})
