"""What the Snakefile does as it is read, as a run starts, and as it ends."""

import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

import psutil
import yaml

from conceptbag.io.garbage import collect_garbage_rarely
from conceptbag.io.jobs import logged_errors
from conceptbag.io.systems import require_unix
from conceptbag.plan.locations import WORKFLOW
from conceptbag.plan.plan import Plan
from conceptbag.plan.refusals import REFUSALS, exit_on_error
from conceptbag.running import snakemake_internals as internals
from conceptbag.running.locks import RunLock
from conceptbag.running.outcome import outcome
from conceptbag.running.warm_jobs import WarmJobs
from conceptbag.settings.unique_keys import load_yaml

_MEMORY_SHARE = 0.85


class Run:
    """One run of the workflow. As a `module`, it leaves the host's lock and hooks alone."""

    # For `conceptbag run`, which has Snakemake in its own process and speaks for it.
    latest: ClassVar["Run | None"] = None
    is_silent: ClassVar[bool] = False

    def __init__(self, workflow: Any, config: Mapping[str, Any]) -> None:
        self.workflow, self.started = workflow, time.time() - 1  # file times are coarse
        self.is_module = internals.is_module(workflow)
        self._jobs, self._lock = WarmJobs(), None
        with exit_on_error():
            require_unix("The workflow")
            if workflow.is_main_process and not self.is_module:
                collect_garbage_rarely()
                _refuse_repeated_keys(workflow.configfiles)
                self._lock = RunLock()
            self.plan = Plan(config, workflow.configfiles, self.is_module)
            self._limit_resources()
        internals.label_nodes_in_full(WORKFLOW)
        Run.latest = self

    def _limit_resources(self) -> None:
        limits = {"downloads": 1}  # NCBI limits the requests a second
        if self._lock and internals.runs_locally(self.workflow):
            limits["mem_mb"] = int(_MEMORY_SHARE * psutil.virtual_memory().total / 1e6)
            internals.default_to_all_cores(self.workflow)
        internals.default_to_limits(self.workflow, limits)

    def is_dry(self) -> bool:
        """Known only once the Snakefile has been read."""
        return internals.is_dry_run(self.workflow)

    def start(self) -> None:
        if self._lock:
            self._lock.started()
        internals.lift_default_rate_limit(self.workflow)
        if sys.platform == "linux":  # macOS's system libraries do not survive a fork
            internals.divert_scripts(self.workflow, WORKFLOW / "scripts", self._jobs.run)

    def succeed(self) -> None:
        self._jobs.close()
        if not self.is_silent and (lines := self.outcome()):
            print("", *lines, sep="\n")

    def fail(self) -> None:
        self._jobs.close()
        for message in () if self.is_silent else self.errors():
            print(f"\n{message}", file=sys.stderr)

    def outcome(self) -> list[str]:
        return list(outcome(self.plan, internals.planned_outputs(self.workflow)))

    def errors(self) -> list[str]:
        """The messages with which planning or a job has stopped."""
        logged = (f"{message}\nLog: {log}" for message, log in logged_errors(self.started).items())
        return [*dict.fromkeys(REFUSALS), *logged]


def _refuse_repeated_keys(config_files: list[Any]) -> None:
    """Snakemake has read these files already, and kept the last value of such a key."""
    for file in filter(Path.is_file, map(Path, config_files)):
        with suppress(yaml.YAMLError):  # Snakemake also takes JSON with tabs, and templates
            load_yaml(file)
