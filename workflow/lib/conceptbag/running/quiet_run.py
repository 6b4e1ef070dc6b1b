"""Run Snakemake in this process, with a progress bar and a few last lines in place of its log."""

import difflib
import errno
import logging
import os
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, TextIO

from snakemake import cli
from snakemake.common import get_appdirs
from snakemake.logging import logger

from conceptbag.io.jobs import ERROR_PREFIX
from conceptbag.plan.files import Files
from conceptbag.running.hooks import Run
from conceptbag.running.progress_bar import ProgressBar

_MOST_ERRORS = 5
_FULL = [os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)]


class _Events(logging.Filter):
    """Sees every record of Snakemake's log, and lets all pass."""

    def __init__(self, bar: ProgressBar) -> None:
        self._bar = bar
        self.seen: set[str] = set()
        self.faults: list[logging.LogRecord] = []
        self.was_stopped = False

    def filter(self, record: logging.LogRecord) -> bool:
        event = str(getattr(getattr(record, "event", None), "value", ""))
        self.seen.add(event)
        if event in ("error", "job_error") or hasattr(record, "log"):
            self.faults.append(record)
        self.was_stopped |= str(record.msg).startswith(("Terminating proc", "Will exit after"))
        self._bar.follow(event, record)
        return True


def run_snakemake(arguments: list[str]) -> int:
    """Returns the exit status. What only shows or lists something keeps Snakemake's own output."""
    sys.argv = ["snakemake", *arguments]  # the default profile reads this
    _ensure_writable_cache()
    events = None
    with tempfile.TemporaryFile("w+", errors="replace") as said:
        try:
            with _diverted_errors(said) as terminal:
                parser, options = cli.parse_args(arguments)
                if not (options.verbose or options.dryrun or options.printshellcmds):
                    bar = ProgressBar(terminal)
                    events, Run.is_silent = _Events(bar), True
                    logger.addFilter(events)
                    try:
                        status = _execute(options, parser, events)
                    finally:
                        bar.close()
        except SystemExit as stop:
            if isinstance(stop.code, str):  # one of our own messages
                raise
            events, status = _Events(ProgressBar(sys.stderr)), stop.code or 0
        except Exception as error:  # Snakemake's, of an argument or a profile
            sys.exit(f"{ERROR_PREFIX}{error}")
        said.seek(0)
        log = said.read()
        if events is None or "workflow_started" not in events.seen and not events.was_stopped:
            sys.stderr.write(log)
            return int(not cli.args_to_api(options, parser)) if events is None else status
    if status:
        print(*_failure(events, options.targets, log), sep="\n", file=sys.stderr)
    elif Run.latest:
        done = "Done." if "job_info" in events.seen else "Nothing to be done: all is up to date."
        lines = Run.latest.outcome()
        print(*(lines if lines and done == "Done." else [done, *lines]), sep="\n")
    return status


def _ensure_writable_cache() -> None:
    """Snakemake cannot start without one, and a home folder may be read-only."""
    folder = Path(get_appdirs().user_cache_dir)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        os.environ["XDG_CACHE_HOME"] = str(Path(".snakemake", "cache").resolve())


def _execute(options: Any, parser: Any, events: _Events) -> int:
    try:
        return int(not cli.args_to_api(options, parser))
    except KeyboardInterrupt:
        events.was_stopped = True
        return 128 + signal.SIGINT


@contextmanager
def _diverted_errors(file: IO[str]) -> Iterator[TextIO]:
    """Send standard error, the jobs' too, to a file. Yields the stream that it was."""
    with os.fdopen(os.dup(2), "w", errors="replace") as terminal:
        os.dup2(file.fileno(), 2)
        try:
            yield terminal
        finally:
            os.dup2(terminal.fileno(), 2)


def _failure(events: _Events, targets: list[str], said: str) -> list[str]:
    """`said` is all that Snakemake and the jobs wrote on standard error."""
    run = Run.latest
    if run and "run_info" not in events.seen and (unknown := _unknown_targets(run, targets)):
        return unknown
    if run and (errors := run.errors()):
        return errors[:_MOST_ERRORS]
    if full := next((reason for reason in _FULL if reason in said), None):  # no room for a log
        named = (line for line in said.splitlines() if line.startswith(f"{ERROR_PREFIX}Cannot"))
        return [next(named, f"{ERROR_PREFIX}Cannot write in {Path.cwd()}: {full}.")]
    if events.was_stopped or not events.faults:
        return ["Stopped. What was finished is kept, and the same command goes on from there."]
    fault = events.faults[0]
    if getattr(fault, "exception", "") == "LockException":
        return [f"{ERROR_PREFIX}Another run in this folder has the same files. Wait for it to end."]
    logs = sorted(Path(".snakemake", "log").glob("*.log"))[-1:]
    job = next((each for each in events.faults if hasattr(each, "log")), None)
    if job is None:
        return [f"{ERROR_PREFIX}{str(fault.msg).strip()}", *(f"Log: {log}" for log in logs)]
    own = [log for log in map(Path, vars(job)["log"]) if log.is_file() and log.stat().st_size]
    cause = (
        own[0].read_text().strip().splitlines()[-1] if own else "it was killed or could not start"
    )
    advice = "" if own else " If memory ran out, give fewer --cores."
    said = f"{ERROR_PREFIX}The job {vars(job)['rule_name']} failed: {cause}.{advice}"
    return [said, *(f"Log: {log}" for log in own or logs)]


def _unknown_targets(run: Run, targets: list[str]) -> list[str]:
    known = [*Files(run.plan).every_result(), *(rule.name for rule in run.workflow.rules)]
    unknown = {os.path.relpath(target) for target in targets if not Path(target).exists()}
    messages = []
    for target in sorted(unknown - set(known)):
        # A name alone, such as summary.csv, is nearest to the results that end so.
        ending = [path for path in known if path.endswith(f"/{target}")]
        nearest = ending[:3] or difflib.get_close_matches(target, known, n=3, cutoff=0)
        listed = "".join(f"\n  {path}" for path in nearest)
        messages.append(f"{ERROR_PREFIX}This config makes no {target}. The nearest are:{listed}")
    return messages
