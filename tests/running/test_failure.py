"""The last words of a run whose job left no message of its own."""

import errno
import os
import tempfile
from types import SimpleNamespace

import pytest
from snakemake_interface_logger_plugins.common import LogEvent

from conceptbag.running.failure import STOPPED, failure

JOB = SimpleNamespace(rule_name="fit", log=["fit.log"], output=["results/s/a.npz"])


def said(is_stopped=False, failed_jobs=(JOB,), has_started=True):
    error = SimpleNamespace(exception="WorkflowError", getMessage=lambda: "Too few cores.\n")
    log = SimpleNamespace(events={LogEvent.RUN_INFO}, errors=[error], failed_jobs=failed_jobs)
    log.has_started, log.opening = has_started, ["A traceback"]
    return failure(SimpleNamespace(errors=list), log, [], is_stopped)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_traceback_gives_its_last_line(tmp_path):
    (tmp_path / "fit.log").write_text("Traceback:\n  line 1\nKeyError: 'a'\n")
    assert said() == ["Error: The job fit failed: KeyError: 'a'.", "Log: fit.log"]


def test_a_job_with_no_log_was_killed_unless_the_user_stopped_the_run():
    assert "The job fit failed: it was killed" in said()[0]
    assert said(is_stopped=True) == [STOPPED]


def test_a_job_that_a_cluster_ended_is_not_blamed_on_an_earlier_log(tmp_path):
    (tmp_path / "fit.log").write_text('{"seconds": 1.5, "peak_mb": 90}\n')
    (tmp_path / "7.log").write_text("srun: error: task 0: Exited with exit code 1\n")
    job = SimpleNamespace(rule_name="fit", log=["fit.log", "notes.txt", "7.log"], output=[])
    cause, log = said(failed_jobs=[job])
    assert "fit failed on the cluster: it was cancelled" in cause and log == "Log: 7.log"


def test_without_a_failed_job_it_is_snakemakes_error():
    assert said(failed_jobs=()) == ["Error: Too few cores."]
    assert said(has_started=False) == ["A traceback"]


def test_a_disk_too_full_for_a_log(monkeypatch, tmp_path):
    def full(**_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    assert said() == ["Error: Cannot write results/s/a.npz: No space left on device."]
    before_any_job = said(failed_jobs=(), has_started=False)
    assert before_any_job == [f"Error: Cannot write in {tmp_path}: No space left on device."]
