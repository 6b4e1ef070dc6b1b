"""Profiles and limits as Snakemake ends up with them, and what we rely on inside it."""

import json
import re
import sys

import pytest

from conceptbag.cli.run import snakemake_arguments
from conceptbag.errors import ConfigError
from conceptbag.plan.locations import PROFILES
from projects import CHECKOUT, Project, conceptbag, run

CORPUS = "results/corpora/c.parquet"


@pytest.mark.parametrize(
    "given",
    [["--workflow-profile=slurm"], ["--workflow-profile", "slurm"], ["--workflow-prof=slurm"]],
)
def test_the_shipped_profile_is_found_however_it_is_spelt(given, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert snakemake_arguments(tmp_path, given)[-1] == str(PROFILES / "slurm")
    with pytest.raises(ConfigError, match="no such folder.*default, slurm"):
        snakemake_arguments(tmp_path, [part.replace("slurm", "slrum") for part in given])


def test_a_users_profile_wins_and_resources_keep_the_other_limits(tmp_path):
    project = Project(tmp_path)
    project.write_config()
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/config.yaml").write_text("cores: 7\nresources: {mem_mb: 1234}\n")
    conceptbag(tmp_path, "run", "study.yaml", CORPUS, "--profile=mine")
    said = next(tmp_path.glob(".snakemake/log/*")).read_text()
    assert "Provided cores: 7" in said
    assert re.search("Provided resources:.*mem_mb.{,22}1234.*downloads", said)
    said = project.run(CORPUS, "--force", "--resources", "licences=1").stdout
    assert re.search("Provided resources: licences.*downloads.*mem_mb", said)


PROBE = """
include: "{checkout}/workflow/Snakefile"
import threading, json
from pathlib import Path

timers, usual = [], threading.Timer.start
threading.Timer.start = lambda timer: (timers.append(timer), usual(timer))

onstart:
    if {lifts}:
        this_run.start()

onsuccess:
    Path("found.json").write_text(json.dumps([len(timers), this_run._jobs._idle.qsize()]))
"""


@pytest.mark.parametrize("lifts", [False, True])
def test_the_workarounds_are_still_needed_and_still_work(tmp_path, lifts):
    """If this fails after an upgrade of Snakemake, mend or drop what is in running/."""
    Project(tmp_path).write_config()
    (tmp_path / "Snakefile").write_text(PROBE.format(checkout=CHECKOUT, lifts=lifts))
    command = [sys.executable, "-m", "snakemake", CORPUS, "-c1", "--configfile", "study.yaml"]
    run(command, tmp_path)
    timers, servers = json.loads((tmp_path / "found.json").read_text())
    assert (timers == 0, servers) == (lifts, int(lifts and sys.platform == "linux"))


def test_a_corpus_with_braces_in_its_name(tmp_path):
    project = Project(tmp_path / "{a} b")
    corpus = (project.folder / "my texts.csv").rename(project.folder / "export {final}.csv")
    project.config["corpora"]["c"]["path"] = corpus.name
    project.run(CORPUS)
    corpus.write_text(corpus.read_text() + "new,text,NA\n")
    assert "read_corpus" in project.run(CORPUS, "--dry-run").stdout


def test_a_run_needs_no_writable_home(tmp_path, monkeypatch):
    """Not even root can write below a file."""
    project = Project(tmp_path)
    project.write_config()
    monkeypatch.setenv("HOME", str(tmp_path / "study.yaml"))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    conceptbag(tmp_path, "run", "study.yaml", CORPUS)
    assert (tmp_path / CORPUS).exists()


def test_a_solver_is_compiled_where_numba_can_keep_nothing(tmp_path):
    """numba keeps nothing for code that has no file either."""
    code = "from conceptbag.arrays.compiling import compiled; print(compiled()(lambda x: x + 1)(1))"
    assert run([sys.executable, "-c", code], tmp_path).stdout == "2\n"
