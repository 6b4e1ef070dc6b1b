"""A process that runs job scripts one at a time, each in a fork that has its imports already.

It is sent a script with its `snakemake` object, and answers with the exit status.
"""

import ast
import gc
import importlib
import os
import pickle
import signal
import sys
import traceback
from contextlib import suppress
from functools import cache
from itertools import islice
from multiprocessing.connection import Connection
from pathlib import Path
from types import CodeType
from typing import Any, NoReturn

_COMPILING = "conceptbag.arrays.compiling"


def serve(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the job stops, and its status is passed on
    gc.disable()
    # The modules and compiled loops that each script's last job loaded as it ran, for its next job.
    reports: dict[Path, bytes] = {}
    with suppress(EOFError, ConnectionError):
        while True:
            script, snakemake = connection.recv()
            code = _prepared(script)
            _load(reports.pop(script, b""))
            reader, writer = os.pipe()
            gc.freeze()
            if not (child := os.fork()):
                connection.close()
                _run(code, snakemake, writer)
            os.close(writer)
            with os.fdopen(reader, "rb") as report:
                reports[script] = report.read()
            connection.send(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


@cache
def _prepared(script: Path) -> CodeType:
    """The script's code, with what it imports at its top imported."""
    tree = ast.parse(script.read_bytes(), script)
    _import([node.module for node in tree.body if isinstance(node, ast.ImportFrom) and node.module])
    return compile(tree, script, "exec")


def _import(modules: list[str]) -> None:
    for module in modules:
        with suppress(Exception):  # the job meets the same fault, and reports it
            importlib.import_module(module)
    if _COMPILING in sys.modules:
        sys.modules[_COMPILING].start_compiler()


def _load(report: bytes) -> None:
    """Reading a loop from numba's cache takes longer than many a job's use of it."""
    with suppress(Exception):  # a job that failed has left no report, and the next loads for itself
        modules, loops = pickle.loads(report)
        _import(modules)
        if loops:
            sys.modules[_COMPILING].load_loops(loops)


def _report(earlier_modules: int) -> bytes:
    """It touches only the new modules, since a fork must copy the page of each that it touches."""
    modules = list(islice(reversed(sys.modules), len(sys.modules) - earlier_modules))
    loops = sys.modules[_COMPILING].loaded_loops() if _COMPILING in sys.modules else []
    return pickle.dumps((modules[::-1], loops))


def _run(code: CodeType, snakemake: Any, report: int) -> NoReturn:
    status, earlier_modules = 1, len(sys.modules)
    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        gc.enable()
        if folder := snakemake.resources.get("tmpdir"):
            os.environ["TMPDIR"] = folder
        exec(code, {"__name__": "__main__", "__file__": code.co_filename, "snakemake": snakemake})
        # onnxruntime starts threads, which a fork would lose.
        if "onnxruntime" not in sys.modules:
            with os.fdopen(report, "wb") as file:
                file.write(_report(earlier_modules))
        status = 0
    except SystemExit as stop:
        status = stop.code if isinstance(stop.code, int) else 1
    except Exception:
        traceback.print_exc()
    finally:
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(status)


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])))
