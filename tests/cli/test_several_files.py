"""The commands on several files, and from RIS back to RIS."""

import csv
import io
from pathlib import Path

import pytest
import rispy
import yaml
from typer.testing import CliRunner

from conceptbag.cli.main import app
from conceptbag.errors import ConceptbagError

WORDS = {"fees": "invoice refund charge", "bills": "invoice receipt", "login": "password token"}


def references(*labels):
    return "".join(
        f"DB  - Base\nTY  - JOUR\nAU  - One, A\nAB  - {WORDS[label]}\nand more {'x' * number}\n"
        f"KW  - {label}\nZZ  - own\nER  - \n\n"
        for number, label in enumerate(labels * 4, 1)
    )


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("several")
    (folder / "a.ris").write_text(references("fees", "login"))
    (folder / "b.ris").write_text(references("bills", "login"))
    renaming = ("--rename", "fees=money", "--rename", "bills=money")
    said = run("train", folder / "?.ris", *renaming, "--cores", 1, "-o", folder / "model")
    assert "Read 16 documents in 2 classes" in said
    return folder


@pytest.fixture(autouse=True)
def in_the_folder(trained, monkeypatch):
    monkeypatch.chdir(trained)


def test_predict_numbers_the_rows_on_and_overwrites_no_input():
    rows = list(
        csv.DictReader(io.StringIO(run("predict", "model", "a.ris", "b.ris", "--keep", "file")))
    )
    assert [row["id"] for row in rows] == [str(number) for number in range(1, 17)]
    assert [(row["file"], row["labels"]) for row in rows[7:9]] == [("a", "login"), ("b", "money")]
    with pytest.raises(ConceptbagError, match="b.ris is the input"):
        run("predict", "model", "?.ris", "-o", "b.ris")


def test_ris_keeps_every_field_and_gains_the_labels():
    run("predict", "model", "a.ris", "-o", "once.ris")
    before = Path("a.ris").read_text().splitlines()
    assert set(before) <= set(Path("once.ris").read_text().splitlines())
    records = rispy.load(Path("once.ris"))
    assert [each["keywords"] for each in records] == [["fees", "money"], ["login"]] * 4
    assert {each["name_of_database"] for each in records} == {"Base"}
    run("predict", "model", "once.ris", "-o", "twice.ris")
    assert Path("twice.ris").read_bytes() == Path("once.ris").read_bytes()
    Path("new.txt").write_text("password\n")
    with pytest.raises(ConceptbagError, match="new.txt is not RIS"):
        run("predict", "model", "new.txt", "-o", "no.ris")
    assert not Path("no.ris").exists()


def test_init_keeps_the_pattern_and_the_new_names():
    run("init", "?.ris", "--rename", "bills=fees")
    (entry,) = yaml.safe_load(Path("conceptbag.yaml").read_text())["corpora"].values()
    assert (entry["path"], entry["rename"]) == ("?.ris", {"bills": "fees"})
    with pytest.raises(ConceptbagError, match="the corpus itself"):
        run("init", "?.ris", "-o", "b.ris", "--force")
    with pytest.raises(ConceptbagError, match="OLD=NEW"):
        run("init", "a.ris", "--rename", "fees")
