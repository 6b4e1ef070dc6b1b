"""What the Snakefile does as it is read, as a run starts, and as it ends."""

import sys
import time
from collections.abc import Mapping
from typing import Any, ClassVar

import psutil

from conceptbag.errors import WriteError
from conceptbag.io.jobs import logged_errors
from conceptbag.plan.plan import Plan
from conceptbag.plan.refusals import REFUSALS, exit_on_error
from conceptbag.running.locks import RunLock
from conceptbag.running.outcome import outcome
from conceptbag.running.scheduler import lift_default_rate_limit, sample_by_priority
from conceptbag.running.warm_jobs import WarmJobs

_MEMORY_SHARE = 0.85


class Run:
    # For `conceptbag run`, which has Snakemake in its own process and speaks for it.
    latest: ClassVar["Run | None"] = None
    is_silent: ClassVar[bool] = False

    def __init__(self, workflow: Any, config: Mapping[str, Any]) -> None:
        self.workflow, self.started = workflow, time.time() - 1  # file times are coarse
        self.is_module = not workflow.modifier.is_main_snakefile()
        self._jobs, self._lock = WarmJobs(), None
        with exit_on_error():
            self.plan = Plan(config, workflow.configfiles)
            if workflow.is_main_process and not self.is_module:
                self._lock = _lock_folder()
        self._limit_resources()
        Run.latest = self

    def _limit_resources(self) -> None:
        """Here and not in a profile, where `--resources` would drop all that it does not name."""
        limits = {"downloads": 1}  # NCBI limits the requests a second
        if self._lock and self.workflow.nodes is None:  # the jobs run on this machine
            limits["mem_mb"] = int(_MEMORY_SHARE * psutil.virtual_memory().total / 1e6)
        given = {name.partition("_")[0] for name in self.workflow.global_resources}
        for name, limit in limits.items():
            if name.partition("_")[0] not in given:
                self.workflow.register_resource(name, limit)

    def start(self) -> None:
        if self._lock:
            self._lock.started()
        lift_default_rate_limit(self.workflow)
        sample_by_priority(self.workflow.scheduler)
        self._jobs.take_over()

    def succeed(self) -> None:
        self._jobs.close()
        if not self.is_silent and (lines := self.outcome()):
            print("", *lines, sep="\n")

    def fail(self) -> None:
        self._jobs.close()
        for message in () if self.is_silent else self.errors():
            print(f"\n{message}", file=sys.stderr)

    def outcome(self) -> list[str]:
        current = {str(path) for job in self.workflow.dag.jobs for path in job.output}
        return list(outcome(self.plan, current))

    def errors(self) -> list[str]:
        logged = (f"{message}\nLog: {log}" for message, log in logged_errors(self.started).items())
        return [*dict.fromkeys(REFUSALS), *logged]


def _lock_folder() -> RunLock:
    try:
        return RunLock()
    except OSError as error:
        raise WriteError(f"Cannot write {error.filename}: {error.strerror}.") from error
