import os
import pty
import re
import subprocess
import termios
from contextlib import suppress

from projects import Project, assert_refused, conceptbag
from warm.python import warm_python

TOKENS = "results/s/tokens.parquet"


def test_a_terminal_gets_one_bar_with_the_stage_and_the_time_left(tmp_path):
    Project(tmp_path).write_config()
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    command = [warm_python(), "-m", "conceptbag", "run", "study.yaml", TOKENS]
    with subprocess.Popen(command, cwd=tmp_path, stdout=theirs, stderr=theirs):
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # Linux's way to say that the other end is closed
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert re.search(r"\r[a-z][a-z ]+ 50% .* 1/2 jobs, \d+:\d+ gone, \d+:\d+ left", shown.decode())
    assert shown.count(b"\n") == 1 and shown.endswith(b"Done.\r\n")


def test_a_failure_is_its_cause_and_its_log_and_a_dry_run_is_snakemakes(tmp_path):
    project = Project(tmp_path, preprocessing={"min_words": 99})
    project.write_config()
    done = conceptbag(tmp_path, "run", "study.yaml", check=False)
    assert_refused(done, "No document is left")
    assert done.stdout.splitlines()[1:] == ["Log: results/s/logs/tokens.log"]
    said = conceptbag(tmp_path, "run", "study.yaml", "--dry-run").stdout
    assert "rule tokenize_documents" in said
    assert "digraph" in conceptbag(tmp_path, "run", "study.yaml", "--dag").stdout
