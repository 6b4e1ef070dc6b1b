"""The Snakemake logger of `conceptbag run`: it shows a progress bar, and keeps what went wrong."""

import os
import threading
from typing import Any, ClassVar

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent
from tqdm import tqdm

_FORMAT = "{desc:<22} {percentage:3.0f}% |{bar}| {n}/{total} jobs, {elapsed} gone, {remaining} left"


class LogHandler(LogHandlerBase):
    writes_to_stream = has_filter = True  # in place of Snakemake's own output, and with all events
    writes_to_file = has_formatter = needs_rulegraph = False

    # Snakemake makes the handler, and gives its caller no way to it.
    latest: ClassVar["LogHandler"]
    terminal: ClassVar[int] = 2  # the descriptor to show things on

    def __post_init__(self) -> None:
        self.events: set[LogEvent | None] = set()
        self.errors: list[Any] = []
        self.failed_jobs: list[Any] = []
        self.opening: list[str] = []  # Snakemake's own words, up to the start of the workflow
        self._stream = os.fdopen(self.terminal, "w", errors="replace", closefd=False)
        self._running: dict[int, str] = {}
        self._bar: Any = None
        self._ended = threading.Event()
        LogHandler.latest = self

    @property
    def has_started(self) -> bool:
        """False for what only shows or lists something, such as --dag."""
        return LogEvent.WORKFLOW_STARTED in self.events

    def emit(self, record: Any) -> None:
        event = getattr(record, "event", None)
        self.events.add(event)
        if not self.has_started:
            self.opening.append(self.format(record))
        match event:
            case LogEvent.ERROR:
                self.errors.append(record)
            case LogEvent.JOB_ERROR:
                self.failed_jobs.append(record)
            case LogEvent.RUN_INFO if not self._bar and self._stream.isatty():
                self._open_bar(record.stats["total"])
            case LogEvent.JOB_INFO if self._bar:
                self._running[record.jobid] = record.rule_name.replace("_", " ")
                self._bar.set_description_str(next(iter(self._running.values())))
            case LogEvent.JOB_FINISHED if self._bar:
                self._running.pop(record.job_id, None)
                self._bar.n += 1
                self._bar.set_description_str(next(iter(self._running.values()), self._bar.desc))

    def close(self) -> None:
        self._ended.set()
        if self._bar:
            self._bar.close()
        super().close()

    def _open_bar(self, jobs: int) -> None:
        self._bar = tqdm(
            total=jobs,
            file=self._stream,
            bar_format=_FORMAT,
            leave=False,
            smoothing=0,
            dynamic_ncols=True,
        )
        threading.Thread(target=self._keep_time, daemon=True).start()

    def _keep_time(self) -> None:
        while not self._ended.wait(1):
            self._bar.refresh()
