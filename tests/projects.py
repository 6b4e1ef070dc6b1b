"""A folder with a small corpus and a config, in which tests run the real workflow."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import yaml

from invented import make_corpus, write_table
from warm.python import warm_python

CHECKOUT = Path(__file__).parents[1]
SIZES = {"NA": 24, "=1+1": 21, "a/b $(c)": 15, "rare": 1}
TABLES = ["summary.csv", "scores.parquet", "predictions.parquet"]


class Project:
    def __init__(self, folder, checkout=CHECKOUT, **study):
        self.folder, self.checkout = folder, checkout
        self.results = folder / "results" / "s"
        self.texts, self.labels = make_corpus(SIZES, second_labels=0.2)
        corpus = {"path": "my texts.csv", "text": "body", "labels": "tags", "label_separator": ";"}
        self.study = {
            "corpus": "c",
            "representations": [{"kind": "bow"}],
            "evaluation": {"folds": 2},
        } | study
        self.config = {"corpora": {"c": corpus}, "studies": {"s": self.study}}
        folder.mkdir(parents=True, exist_ok=True)
        self.write_corpus()

    def write_corpus(self, **columns):
        write_table(self.folder / "my texts.csv", self.texts, self.labels, **columns)

    def write_config(self):
        (self.folder / "study.yaml").write_text(yaml.safe_dump(self.config))

    def command(self, *arguments, cores=1):
        """One core by default, since the tests run side by side."""
        self.write_config()
        snakefile = self.checkout / "Snakefile"
        options = ["--configfile", "study.yaml", "-s", str(snakefile), "--cores", str(cores)]
        return [warm_python(), "-m", "snakemake", *options, *map(str, arguments)]

    def run(self, *arguments, cores=1, check=True, **options):
        return run(self.command(*arguments, cores=cores), self.folder, check, **options)

    def build(self, *names, **options):
        return self.run(*(f"results/s/{name}" for name in names), **options)

    def would_make(self, *names):
        """The outputs of a dry run, without the study's folder. It notes the `causes` too."""
        said = self.run("--dry-run", *(f"results/s/{name}" for name in names)).stdout
        reasons = " ".join(re.findall(r"^ +reason: .*\n", said, re.MULTILINE))
        self.causes = set(re.findall(r"out-of-date/(.*?)(?:, |; Input|; Missing|\n)", reasons))
        outputs = ", ".join(re.findall(r"^ +output: (.*)$", said, re.MULTILINE)).split(", ")
        return {path.removeprefix("results/s/") for path in outputs if path}

    def table(self, name):
        path = self.results / name
        if path.suffix == ".parquet":
            return pd.read_parquet(path)
        return pd.read_csv(path, keep_default_na=False, na_values=[""])

    def table_bytes(self):
        return [(self.results / name).read_bytes() for name in TABLES]


def run(command, folder, check=True, **options):
    """Standard error is merged into standard output, unless asked for apart."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    defaults = {
        "stdout": subprocess.PIPE,
        "stderr": subprocess.STDOUT,
        "env": os.environ | {"PATH": path},
        "timeout": 300,
    }
    done = subprocess.run(list(map(str, command)), cwd=folder, text=True, **defaults | options)
    assert not check or done.returncode == 0, done.stdout + (done.stderr or "")
    return done


def conceptbag(folder, *arguments, **options):
    return run([warm_python(), "-m", "conceptbag", *arguments], folder, **options)


def assert_refused(done, message):
    assert done.returncode != 0
    assert len(re.findall(f"^Error: .*{message}", done.stdout, re.MULTILINE)) == 1, done.stdout
    assert "Traceback" not in done.stdout


def copy_of_checkout(folder):
    """With the caches of Python and numba, less the files that another process is writing."""
    unfinished = shutil.ignore_patterns("*.pyc.*", "*.tmp.*", ".partial-*")
    for name in ("workflow", "profiles"):
        shutil.copytree(CHECKOUT / name, folder / name, ignore=unfinished)
    shutil.copy2(CHECKOUT / "Snakefile", folder)
    return folder


class Wildcards(dict):
    """A job's, as Snakemake gives them."""

    __getattr__ = dict.__getitem__
