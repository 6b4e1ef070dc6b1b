"""A `python` that has imported the libraries already, which takes longer than most commands.

Its commands are real processes, with the caller's files, folder, environment, limits and process
group. They share one seed of `hash`, and a signal to the caller's child kills them. A test of
signals, or of what is imported or read at start-up, therefore uses `sys.executable`.
"""

import atexit
import os
import shlex
import socket
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

HERE = Path(__file__).parent
# As the tests began, since the first one to ask may have changed its own.
_ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}  # as jobs have
# A heap of huge pages is quicker to fork, and each job is a fork.
_HUGE_PAGES = {
    "PYTHONMALLOC": "malloc",
    "GLIBC_TUNABLES": f"glibc.malloc.hugetlb=1:glibc.malloc.top_pad={64 << 20}",
}


@cache
def warm_python():
    """The path of the program. The first call starts its server, which ends with this process."""
    if sys.platform != "linux":  # macOS's system libraries do not survive a fork
        return sys.executable
    folder = tempfile.TemporaryDirectory(prefix="warm-")
    executable, address = (f"{folder.name}/{name}" for name in ("python", "socket"))
    client = shlex.join([sys.executable, "-I", "-S", str(HERE / "client.py"), address])
    Path(executable).write_text(f'#!/bin/sh\nexec {client} "$@"\n')
    Path(executable).chmod(0o700)
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as listener:
        listener.bind(address)
        listener.listen()
        server = subprocess.Popen(
            [sys.executable, "-P", HERE / "server.py", executable, str(listener.fileno())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=[listener.fileno()],
            cwd=folder.name,
            env=_ENVIRONMENT | _ONE_THREAD | _HUGE_PAGES,
        )
    atexit.register(folder.cleanup)
    atexit.register(server.communicate)
    return executable
