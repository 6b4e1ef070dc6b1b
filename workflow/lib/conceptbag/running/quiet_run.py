"""Run Snakemake in this process, with a progress bar and a few last lines in place of its log."""

import io
import os
import select
import signal
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, suppress
from pathlib import Path
from typing import Any

from snakemake_interface_logger_plugins.common import LogEvent
from snakemake_interface_logger_plugins.registry import LoggerPluginRegistry

from conceptbag.errors import ConfigError
from conceptbag.running import logger_plugin
from conceptbag.running import snakemake_internals as internals
from conceptbag.running.failure import STOPPED, failure
from conceptbag.running.hooks import Run
from conceptbag.running.logger_plugin import LogHandler


def run_snakemake(arguments: list[str]) -> int:
    """Returns the exit status. What only shows or lists something keeps Snakemake's own output."""
    _ensure_writable_cache()
    parser, options = _parse(arguments)
    # A labelled folder is a rule's name, which must not end in the slash that a shell completes.
    options.targets = list(map(os.path.normpath, options.targets))
    if options.verbose or options.dryrun or options.printshellcmds or options.logger:
        return int(not internals.execute(options, parser))
    LoggerPluginRegistry().register_plugin("conceptbag", logger_plugin)
    options.logger, Run.is_silent = ["conceptbag"], True
    try:
        with _listening_for_signals() as was_stopped, _silenced_jobs() as LogHandler.terminal:
            has_succeeded, is_stopped = internals.execute(options, parser), was_stopped()
    except KeyboardInterrupt:
        print(STOPPED, file=sys.stderr)
        return 128 + signal.SIGINT
    log, run = LogHandler.latest, Run.latest
    if not has_succeeded:
        print(*failure(run, log, options.targets, is_stopped), sep="\n", file=sys.stderr)
    elif run and log.has_started:
        has_worked, lines = LogEvent.JOB_INFO in log.events, run.outcome()
        if not has_worked:
            print("Nothing to be done: all is up to date.")
        if lines or has_worked:
            print(*lines or ["Done."], sep="\n")
    else:
        sys.stderr.writelines(f"{line}\n" for line in log.opening)
    return int(not has_succeeded)


def _ensure_writable_cache() -> None:
    """Snakemake cannot start without one, and a home folder may be read-only."""
    folder = internals.cache_folder()
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        os.environ["XDG_CACHE_HOME"] = str(Path(".snakemake", "cache").resolve())


def _parse(arguments: list[str]) -> tuple[Any, Namespace]:
    """Without Snakemake's note on which profiles it uses, unless an argument is refused."""
    try:
        with redirect_stderr(io.StringIO()) as said:
            return internals.parse_arguments(arguments)
    except SystemExit:
        sys.stderr.write(said.getvalue())
        raise
    except Exception as error:  # Snakemake's, of an argument or a profile
        raise ConfigError(str(error)) from error


@contextmanager
def _listening_for_signals() -> Iterator[Callable[[], bool]]:
    """Yields a test for whether Ctrl-C or a kill has come. Snakemake handles those silently."""
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    earlier = signal.set_wakeup_fd(writer)
    try:
        yield lambda: bool(select.select([reader], [], [], 0)[0])
    finally:
        signal.set_wakeup_fd(earlier)
        os.close(reader)
        os.close(writer)


@contextmanager
def _silenced_jobs() -> Iterator[int]:
    """Jobs inherit standard error, but each has a log. Yields a descriptor of the real stream."""
    with os.fdopen(os.dup(2), "w") as terminal, Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield terminal.fileno()
        finally:
            os.dup2(terminal.fileno(), 2)
