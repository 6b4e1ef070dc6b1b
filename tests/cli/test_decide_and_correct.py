"""`predict` in daily use: deciding, keeping columns, workbooks, pipes, and taking a sheet back."""

import csv
import io
import json
import os
import sys
import threading
from functools import partial
from pathlib import Path
from queue import Queue

import openpyxl
import pandas as pd
import pytest
from typer.testing import CliRunner

from conceptbag.cli.corpus_options import read_labelled
from conceptbag.cli.main import app
from conceptbag.cli.predict import predict
from conceptbag.corpora.raw.pipe import Pipe
from conceptbag.errors import ConceptbagError
from conceptbag.models.batches import in_batches
from conceptbag.predict import label_sheet
from conceptbag.predict.parallel import map_in_order
from invented import WORDS, class_words, make_corpus, write_table

SIZES = dict.fromkeys(["card", "=fee", "007"], 50)
COLUMNS = ["--text", "body", "--labels", "tags", "--label-separator", ";"]
USUAL = [" ".join(text.split()) for text in make_corpus(SIZES, seed=1)[0]]
STRAYS = [" ".join([*class_words(0)[:3], *WORDS[500 + n : 530 + n]]) for n in range(60)]
REVIEW_COLUMNS = ["predicted", "checked"]
read_xlsx = partial(pd.read_excel, engine="openpyxl")


def run(*arguments, **options):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **options)


def rows_of(done):
    return list(csv.DictReader(io.StringIO(done.stdout)))


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("loop")
    write_table(folder / "old.csv", *make_corpus(SIZES, second_labels=0.3))
    run("train", folder / "old.csv", *COLUMNS, "-o", folder / "m", "--cores", 1)
    return folder / "m"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_decisions_come_only_with_the_flag_and_the_warning_without_it_too(model):
    usual, mixed = "\n".join(USUAL), "\n".join([*USUAL, *STRAYS])
    plain = run("predict", model, input=usual)
    assert (list(rows_of(plain)[0]), plain.stderr) == (
        ["id", "labels", "scores", "known_terms", "unfamiliar", *REVIEW_COLUMNS],
        "",
    )
    assert "are unfamiliar" in run("predict", model, input=mixed).stderr
    done = run("predict", model, "--precision", 0.9, input=mixed)
    found = [(row["decision"], row["reason"]) for row in rows_of(done)]
    assert set(found[len(USUAL) :]) == {("review", "unfamiliar")}
    assert found.count(("accept", "")) > 100
    assert "of texts will be accepted" in done.stderr
    assert f"Accepted: {found.count(('accept', ''))} of 210." in done.stderr
    done = run("predict", model, "--precision", 0.999, input=usual)
    assert "cannot be had" in done.stderr
    assert {(row["decision"], row["labels"]) for row in rows_of(done)} == {("review", "")}


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet", "xlsx"])
def test_every_row_says_whether_it_is_unfamiliar_with_no_flag(model, ending):
    run("predict", model, "-o", f"out.{ending}", input="\n".join([*USUAL * 2, *STRAYS]))
    read = {"csv": pd.read_csv, "parquet": pd.read_parquet, "xlsx": read_xlsx}
    found = read.get(ending, lambda path: pd.read_json(path, lines=True))(f"out.{ending}")
    assert found["unfamiliar"].dtype == bool
    assert found["unfamiliar"][-len(STRAYS) :].all()
    assert found["unfamiliar"][: -len(STRAYS)].mean() < 0.15


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet"])
def test_kept_columns_follow_their_rows(model, ending):
    new = {"id": ["x", "y"], "body": USUAL[:2], "Labels": ["=1", None], "sum": ["-5", "3"]}
    pd.DataFrame(new).to_parquet("new.parquet")
    keep = [f"--keep={name}" for name in ("id", "Labels", "sum", "SUM")]
    done = run("predict", model, "new.parquet", "--text", "body", *keep, "-o", f"out.{ending}")
    assert 'yours is "kept_Labels"' in done.stderr
    if ending == "jsonl":
        found = pd.read_json("out.jsonl", lines=True, dtype=False)
    else:
        found = (
            pd.read_csv("out.csv", dtype=str) if ending == "csv" else pd.read_parquet("out.parquet")
        )
    assert found.drop(columns="unfamiliar").iloc[:, 4:6].fillna("").to_dict("list") == {
        "kept_Labels": ["'=1" if ending == "csv" else "=1", ""],
        "sum": ["-5", "3"],
    }


def test_only_columns_that_are_there_can_be_kept(model):
    assert rows_of(run("predict", model, "--keep", "text", input="a line\n"))[0]["text"] == "a line"
    with pytest.raises(ConceptbagError, match='no columns, so "day" cannot be kept'):
        run("predict", model, "--keep", "day", input="a line\n")
    with pytest.raises(ConceptbagError, match=r'no column "day". .* Set --keep'):
        run("predict", model, "--text", "body", "--keep", "day", input="body,n\na,1\n")


