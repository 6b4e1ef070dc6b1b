"""The few lines that say why a run has failed."""

import difflib
import os
import tempfile
from pathlib import Path

from snakemake_interface_logger_plugins.common import LogEvent

from conceptbag.io.jobs import ERROR_PREFIX, is_cost
from conceptbag.io.layout import RESULTS
from conceptbag.plan.stages.files import Files
from conceptbag.plan.stages.labelled import Labelled, part_paths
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
        return _failed_job(log)
    return [f"{ERROR_PREFIX}{log.errors[0].getMessage().strip()}", *_snakemakes_log()]


def _unknown_targets(run: Run, targets: list[str]) -> list[str]:
    known = [*Files(run.plan).every_result(), *rule_names(run.workflow)]
    for study, corpus in Labelled(run.plan).folders.values():
        known += part_paths(run.plan, study, corpus)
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


def _failed_job(log: LogHandler) -> list[str]:
    """For a job that has met a fault in the code, or has left no log."""
    for job in log.failed_jobs:  # all of a cluster's group, of which some may have ended well
        for path in filter(Path.is_file, map(Path, job.log[:1])):
            text = path.read_text(encoding="utf-8", errors="replace").strip()
            if text and not is_cost(text):
                last = text.splitlines()[-1]
                return [f"{ERROR_PREFIX}The job {job.rule_name} failed: {last}.", f"Log: {path}"]
    job = log.failed_jobs[0]
    failed = f"{ERROR_PREFIX}The job {job.rule_name} failed"
    of_groups = [path for error in log.errors for path in getattr(error, "aux_logs", ())]
    if of_cluster := [path for path in (*job.log[1:], *of_groups) if str(path).endswith(".log")]:
        return [
            f"{failed} on the cluster: it was cancelled, or ran out of time or memory. The same "
            "command goes on from there, and --retries 1 gives a failed job twice as much of both.",
            f"Log: {of_cluster[0]}",
        ]
    cause = "it was killed or could not start. If memory ran out, give fewer --cores."
    return [f"{failed}: {cause}", *_snakemakes_log()]


def _snakemakes_log() -> list[str]:
    return [f"Log: {log}" for log in sorted(Path(".snakemake", "log").glob("*.log"))[-1:]]
