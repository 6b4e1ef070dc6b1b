import csv
import json
import subprocess
import tomllib
from operator import length_hint
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from conceptbag import AutoClassifier
from conceptbag.cli.main import app
from conceptbag.corpora.document import Document
from conceptbag.models import batches
from conceptbag.models.saving.saved_form import load_model
from conceptbag.predict.labelling import Labeller
from invented import class_words, make_corpus, write_table
from projects import CHECKOUT, assert_refused, conceptbag

TELLING = [" ".join(class_words(label)) for label in range(3)]
NEW = pd.DataFrame(
    {
        "ID": ["007", "=cmd", "NA", "x"],
        "Body": [TELLING[1], "", "unheard", f"{TELLING[0]} {TELLING[2]}"],
    }
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("with blank")
    texts, labels = make_corpus({"NA": 40, "=1+1": 40, "Å, b": 40}, second_labels=0.6)
    write_table(folder / "old.csv", [*texts, "no label"], [*labels, []])
    flags = ["--text", "body", "--labels", "tags", "--label-separator", ";"]
    assert (
        "trained on 120 documents"
        in conceptbag(folder, "train", "old.csv", *flags, "-o", "m").stdout
    )
    NEW.to_csv(folder / "new.csv", index=False, sep=";")
    return folder


def predict(folder, *arguments, **options):
    done = CliRunner().invoke(app, ["predict", str(folder / "m"), *map(str, arguments)], **options)
    assert done.exit_code == 0, done.exception
    return done.stdout


def test_csv_keeps_ids_and_order_and_formulas_stay_text(folder):
    predict(folder, folder / "new.csv", "--text", "body", "-o", folder / "out.csv", "--top-k", "2")
    rows = list(csv.DictReader((folder / "out.csv").open(encoding="utf-8")))
    assert [row["id"] for row in rows] == ["007", "'=cmd", "NA", "x"]
    assert rows[0]["labels"] == rows[0]["label_1"] == "'=1+1"
    assert float(rows[0]["score_1"]) > 0.8 > float(rows[0]["score_2"])
    assert [row["known_terms"] == "0" for row in rows] == [False, True, True, False]
    assert set(rows[3]["labels"].split(";")) == {"NA", "Å, b"}


@pytest.mark.parametrize(
    ("source", "output"), [("new.parquet", "out.jsonl"), ("new.xlsx", "out.parquet")]
)
def test_other_formats_agree_with_the_python_class(folder, source, output):
    (NEW.to_parquet if source.endswith("parquet") else NEW.assign(ID=list("abcd")).to_excel)(
        folder / source, index=False
    )
    predict(folder, folder / source, "--text", "body", "-o", folder / output)
    found = (
        pd.read_json(folder / output, lines=True)
        if output.endswith("jsonl")
        else pd.read_parquet(folder / output)
    )
    model = AutoClassifier.load(folder / "m")
    expected = [set(model.classes_[row == 1]) for row in model.predict(NEW["Body"])]
    assert list(map(set, found["labels"])) == expected


def test_standard_input_as_lines_or_as_a_table(folder):
    said = conceptbag(
        folder,
        "predict",
        "m",
        "--output-format",
        "jsonl",
        "--explain",
        input=f"{TELLING[2]}\n\n{TELLING[0]}\n",
    ).stdout
    rows = [json.loads(line) for line in said.splitlines()[:3]]
    assert said.splitlines()[3:] == ["Texts with no known term, whose labels are a guess: 1"]
    assert [rows[0]["labels"], rows[2]["labels"]] == [["Å, b"], ["NA"]]
    assert rows[0]["words"]
    assert set(rows[0]["words"]) <= set(class_words(2))
    said = conceptbag(
        folder, "predict", "m", "-", "--text", "body", input=NEW.to_csv(index=False)
    ).stdout
    assert [row["id"] for row in csv.DictReader(said.splitlines()[:-1])] == [
        "007",
        "'=cmd",
        "NA",
        "x",
    ]


def test_documents_are_read_a_batch_at_a_time(folder, monkeypatch):
    monkeypatch.setattr(batches, "_BATCH_TEXTS", 3)
    documents = (Document(str(row), "", "text", None, None) for row in range(10))
    first = next(Labeller(load_model(folder / "m")[0]).label(documents))
    assert (len(first), next(documents).id) == (3, "3")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("predict m new.csv --text txt -o kept.csv", 'no column "txt"'),
        ("predict m new.csv --text body -o new.csv", "is the input"),
        ("predict m new.csv --text body -o out.doc", "ends in one of"),
        ("predict m new.csv --text body --label-separator ,", "ambiguous"),
        ("predict . new.csv --text body", "not a saved model"),
        ("train old.csv --text body --labels tags -o kept.csv", "something other than a model"),
    ],
)
def test_refusals_lose_nothing(folder, arguments, message):
    (folder / "kept.csv").write_text("kept")
    assert_refused(conceptbag(folder, *arguments.split(), check=False), message)
    assert (folder / "kept.csv").read_text() == "kept"


def test_an_output_never_takes_the_place_of_what_is_read(folder):
    before = (folder / "new.csv").read_bytes(), (folder / "m/members.csv").read_bytes()
    with (folder / "new.csv").open() as own:
        done = conceptbag(
            folder, *["predict", "m", "--text", "body", "-o", "new.csv"], stdin=own, check=False
        )
    assert_refused(done, "new.csv is the input")
    done = conceptbag(
        folder, *["predict", "m", "new.csv", "--text", "body", "-o", "m/members.csv"], check=False
    )
    assert_refused(done, "a part of the model")
    with (folder / "new.csv").open("a") as own:
        options = {"stdout": own, "stderr": subprocess.PIPE, "check": False}
        done = conceptbag(folder, *["predict", "m", "new.csv", "--text", "body"], **options)
    assert "Standard output is the input" in done.stderr
    assert ((folder / "new.csv").read_bytes(), (folder / "m/members.csv").read_bytes()) == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's /dev/full")
def test_a_full_standard_output_gets_one_line(folder):
    with Path("/dev/full").open("w") as full:
        options = {"stdout": full, "stderr": subprocess.PIPE, "check": False}
        done = conceptbag(folder, *["predict", "m", "new.csv", "--text", "body"], **options)
    assert done.stderr == "Error: Cannot write standard output: No space left on device.\n"


def test_the_version_is_the_packages():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    assert CliRunner().invoke(app, ["--version"]).stdout == f"conceptbag {project['version']}\n"


def test_several_cores_give_the_rows_of_one_in_order_and_read_little_ahead(folder, monkeypatch):
    monkeypatch.setattr(batches, "_BATCH_TEXTS", 3)
    model, texts = load_model(folder / "m")[0], [*make_corpus({"a": 30, "b": 30})[0], ""]
    documents = [Document(str(row), "", text) for row, text in enumerate(texts)]
    alone, together = Labeller(model, top_k=2), Labeller(model, top_k=2, cores=2)
    waiting = iter(documents)
    rows = together.label(waiting)
    first = next(rows)
    assert length_hint(waiting) >= len(documents) - 3 * 5
    assert [first, *rows] == list(alone.label(documents))
    assert together.counts.unknown == 1
