"""A process that runs job scripts one at a time, each in a fork that has its imports already.

It reads a request a line on one descriptor, and answers with the exit status on another.
"""

import ast
import gc
import importlib
import json
import os
import runpy
import signal
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import NoReturn


def serve(requests: int, answers: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the job stops, and its status is passed on
    gc.disable()
    # What each rule's last job imported as it ran. A rule with one job never needs it.
    late_imports: dict[str, list[str]] = {}
    with os.fdopen(requests) as lines, suppress(BrokenPipeError):
        for request in map(json.loads, lines):
            script, name = Path(request["script"]), request["name"]
            _import(_imports_of(script) + late_imports.pop(name, []))
            reader, writer = os.pipe()
            gc.freeze()
            if not (child := os.fork()):
                os.close(answers)
                os.environ.update(request["environment"])
                _run(script, writer)
            os.close(writer)
            with os.fdopen(reader) as imported:
                late_imports[name] = imported.read().split()
            os.write(answers, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


def _imports_of(script: Path) -> list[str]:
    nodes = ast.parse(script.read_bytes()).body
    return [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module]


def _import(modules: list[str]) -> None:
    had_compiler = "conceptbag.arrays.compiling" in sys.modules
    for module in modules:
        with suppress(Exception):  # the job meets the same fault, and reports it
            importlib.import_module(module)
    if not had_compiler and "conceptbag.arrays.compiling" in sys.modules:
        sys.modules["conceptbag.arrays.compiling"].start_compiler()


def _run(script: Path, imported: int) -> NoReturn:
    status, before = 1, set(sys.modules)
    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        gc.enable()
        runpy.run_path(str(script), run_name="__main__")
        # onnxruntime starts threads, which a fork would lose.
        if "onnxruntime" not in sys.modules:
            with os.fdopen(imported, "w") as file:
                file.write(" ".join(module for module in sys.modules if module not in before))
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
    serve(*map(int, sys.argv[1:]))
