"""Imports the libraries once, then runs each client's command in a fork.

It never imports conceptbag, so each command loads that anew, from wherever it would otherwise.
"""

import atexit
import fcntl
import gc
import importlib
import marshal
import os
import resource
import runpy
import select
import signal
import socket
import sys
import tempfile
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

import numba
import numpy.random
from py3langid import langid

LIBRARIES = """
fontTools.subset jinja2 joblib lxml.etree matplotlib.backends.backend_agg
matplotlib.backends.backend_pdf matplotlib.backends.backend_svg matplotlib.figure matplotlib.style
nbformat nltk.stem pandas psutil pyarrow.compute pyarrow.csv pyarrow.dataset pyarrow.parquet
pydantic.main regex requests scipy.optimize scipy.sparse.csgraph scipy.stats sklearn.base smart_open
snakemake.cli snakemake.executors.local snakemake.report snakemake.script tenacity threadpoolctl
tqdm typer yaml
"""
MOST_BYTES, MOST_FILES = 200_000, 64


def warm_up():
    gc.disable()
    for library in LIBRARIES.split():
        importlib.import_module(library)
    numba.njit(lambda: 0)()  # a process's first compilation sets up the compiler
    # Unpacking the model of languages takes a second.
    identifier = langid.LanguageIdentifier
    identifier.from_model_file = cache(identifier.from_model_file)
    identifier.from_model_file(langid.MODEL_FILE, norm_probs=True)
    gc.freeze()
    gc.enable()


def next_client(listener):
    """Returns only in a fork, with one client's connection. Exits when standard input closes."""
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        connection, _ = listener.accept()
        if not os.fork():
            listener.close()
            return connection
        connection.close()
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    os._exit(0)


def watch(command, connection):
    """Tell the client how its command ended. If the client dies first, so does the command."""

    def kill_with_client():
        connection.recv(1)
        with suppress(ProcessLookupError):
            os.kill(command, signal.SIGKILL)

    threading.Thread(target=kill_with_client).start()
    status = os.waitstatus_to_exitcode(os.waitpid(command, 0)[1])
    with suppress(BrokenPipeError):
        connection.send(b"%d" % status)
    os._exit(0)


def inherit(request, files):
    """Take on what a child of the client would have inherited."""
    # The files first move out of the way of the numbers that they are to get.
    moved = [fcntl.fcntl(file, fcntl.F_DUPFD, max(request["files"] + files) + 1) for file in files]
    for file in files:
        os.close(file)
    for file, number in zip(moved, request["files"], strict=True):
        os.dup2(file, number)
        os.close(file)
    os.chdir(request["folder"])
    os.environ.clear()
    os.environ.update(request["environment"])
    for kind, limit in request["limits"].items():
        resource.setrlimit(kind, limit)
    with suppress(PermissionError):  # the client is in another session, or is dead
        os.setpgid(0, request["group"])
    sys.stdout.reconfigure(line_buffering=sys.stdout.isatty())
    tempfile.tempdir = None
    numpy.random.seed()  # noqa: NPY002


def run(arguments, installed):
    """As `python` does, with -m, -c or a script. Of its other options, only -P has an effect."""
    options = []
    while arguments[0].startswith("-") and arguments[0] not in ("-m", "-c"):
        options.append(arguments.pop(0))
    first = {"-m": str(Path.cwd()), "-c": ""}.get(arguments[0], str(Path(arguments[0]).parent))
    given = filter(None, os.getenv("PYTHONPATH", "").split(os.pathsep))
    sys.path[:] = [*([] if "-P" in options else [first]), *map(os.path.abspath, given), *installed]
    importlib.invalidate_caches()
    match arguments:
        case ["-m", *rest]:
            sys.argv = rest
            runpy.run_module(rest[0], run_name="__main__", alter_sys=True)
        case ["-c", code, *rest]:
            sys.argv = ["-c", *rest]
            exec(code, {"__name__": "__main__"})
        case _:
            sys.argv = arguments
            runpy.run_path(arguments[0], run_name="__main__")


def main(executable, listening):
    status = 1

    @atexit.register
    def exit_at_once():
        """The last handler to run. Freeing every module would take longer than most commands."""
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)

    warm_up()
    connection = next_client(socket.socket(fileno=int(listening)))
    request, files, *_ = socket.recv_fds(connection, MOST_BYTES, MOST_FILES)
    if command := os.fork():
        for file in files:
            os.close(file)
        watch(command, connection)
    connection.close()
    request = marshal.loads(request)
    inherit(request, files)
    sys.executable = executable  # so that the command's own jobs are warm too
    try:
        run(request["arguments"], installed=list(sys.path))
        status = 0
    except SystemExit as stop:
        status = 1 if isinstance(stop.code, str) else stop.code or 0
        raise


if __name__ == "__main__":
    main(*sys.argv[1:])
