"""The few lines that say why a run has failed."""

import difflib
import os
import tempfile
from pathlib import Path
from typing import Any

from snakemake_interface_logger_plugins.common import LogEvent

from conceptbag.io.jobs import ERROR_PREFIX
from conceptbag.io.layout import RESULTS
from conceptbag.plan.stages.files import Files
from conceptbag.running.hooks import Run
from conceptbag.running.logger_plugin import LogHandler
from conceptbag.running.snakemake_internals import rule_names

STOPPED = "Stopped. What was finished is kept, and the same command goes on from there."

_MOST_ERRORS = 5
_LOG_BYTES = 4096


def failure(run: Run | None, log: LogHandler, targets: list[str], is_stopped: bool) -> list[str]:
    if run is None or not log.has_started:
        return _full_disk(log) or log.opening
    if any(error.exception == "LockException" for error in log.errors):
        return [f"{ERROR_PREFIX}Another run in this folder has the same files. Wait for it to end."]
    if LogEvent.RUN_INFO not in log.events and (unknown := _unknown_targets(run, targets)):
        return unknown
    if errors := run.errors():
        return errors[:_MOST_ERRORS]
    if full := _full_disk(log):
        return full
    if is_stopped or not log.errors:
        return [STOPPED]
    if log.failed_jobs:
        return _failed_job(log.failed_jobs[0])
    return [f"{ERROR_PREFIX}{log.errors[0].getMessage().strip()}", *_snakemakes_log()]


def _unknown_targets(run: Run, targets: list[str]) -> list[str]:
    known = [*Files(run.plan).every_result(), *rule_names(run.workflow)]
    unknown = {os.path.relpath(target) for target in targets if not Path(target).exists()}
    messages = []
    for target in sorted(unknown - set(known)):
        # A name alone, such as summary.csv, is nearest to the results that end so.
        ending = [path for path in known if path.endswith(f"/{target}")]
        nearest = ending[:3] or difflib.get_close_matches(target, known, n=3, cutoff=0)
        listed = "".join(f"\n  {path}" for path in nearest)
        messages.append(f"{ERROR_PREFIX}This config makes no {target}. The nearest are:{listed}")
    return messages


def _full_disk(log: LogHandler) -> list[str]:
    """A message if there is no room even for a log that would say so."""
    try:
        with tempfile.TemporaryFile(dir=RESULTS if Path(RESULTS).is_dir() else ".") as file:
            file.write(bytes(_LOG_BYTES))
    except OSError as error:
        where = next((path for job in log.failed_jobs for path in job.output), f"in {Path.cwd()}")
        return [f"{ERROR_PREFIX}Cannot write {where}: {error.strerror}."]
    return []


def _failed_job(job: Any) -> list[str]:
    """For a job that has met a fault in the code, or has left no log."""
    failed = f"{ERROR_PREFIX}The job {job.rule_name} failed"
    for log in map(Path, job.log):
        if log.is_file() and (text := log.read_text(encoding="utf-8", errors="replace").strip()):
            return [f"{failed}: {text.splitlines()[-1]}.", f"Log: {log}"]
    cause = "it was killed or could not start. If memory ran out, give fewer --cores."
    return [f"{failed}: {cause}", *_snakemakes_log()]


def _snakemakes_log() -> list[str]:
    return [f"Log: {log}" for log in sorted(Path(".snakemake", "log").glob("*.log"))[-1:]]
