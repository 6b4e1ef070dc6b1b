"""What every workflow script needs: its settings, a log, and errors as one message."""

import json
import os
import signal
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from conceptbag.errors import ConceptbagError
from conceptbag.io.garbage import collect_garbage_rarely
from conceptbag.io.layout import RESULTS
from conceptbag.io.recipes import forget_recipes, write_recipes
from conceptbag.io.storage import write_text

ERROR_PREFIX = "Error: "


@contextmanager
def job(snakemake: Any) -> Iterator[dict[str, Any]]:
    """Yield a job's settings. Then record its recipe and cost, or log why it failed."""
    started, log, recipe = time.perf_counter(), snakemake.log[0], snakemake.params.recipe
    results = list(snakemake.output) if snakemake.input.get("marker") else []
    collect_garbage_rarely()
    # A cluster cancels a job with this signal. Taken as Ctrl-C, it leaves no half-written file.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        forget_recipes(results)
        stored = recipe.as_json()  # now, so that a file which changes meanwhile is read again
        yield dict(recipe.settings)
        write_recipes(results, stored, snakemake.rule, snakemake.input)
        cost = {"seconds": round(time.perf_counter() - started, 3), "peak_mb": _peak_megabytes()}
        write_text(log, json.dumps(cost) + "\n")
    except (ConceptbagError, OSError) as error:
        _log_failure(log, f"{ERROR_PREFIX}{error}\n")
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception:
        _log_failure(log, traceback.format_exc())
        raise


def _log_failure(log: str, message: str) -> None:
    try:
        Path(log).write_text(message, encoding="utf-8")
    except OSError:  # a full disk
        sys.stderr.write(message)


def _peak_megabytes() -> int:
    import resource  # which Windows lacks

    unit = 1 if sys.platform == "darwin" else 1024
    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6)


def is_cost(log_text: str) -> bool:
    """Whether a log is that of a job which ended well."""
    return log_text.startswith('{"seconds"')


def logged_cost(log: str | os.PathLike[str]) -> dict[str, float]:
    """The seconds and peak memory in a job's log; NaN if the log is gone."""
    try:
        return json.loads(Path(log).read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return {"seconds": float("nan"), "peak_mb": float("nan")}


def logged_errors(since: float) -> dict[str, Path]:
    """The distinct messages with which jobs have stopped since a time, each with one log."""
    logs = (log for log in Path(RESULTS).glob("*/logs/**/*.log") if log.stat().st_mtime >= since)
    texts = {log.read_text(encoding="utf-8").strip(): log for log in sorted(logs, reverse=True)}
    return {text: log for text, log in sorted(texts.items()) if text.startswith(ERROR_PREFIX)}
