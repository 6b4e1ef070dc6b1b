"""Run local jobs in forks of warm processes, since most take less time than their imports."""

import json
import os
import subprocess
import sys
from queue import Empty, LifoQueue
from typing import Any

# A job that has several threads makes them itself.
_ONE_THREAD = {
    f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "GOTO", "NUMEXPR")
}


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

    def run(self, script: str, rule: str, tmpdir: str | None) -> None:
        try:
            server = self._idle.get_nowait()
        except Empty:
            server = _Server()
        server = server if server.is_alive else _Server()
        environment = {"TMPDIR": tmpdir} if tmpdir else {}
        status = server.run(script=script, name=rule, environment=environment)
        self._idle.put(server)
        if status:
            raise subprocess.CalledProcessError(status, script)

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()
