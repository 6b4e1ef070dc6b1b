"""A study's `predict`, as files come, change and go."""

import json
import re

import pandas as pd
import pytest
from typer.testing import CliRunner

from conceptbag.cli.main import app
from projects import CHECKOUT, Project, conceptbag, run

FOLDER = "results/s/labelled/inbox"


def write_lines(path, texts, padding_mb=0):
    """Blank lines make a file large, and take no time to label."""
    path.parent.mkdir(parents=True, exist_ok=True)
    records = "".join(json.dumps({"body": text}) + "\n" for text in texts)
    path.write_text(records + (" " * 999_999 + "\n") * padding_mb)


def assert_rows_are_those_of_predict(folder, names):
    rows = pd.read_parquet(folder / FOLDER)
    assert set(rows["file"]) == set(names)
    for name in names:
        target = folder / "predicted.parquet"
        target.unlink(missing_ok=True)
        arguments = [folder / "results/s/model", folder / name, "--text", "body", "-o", target]
        assert not CliRunner().invoke(app, ["predict", *map(str, arguments)]).exit_code
        own = rows[rows["file"] == name].drop(columns="file").reset_index(drop=True)
        pd.testing.assert_frame_equal(own, pd.read_parquet(target))


def times(folder):
    return {path.name: path.stat().st_mtime_ns for path in (folder / FOLDER).iterdir()}


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path, auto=True, representations=[], predict=["inbox"])
    project.config["corpora"]["inbox"] = {"path": "inbox/*/*.jsonl", "text": "body"}
    write_lines(tmp_path / "inbox/may/mail.jsonl", project.texts[:3])
    write_lines(tmp_path / "inbox/june/mail.jsonl", project.texts[3:8])
    project.write_config()
    return project


def test_only_the_parts_of_new_changed_and_removed_files_are_touched(project, tmp_path):
    write_lines(tmp_path / "inbox/may/large.jsonl", project.texts[8:19], padding_mb=51)
    write_lines(tmp_path / "inbox/may/_empty.jsonl", [])
    said = conceptbag(tmp_path, "run", "study.yaml", f"{FOLDER}/", "--cores", "1").stdout
    assert f"Labelled: {FOLDER} (19 texts in 5 parts)" in said
    assert "inbox/may/_empty.jsonl: It holds no texts." in said
    names = ["inbox/may/mail.jsonl", "inbox/june/mail.jsonl", "inbox/may/large.jsonl"]
    assert_rows_are_those_of_predict(tmp_path, names)
    assert not list(project.results.glob("cut/*/*"))

    (tmp_path / FOLDER / "_mine.txt").write_text("A note of the user's.")
    before = times(tmp_path)
    write_lines(tmp_path / "inbox/april/first.jsonl", project.texts[20:22])
    write_lines(tmp_path / "inbox/may/large.jsonl", project.texts[8:10])
    write_lines(tmp_path / "inbox/may/_empty.jsonl", project.texts[30:31])
    write_lines(tmp_path / "inbox/may/mail.jsonl", project.texts[:3])  # the same again
    (tmp_path / "inbox/june/mail.jsonl").unlink()
    project.run(FOLDER)
    names = [f"inbox/may/{name}.jsonl" for name in ("mail", "large", "_empty")]
    assert_rows_are_those_of_predict(tmp_path, [*names, "inbox/april/first.jsonl"])
    untouched = [name for name, _ in sorted(before.items() & times(tmp_path).items())]
    assert [name.partition("-")[0] for name in untouched] == ["_mine.txt", "mail.jsonl"]
    assert len(times(tmp_path)) == 5


def test_a_module_labels_by_default_and_finds_stale_parts_under_its_prefix(project, tmp_path):
    (tmp_path / "Snakefile").write_text(
        'configfile: "study.yaml"\n'
        f'module conceptbag:\n    snakefile: "{CHECKOUT}/workflow/Snakefile"\n    config: config\n'
        '    prefix: "inner/"\n'
        "use rule * from conceptbag as conceptbag_*\n"
    )
    (tmp_path / "inner" / FOLDER).mkdir(parents=True)
    (tmp_path / "inner" / FOLDER / "gone.csv-0123456789ab.parquet").touch()
    said = run([project.command()[0], "-m", "snakemake", "--dry-run"], tmp_path).stdout
    assert len(set(re.findall(rf"output: inner/{FOLDER}/(mail\S+)", said))) == 2
    assert "rule conceptbag_remove_stale_parts" in said
