import subprocess
import sys

import pytest

from conceptbag.io.storage import atomic_folder, atomic_path, write_text


def test_two_writers_of_one_file_do_not_mix(tmp_path):
    target = tmp_path / ("x" * 255)
    with atomic_path(target) as first:
        first.write_text("first, and longer")
        write_text(target, "second")
        assert target.read_text() == "second"
    assert target.read_text() == "first, and longer"
    assert list(tmp_path.iterdir()) == [target]


def test_what_a_killed_writer_left_is_cleared_by_the_next(tmp_path):
    code = "import os, conceptbag.io.storage as s\nwith s.atomic_path('a'): os._exit(0)"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert len(list(tmp_path.iterdir())) == 1
    write_text(tmp_path / "b", "")
    assert [path.name for path in tmp_path.iterdir()] == ["b"]


def test_a_folder_loses_only_its_own_old_files(tmp_path):
    for name in ("old.svg", "mine.pdf"):
        (tmp_path / name).touch()
    with atomic_folder(tmp_path, lambda name: name.endswith(".svg")) as scratch:
        (scratch / "new.svg").touch()
    assert {path.name for path in tmp_path.iterdir()} == {"mine.pdf", "new.svg"}


def test_a_failed_write_names_the_file(tmp_path):
    message = f"Cannot write {tmp_path}/a: No space left"
    with pytest.raises(OSError, match=message), atomic_path(tmp_path / "a"):
        raise OSError(28, "Error writing bytes")


def test_a_job_that_is_cancelled_leaves_nothing(tmp_path):
    script = """
import os, signal, time
from unittest.mock import MagicMock
from conceptbag.io.jobs import job
from conceptbag.io.storage import atomic_path

with job(MagicMock()), atomic_path("part") as scratch:
    scratch.write_text("half")
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(30)
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 130
    assert not list(tmp_path.iterdir())
