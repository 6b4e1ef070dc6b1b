import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

from conceptbag.running.warm_jobs import WarmJobs

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has warm jobs")

LOOP = """
from conceptbag.arrays.compiling import compiled

@compiled()
def double(x):
    return 2 * x

calls = []
"""
SCRIPT = """
import json, os, sys

was_imported = "own_loop" in sys.modules
import own_loop

found = [was_imported, len(own_loop.double.signatures), len(own_loop.calls), os.environ["TMPDIR"]]
own_loop.calls.append(own_loop.double(1))
snakemake.output.write_text(json.dumps(found))
"""


@pytest.fixture
def jobs():
    jobs = WarmJobs()
    yield jobs
    jobs.close()


def test_a_job_finds_the_last_ones_code_loaded_but_none_of_its_state(jobs, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    (tmp_path / "own_loop.py").write_text(LOOP)
    (tmp_path / "job.py").write_text(SCRIPT)
    snakemake = SimpleNamespace(output=tmp_path / "found", resources={"tmpdir": str(tmp_path)})
    for expected in ([False, 0], [True, 1]):
        jobs.run(tmp_path / "job.py", snakemake)
        assert json.loads(snakemake.output.read_text()) == [*expected, 0, str(tmp_path)]


@pytest.mark.parametrize(
    ("code", "status"),
    [("1 / 0", 1), ("a b", 1), ("os.kill(os.getpid(), 9)", -9), ("os.kill(os.getppid(), 9)", -9)],
)
def test_a_failed_job_or_server_stops_no_later_job(jobs, tmp_path, code, status):
    (tmp_path / "bad.py").write_text(f"import os\n{code}")
    (tmp_path / "good.py").write_text("snakemake.output.touch()")
    snakemake = SimpleNamespace(output=tmp_path / "done", resources={})
    with pytest.raises(subprocess.CalledProcessError) as failed:
        jobs.run(tmp_path / "bad.py", snakemake)
    jobs.run(tmp_path / "good.py", snakemake)
    assert failed.value.returncode == status and snakemake.output.exists()
