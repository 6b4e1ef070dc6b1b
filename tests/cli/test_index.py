"""Labels picked as Annif picks them: by `predict --limit --threshold`, and by `index`."""

import json
import math
from pathlib import Path

import pytest
from pypdf import PdfWriter
from typer.testing import CliRunner

from conceptbag import AutoClassifier
from conceptbag.cli.main import app
from invented import class_words, make_corpus

KEPT_MODELS = Path(__file__).parents[1] / "auto"
CARS, BOATS = (" ".join(class_words(label)) for label in range(2))


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("indexer")
    rows = "uri,notation,label_en,label_fi\nx:a,1.10,cars,autot\nx:b,,boats,veneet\n"
    (folder / "v.csv").write_text(rows)
    estimator = AutoClassifier("english", members=["bayes"], vocabulary=folder / "v.csv")
    estimator.fit(*make_corpus({"x:a": 9, "x:b": 9})).save(folder / "m")
    return folder / "m"


def run(*arguments, **options):
    return CliRunner().invoke(app, [*map(str, arguments), "--cores=1"], **options)


def predict(model, tmp_path, texts, *flags):
    (tmp_path / "new.jsonl").write_text("".join(json.dumps({"text": t}) + "\n" for t in texts))
    done = run(
        "predict", model, tmp_path / "new.jsonl", "--text=text", "--output-format=jsonl", *flags
    )
    return list(map(json.loads, done.stdout.splitlines()))


@pytest.mark.parametrize("kind", ["auto", "candidate"])
@pytest.mark.parametrize(("limit", "threshold"), [(2, None), (None, 0.3), (1, 0.01), (0, None)])
def test_the_best_classes_that_reach_the_threshold_are_given(tmp_path, kind, limit, threshold):
    folder = KEPT_MODELS / "version-3"
    recorded = json.loads((folder / "expected.json").read_text())
    classes = json.loads((folder / kind / "model.json").read_text())["contents"]["model"]["classes"]
    flags = [f"--limit={limit}"] * (limit is not None) + [f"--threshold={threshold}"] * bool(
        threshold
    )
    rows = predict(folder / kind, tmp_path, recorded["texts"], *flags)
    for row, text, scores in zip(rows, recorded["texts"], recorded[kind], strict=True):
        scores = [1 / (1 + math.exp(-s)) if kind == "candidate" else s for s in scores]
        best = sorted(zip(scores, classes, strict=True), key=lambda pair: -pair[0])[:limit]
        best = [pair for pair in best if text.strip() and pair[0] >= (threshold or 0)]
        assert row["labels"] == [label for _, label in best]
        assert row["scores"] == pytest.approx([score for score, _ in best], abs=1e-4)


def test_predict_gives_notations_and_names_in_a_language(model, tmp_path):
    (row,) = predict(model, tmp_path, [CARS], "--language=fi", "--top-k=2")
    assert (row["labels"], row["names"], row["notations"]) == (["x:a"], ["autot"], ["1.10"])
    assert (row["name_2"], row["notation_2"]) == ("veneet", "")


def test_index_writes_beside_each_text_and_keeps_a_persons_work(model, tmp_path):
    files = {"a.v2.txt": CARS, "a.v2.pdf": "not read", "a.v2.tsv": "<x:b>", "empty.TXT": "\n"}
    files |= {"b.json": json.dumps({"metadata": {"title": BOATS}, "document_id": "../c"})}
    files |= {"mine.txt": CARS, "mine.annif": "<x:b>\tboats\n"}
    for name, content in files.items():
        (tmp_path / name).write_text(content)

    def lines(stem):
        return [line.split("\t") for line in (tmp_path / f"{stem}.annif").read_text().splitlines()]

    assert "mine.annif may be a person's work" in run("index", model, tmp_path).stderr
    first, second = AutoClassifier.load(model).predict_proba([CARS])[0]
    assert lines("a.v2") == [
        ["<x:a>", "cars", "1.10", f"{first:.4f}"],
        ["<x:b>", "boats", f"{second:.4f}"],
    ]
    assert (lines("b")[0][0], lines("empty")) == ("<x:b>", [])
    (tmp_path / "b.annif").write_text("edited")
    assert run("index", model, tmp_path, "--threshold=0.5", "--language=fi").exit_code == 0
    assert ([line[1] for line in lines("a.v2")], lines("b")) == (["autot"], [["edited"]])
    assert {name: (tmp_path / name).read_text() for name in files} == files
    assert len(list(tmp_path.iterdir())) == len(files) + 3


def test_index_passes_over_a_scan_and_its_results_are_no_texts(model, tmp_path):
    scan = PdfWriter()
    scan.add_blank_page(9, 9)
    scan.write(tmp_path / "a.pdf")
    (tmp_path / "b.txt").write_text(CARS)
    assert "needs OCR first" in run("index", model, tmp_path).stdout
    assert [file.name for file in tmp_path.glob("*.annif")] == ["b.annif"]
    assert (
        json.loads(run("predict", model, tmp_path, "--output-format=jsonl").stdout)["id"] == "b.txt"
    )


@pytest.mark.parametrize(
    ("command", "flags", "message"),
    [
        ("index", ["--suffix=.txt"], "Give an ending that no text has"),
        ("index", ["--suffix=/x"], "Give an ending that no text has"),
        ("index", ["--language=sv"], 'in "en", "fi" only'),
        ("index", ["--threshold=nan"], "from 0 to 1"),
        ("predict", ["--threshold=50"], "from 0 to 1"),
        ("predict", ["--limit=3", "--precision=0.9"], "picks the labels itself"),
    ],
)
def test_refusals(model, tmp_path, command, flags, message):
    (tmp_path / "a.txt").write_text(CARS)
    assert message in str(run(command, model, tmp_path, *flags).exception)
    assert [file.name for file in tmp_path.iterdir()] == ["a.txt"]
