"""Any number of cores, a cluster, a kill and a full disk all end in the tables of a clean run."""

import os
import random
import resource
import signal
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest
import yaml

from projects import CHECKOUT, TABLES, Project, assert_refused, run
from warm.python import warm_python

TARGETS = [f"results/s/{name}" for name in TABLES]


def new_project(folder):
    return Project(
        folder,
        representations=[{"kind": "boc", "reduce": "random", "k": 60}],
        learners=["svm-rbf"],
        preprocessing={"language": "none"},
    )


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    project = new_project(tmp_path_factory.mktemp("clean"))
    project.run(*TARGETS, cores=1)
    return project.table_bytes()


def assert_artifacts_are_whole(project):
    for path in (project.folder / "results").rglob("[!.]*"):
        if any(part.startswith(".") for part in path.parts):
            continue
        if path.suffix == ".parquet":
            assert len(pd.read_parquet(path))
        elif path.suffix == ".npz":
            with np.load(path) as arrays:
                assert all(arrays[name] is not None for name in arrays)


def test_killed_at_random_points_and_resumed_on_more_cores(tmp_path, clean):
    project, rng = new_project(tmp_path), random.Random(0)
    for _ in range(4):
        command = project.command(*TARGETS, cores=3)
        with subprocess.Popen(
            command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, process_group=0
        ) as process:
            # Counting jobs, not seconds, puts the kill inside the run on any machine.
            started = (line for line in process.stderr if line.startswith("localrule"))
            for _ in range(rng.randint(2, 3)):
                next(started)
            time.sleep(rng.uniform(0, 0.5))
            os.killpg(process.pid, signal.SIGKILL)
        assert process.returncode == -signal.SIGKILL
        assert_artifacts_are_whole(project)
    project.run(*TARGETS, cores=3)
    assert project.table_bytes() == clean


def test_a_write_that_fails_as_on_a_full_disk(tmp_path, clean):
    project = new_project(tmp_path)
    project.build("fold-0/concepts/dor.npz")

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    failed = project.build(
        "fold-0/features/dor_rm-k60-e6.npz", check=False, preexec_fn=limit_file_size
    )
    assert_refused(
        failed, "Cannot write results/s/fold-0/features/dor_rm-k60-e6.npz: File too large"
    )
    assert not list(project.results.glob("fold-0/features/*"))
    project.run(*TARGETS, cores=2)
    assert project.table_bytes() == clean


def test_on_a_cluster_with_the_slurm_profiles_groups(tmp_path, clean):
    project = new_project(tmp_path)
    submit = tmp_path / "submit"
    submit.write_text(
        '#!/bin/sh\necho "$1" >> submitted\nsh "$1" > /dev/null 2>> cluster.log\necho done\n'
    )
    submit.chmod(0o755)
    profile = yaml.safe_load((CHECKOUT / "profiles/slurm/config.yaml").read_text())
    profile |= {
        "executor": "cluster-generic",
        "cluster-generic-submit-cmd": str(submit),
        "seconds-between-status-checks": 1,
    }
    (tmp_path / "profile").mkdir()
    (tmp_path / "profile/config.yaml").write_text(yaml.safe_dump(profile))
    said = project.run(*TARGETS, "--workflow-profile", "profile", cores=2).stdout
    assert "mem_mb=<TBD>" not in said
    assert project.table_bytes() == clean
    jobs = len(list((project.folder / "results").rglob("*.log")))
    assert (jobs, len((tmp_path / "submitted").read_text().splitlines())) == (20, 11)


def test_as_a_module_of_another_workflow(tmp_path, clean):
    project = new_project(tmp_path)
    project.write_config()
    (tmp_path / "Snakefile").write_text(
        'configfile: "study.yaml"\n'
        f'module conceptbag:\n    snakefile: "{CHECKOUT}/workflow/Snakefile"\n    config: config\n'
        "use rule * from conceptbag as conceptbag_*\n"
    )
    run([warm_python(), "-m", "snakemake", *TARGETS, "--cores", "2"], tmp_path)
    assert project.table_bytes() == clean


def test_a_second_run_at_once_is_refused_and_an_interrupt_is_calm(tmp_path, clean):
    project = new_project(tmp_path)
    project.write_config()
    command = [sys.executable, "-m", "conceptbag", "run", "study.yaml", *TARGETS]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # Tests that run in the background would pass on that they ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as first:
        while not (project.results / "tokens.parquet").exists() and first.poll() is None:
            time.sleep(0.01)
        os.killpg(first.pid, signal.SIGSTOP)
        try:
            second = run(command, tmp_path, check=False)
        finally:
            os.killpg(first.pid, signal.SIGCONT)
            os.killpg(first.pid, signal.SIGINT)
        said = first.communicate()[1]
    assert_refused(second, "Another run in this folder")
    assert first.returncode and said.startswith("Stopped.") and len(said.splitlines()) == 1
    run(command, tmp_path)
    assert project.table_bytes() == clean
