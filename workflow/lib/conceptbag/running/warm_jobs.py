"""Run local jobs in forks of warm processes, since most take less time than their imports."""

import os
import subprocess
import sys
from multiprocessing import Pipe
from pathlib import Path
from queue import Empty, LifoQueue
from typing import Any

# A job that has several threads makes them itself.
_ONE_THREAD = {
    f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "GOTO", "NUMEXPR")
}
# glibc would hand each freed array back to the system, and the next would fault its pages in anew.
_KEEP_FREED = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(128 << 20)}


class _Server:
    def __init__(self) -> None:
        self._connection, theirs = Pipe()
        with theirs:
            end = theirs.fileno()
            command = [sys.executable, "-P", "-m", "conceptbag.running.job_server", str(end)]
            environment = _KEEP_FREED | os.environ | _ONE_THREAD
            self._process = subprocess.Popen(command, pass_fds=[end], env=environment)

    def run(self, script: Path, snakemake: Any) -> int:
        """Returns the job's exit status."""
        try:
            self._connection.send((script, snakemake))
            return self._connection.recv()
        except (EOFError, OSError):  # the server was killed
            return self._process.wait() or 1

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def close(self) -> None:
        self._connection.close()
        self._process.wait()


class WarmJobs:
    """There is a server for each job that runs at the same time as others."""

    def __init__(self) -> None:
        self._idle: LifoQueue[_Server] = LifoQueue()

    def run(self, script: Path, snakemake: Any) -> None:
        try:
            server = self._idle.get_nowait()
        except Empty:
            server = _Server()
        server = server if server.is_alive else _Server()
        status = server.run(script, snakemake)
        self._idle.put(server)
        if status:
            raise subprocess.CalledProcessError(status, script)

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()
