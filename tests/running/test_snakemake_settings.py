"""Profiles and limits as Snakemake ends up with them."""

import re
import sys

import pytest
import yaml

from conceptbag.cli.run import snakemake_arguments
from conceptbag.errors import ConfigError
from conceptbag.plan.locations import PROFILES
from conceptbag.running.snakemake_internals import parse_arguments
from projects import CHECKOUT, Project, assert_refused, run
from warm.python import warm_python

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
    plain = [warm_python(), "-m", "snakemake", CORPUS, "-s", CHECKOUT / "Snakefile"]
    said = run([*plain, "--configfile", "study.yaml", "--profile=mine"], tmp_path).stdout
    assert "Provided cores: 7" in said
    assert re.search("Provided resources:.*mem_mb.{,22}1234.*downloads", said)
    said = project.run(CORPUS, "--force", "--resources", "licences=1").stdout
    assert re.search("Provided resources: licences.*downloads.*mem_mb", said)


@pytest.mark.parametrize(
    ("given", "environment", "scheduler"),
    [
        ([], {}, "conceptbag"),
        (["--profile", "none"], {}, "conceptbag"),
        (["--profile=mine"], {}, "ilp"),
        (["--workflow-profile", "mine"], {}, "ilp"),
        ([], {"SNAKEMAKE_PROFILE": "mine"}, "ilp"),
    ],
)
def test_the_default_profile_yields_by_key(given, environment, scheduler, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/config.yaml").write_text("scheduler: ilp\n")
    _, options = parse_arguments(snakemake_arguments(tmp_path / "study.yaml", given))
    assert (options.scheduler, options.rerun_incomplete) == (scheduler, True)


def test_plain_snakemake_refuses_a_repeated_key(tmp_path):
    command = Project(tmp_path).command(CORPUS)
    with (tmp_path / "study.yaml").open("a") as config:
        config.write("    corpus: c\n")
    assert_refused(run(command, tmp_path, check=False), 'study.yaml gives the key "corpus" again')


def test_no_cores_are_refused(tmp_path):
    assert_refused(Project(tmp_path).run(cores=0, check=False), "--cores is 0")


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
    run([sys.executable, "-m", "conceptbag", "run", "study.yaml", CORPUS], tmp_path)
    assert (tmp_path / CORPUS).exists()


def test_a_solver_is_compiled_where_numba_can_keep_nothing(tmp_path):
    """numba keeps nothing for code that has no file either."""
    code = "from conceptbag.arrays.compiling import compiled; print(compiled()(lambda x: x + 1)(1))"
    assert run([sys.executable, "-c", code], tmp_path).stdout == "2\n"


def test_on_slurm_every_job_of_a_group_waits_for_its_turn():
    """Or its submission would reserve a core for each job, and the time of only one."""
    profile = yaml.safe_load((PROFILES / "slurm/config.yaml").read_text())
    assert profile["set-resources"] == dict.fromkeys(profile["groups"], profile["resources"])
