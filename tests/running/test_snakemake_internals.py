"""If one of these fails after an upgrade of Snakemake, mend or drop that use of its internals."""

import json
import sys
import tomllib

import pytest
import yaml
from snakemake.utils import available_cpu_count

from projects import CHECKOUT, Project, run
from warm.python import warm_python

CORPUS = "results/corpora/c.parquet"
PROBE = """
include: "{checkout}/workflow/Snakefile"
import threading, json
from pathlib import Path
from conceptbag.running import snakemake_internals as internals

timers, usual = [], threading.Timer.start
threading.Timer.start = lambda timer: (timers.append(timer), usual(timer))

onstart:
    if {starts}:
        this_run.start()

onsuccess:
    found = dict(
        has_timers=bool(timers),
        servers=this_run._jobs._idle.qsize(),
        is_module=this_run.is_module,
        cores=workflow.cores,
        outputs=sorted(internals.planned_outputs(workflow)),
        has_rule_all="all" in internals.rule_names(workflow),
        has_locks=any(Path(".snakemake/locks").iterdir()),
    )
    Path("found.json").write_text(json.dumps(found))
"""


@pytest.mark.parametrize("starts", [False, True])
def test_the_workarounds_are_still_needed_and_still_work(tmp_path, starts):
    Project(tmp_path).write_config()
    (tmp_path / "Snakefile").write_text(PROBE.format(checkout=CHECKOUT, starts=starts))
    run([warm_python(), "-m", "snakemake", CORPUS, "--configfile", "study.yaml"], tmp_path)
    assert json.loads((tmp_path / "found.json").read_text()) == {
        "has_timers": not starts,
        "servers": int(starts and sys.platform == "linux"),
        "is_module": False,
        "cores": available_cpu_count(),
        "outputs": [CORPUS],
        "has_rule_all": True,
        "has_locks": True,
    }


def test_the_conda_environment_has_the_packages_bounds():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    environment = yaml.safe_load((CHECKOUT / "workflow/envs/conceptbag.yaml").read_text())
    assert sorted(environment["dependencies"][-1]["pip"]) == sorted(project["dependencies"])