def test_a_workbook_holds_text_as_text_and_refuses_what_excel_would(model, monkeypatch):
    def write(*texts):
        lines = "".join(json.dumps({"id": "007", "body": text}) + "\n" for text in texts)
        run("predict", model, "--text", "body", "--keep", "body", "-o", "out.xlsx", input=lines)

    write("=SUM(1)", "#N/A", "a\x07b")
    with pytest.raises(ConceptbagError, match='"body" of document 007 has 32,768 characters'):
        write("😀" * 16_384)
    monkeypatch.setattr(label_sheet, "_MOST_ROWS", 3)
    with pytest.raises(ConceptbagError, match="more texts than the 2"):
        write("a", "b", "c")
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert [cell.value for cell in sheet["E"]] == ["body", "=SUM(1)", "#N/A", "a b"]
    assert {cell.data_type for cell in sheet["E"] + sheet["A"]} == {"s"}
    assert sheet["A2"].value == "007"


def test_the_mended_sheet_is_taken_back_and_no_file_changes(model):
    old = model.parent / "old.csv"
    new = {"id": ["d0", "d1", "n1"], "body": [*pd.read_csv(old)["body"][:2], "=a\x07 _x0041_"]}
    pd.DataFrame(new).to_csv("new.csv", index=False)
    run("predict", model, "new.csv", "--text", "body", "--keep", "body", "-o", "fixed.xlsx")
    book = openpyxl.load_workbook("fixed.xlsx")
    assert [cell.value for cell in book.active[1]][4:] == ["body", "unfamiliar", *REVIEW_COLUMNS]
    book.active["B3"], book.active["B4"] = 7, "card;=fee"
    book.active["H2"] = "x"
    book.save("fixed.xlsx")
    before = old.read_bytes(), Path("fixed.xlsx").read_bytes()
    said = "Corrections from fixed.xlsx: 1 changed, 1 added, 1 the same."
    assert (
        said in run("init", old, *COLUMNS, "--corrections", "fixed.xlsx", "-o", "a/c.yaml").stdout
    )
    inspected = run("inspect", "a/c.yaml").stdout
    assert said in inspected
    assert "Classes:            3\n" in inspected
    assert before == (old.read_bytes(), Path("fixed.xlsx").read_bytes())


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx"])
def test_an_untouched_sheet_adds_nothing_to_the_corpus(model, ending):
    def corpus(*sheets):
        flags = {"text": ["body"], "labels": "tags", "label_separator": ";", "corrections": sheets}
        return read_labelled([model.parent / "old.csv"], flags, "english")[1]

    run("predict", model, "--keep", "text", "-o", f"out.{ending}", input="\n".join(USUAL))
    found, plain = corpus(f"out.{ending}"), corpus()
    assert (found.texts, found.labels, found.sha256) == (plain.texts, plain.labels, plain.sha256)
    assert f"Rows of out.{ending}: 0 taken (0 mended and 0 checked), and 150 left." in found.notes


def test_texts_that_came_through_review_are_not_scored(model):
    write_table(Path("test.csv"), *make_corpus(SIZES, seed=2))
    sheet = {"id": range(60), "body": STRAYS, "labels": "card", "predicted": "007"}
    pd.DataFrame(sheet).to_csv("fixed.csv", index=False)
    evaluate = ["evaluate", model, "test.csv", *COLUMNS, "--cores", 1, "-o"]
    run(*evaluate, "plain")
    assert "corrections: 60." in run(*evaluate, "more", "--corrections", "fixed.csv").stdout
    assert Path("more/summary.csv").read_text() == Path("plain/summary.csv").read_text()


@pytest.mark.parametrize(
    ("head", "line", "flags"),
    [
        ("", "{}\n", {}),
        ("n;body\r\n", "0;{}\r\n", {"text": ["body"]}),
        ("", '{{"body": "{}"}}\n\n', {"text": ["body"]}),
    ],
)
def test_a_pipe_is_answered_before_its_next_line_is_written(model, monkeypatch, head, line, flags):
    answers, (source, sink), found = Queue(), os.pipe(), []

    class Output(io.BytesIO):
        def flush(self):
            if lines := self.getvalue().count(b"\n"):
                answers.put(lines)

    def write():
        with os.fdopen(sink, "wb", buffering=0) as pipe:
            for number, text in enumerate(USUAL[:3]):
                pipe.write((head * (number == 0) + line.format(text)).encode())
                found.append(answers.get(timeout=10))

    writer = threading.Thread(target=write)
    with os.fdopen(source) as stdin, monkeypatch.context() as patched:
        patched.setattr(sys, "stdin", stdin)
        patched.setattr(sys, "stdout", io.TextIOWrapper(Output()))
        writer.start()
        predict(model=model, output_format="jsonl", cores=2, **flags)
    writer.join()
    assert found == [1, 2, 3]


def test_lines_that_are_ready_stay_in_one_batch_and_a_half_line_waits():
    source, sink = os.pipe()
    os.write(sink, "\ufeffa\r\nb\n\nc\nhalf å".encode()[:-1])
    pipe = Pipe(source, "utf-8")
    batches = in_batches(pipe, len, pipe.has_paused)
    assert [next(batches), next(batches)] == [["a\n", "b\n", "\n", "c\n"], []]
    os.write(sink, "å".encode()[1:])
    os.close(sink)
    assert list(batches) == [["half å"]]
    os.close(source)


@pytest.mark.parametrize("cores", [1, 2, 3])
def test_processes_answer_all_before_a_pause_without_reading_on(cores):
    batches = iter([[1], [2], [], [3], [4], [5], [], [6]])
    results = map_in_order(sum, batches, cores)
    assert [next(results) for _ in range(5)] == [1, 2, 3, 4, 5]
    assert list(batches)[-1] == [6]
