"""Run local jobs in forks of warm processes, since most take less time than their imports."""

import json
import os
import subprocess
import sys
from pathlib import Path
from queue import Empty, LifoQueue
from typing import Any

from conceptbag.plan.locations import WORKFLOW

# A job that has several threads makes them itself.
_ONE_THREAD = {
    f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "GOTO", "NUMEXPR")
}
# With any of these, Snakemake has to start the process.
_OWN_PROCESS = ("conda_env", "container_img", "env_modules", "shadow_dir", "bench_record")


class _Server:
    def __init__(self) -> None:
        (theirs_in, requests), (answers, theirs_out) = os.pipe(), os.pipe()
        ends = (theirs_in, theirs_out)
        command = [sys.executable, "-P", "-m", "conceptbag.running.job_server", *map(str, ends)]
        self._process = subprocess.Popen(command, pass_fds=ends, env=os.environ | _ONE_THREAD)
        for end in ends:
            os.close(end)
        self._requests, self._answers = os.fdopen(requests, "w"), os.fdopen(answers)

    def run(self, **request: Any) -> int:
        print(json.dumps(request), file=self._requests, flush=True)
        return int(self._answers.readline() or self._process.wait() or 1)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def close(self) -> None:
        self._requests.close()
        self._answers.close()
        self._process.wait()


class WarmJobs:
    """There is a server for each job that runs at the same time as others."""

    def __init__(self) -> None:
        self._idle: LifoQueue[_Server] = LifoQueue()

    def take_over(self) -> None:
        """From Snakemake's `script:`. If it has changed, jobs start as ever, only more slowly."""
        from snakemake import script

        usual = getattr(getattr(script, "PythonScript", None), "execute_script", None)
        # macOS's system libraries do not survive a fork.
        if usual is None or sys.platform != "linux":
            return

        def execute_script(job: Any, fname: str, edit: bool = False) -> None:
            if any(getattr(job, name, True) for name in _OWN_PROCESS) or not _is_ours(job):
                usual(job, fname, edit)
            else:
                self._run(job, fname)

        script.PythonScript.execute_script = execute_script

    def _run(self, job: Any, script: str) -> None:
        try:
            server = self._idle.get_nowait()
        except Empty:
            server = _Server()
        server = server if server.is_alive else _Server()
        environment = {"TMPDIR": folder} if (folder := job.resources.get("tmpdir")) else {}
        status = server.run(script=script, name=job.rulename, environment=environment)
        self._idle.put(server)
        if status:
            raise subprocess.CalledProcessError(status, script)

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()


def _is_ours(job: Any) -> bool:
    return job.is_local and Path(job.local_path).resolve().parent == WORKFLOW.resolve() / "scripts"
