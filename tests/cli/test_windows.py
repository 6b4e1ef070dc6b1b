"""Windows, as far as Linux can imitate it: without the modules and names that it lacks."""

import os
import sys

import pytest

from conceptbag.corpora.raw.pipe import Pipe
from projects import Project, assert_refused, run

# Python's own modules, and libraries that go by `sys.platform`, would not ask for these on Windows.
WINDOWS = """
import asyncio, multiprocessing, os, signal, subprocess, sys, psutil

def refuse(*_):
    raise SystemExit("os.kill ends a process on Windows")

def open_file(path, *arguments, usual=os.open, **options):
    if os.path.isdir(path) and sys._getframe(1).f_globals["__name__"].startswith("conceptbag"):
        raise PermissionError(13, "Permission denied", path)
    return usual(path, *arguments, **options)

sys.modules.update(dict.fromkeys(["fcntl", "resource", "pwd", "grp", "termios", "pty"]))
os.open, os.kill, psutil.pid_exists = open_file, refuse, lambda pid: pid in psutil.pids()
for name in ("fork", "killpg", "getuid", "getxattr", "setxattr", "O_NONBLOCK", "O_DIRECTORY"):
    vars(os).pop(name, None)
for name in ("SIGHUP", "SIGKILL", "SIGPIPE", "SIGALRM", "alarm", "setitimer"):
    delattr(signal, name)
"""
WORK = """
from conceptbag import AutoClassifier, BagOfConcepts, WordClusters
from conceptbag.cli.main import main

for command in (
    "train texts.csv --text body --labels tags --label-separator ; -o model",
    "predict model texts.csv --text body -o labelled.csv",
):
    sys.argv[1:] = command.split()
    try:
        main()
    except SystemExit as stop:
        assert not stop.code, stop.code
print(AutoClassifier.load("model").predict(["a text"]).shape[0], "prediction")
"""


def test_train_predict_and_the_estimators_work(tmp_path):
    project = Project(tmp_path)
    (tmp_path / "my texts.csv").rename(tmp_path / "texts.csv")
    assert "1 prediction" in run([sys.executable, "-c", WINDOWS + WORK], tmp_path).stdout
    assert len((tmp_path / "labelled.csv").read_text().splitlines()) == 1 + len(project.texts)


@pytest.mark.parametrize("door", ["conceptbag", "snakemake"])
def test_anything_else_says_to_use_wsl(tmp_path, door):
    arguments = Project(tmp_path).command()[3:] if door == "snakemake" else ["run", "study.yaml"]
    code = f"{WINDOWS}\nimport runpy; runpy.run_module('{door}', run_name='__main__')"
    done = run([sys.executable, "-c", code, *arguments], tmp_path, check=False)
    assert_refused(done, "needs Linux or macOS. On Windows, use WSL")


def test_a_pipe_is_not_watched(monkeypatch):
    reading, writing = os.pipe()
    with os.fdopen(reading) as stdin, os.fdopen(writing, "w"), monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", stdin)
        assert Pipe.on_standard_input(None)
        patch.setattr(sys, "platform", "win32")
        assert Pipe.on_standard_input(None) is None
