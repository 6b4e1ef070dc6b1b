"""Rows that come back from review are learned from, and leave the estimate's texts as they were."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from conceptbag import AutoClassifier
from conceptbag.cli.main import app
from conceptbag.models.saving.saved_form import load_model
from invented import make_corpus, write_table

SIZES = {"card": 40, "fee": 40}


def run(*arguments, **options):
    return CliRunner().invoke(app, arguments, catch_exceptions=False, **options).stdout


@pytest.mark.parametrize("ties", [[], ["--date", "day", "--group", "author"]])
def test_the_loop_needs_no_date_and_an_untouched_sheet_changes_nothing(tmp_path, monkeypatch, ties):
    monkeypatch.chdir(tmp_path)
    days = [f"2024-03-{row % 28 + 1:02}" for row in range(80)]
    write_table(Path("old.csv"), *make_corpus(SIZES), day=days, author=[n // 2 for n in range(80)])
    train = ["train", "old.csv", "--text", "body", "--labels", "tags", "--cores", "1", *ties]
    texts = [" ".join(text.split()) for text in make_corpus(SIZES, seed=1)[0]]

    run(*train, "-o", "first")
    run("predict", "first", "--keep", "text", "-o", "sheet.csv", input="\n".join(texts))
    run(*train, "--corrections", "sheet.csv", "-o", "same")
    first, same = (load_model(name)[0] for name in ("first", "same"))
    np.testing.assert_array_equal(same.score_all(texts), first.score_all(texts))
    assert (same.held_out.scores != first.held_out.scores).nnz == 0

    pd.read_csv("sheet.csv").assign(checked="x").to_csv("sheet.csv", index=False)
    assert "trained on 160 documents" in run(*train, "--corrections", "sheet.csv", "-o", "next")
    assert load_model("next")[0].held_out.rows.max() < 80


def test_a_sheet_of_mere_errors_does_no_harm_and_as_a_corpus_gives_no_estimate(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    old, (texts, truth), (later, later_truth) = (
        make_corpus(dict.fromkeys(SIZES, size), seed, signal=0.02)
        for seed, size in enumerate((25, 200, 400))
    )
    write_table(Path("old.csv"), *old)
    train = ["train", "old.csv", "--text", "body", "--labels", "tags", "--cores", "1"]
    run(*train, "-o", "first")
    lines = "\n".join(" ".join(text.split()) for text in texts)
    run("predict", "first", "--keep", "text", "-o", "sheet.csv", input=lines)
    sheet = pd.read_csv("sheet.csv").assign(labels=np.ravel(truth))
    sheet.to_csv("sheet.csv", index=False)
    run(*train, "--corrections", "sheet.csv", "-o", "next")
    before, after = (
        AutoClassifier.load(name).score(later, np.ravel(later_truth)) for name in ("first", "next")
    )
    assert 0.6 < before < after

    as_corpus = ["--text", "text", "--labels", "labels", "--cores", "1", "-o", "own"]
    assert "No estimate: only 0" in run("train", "sheet.csv", *as_corpus)
    assert "no random sample" in run("evaluate", "first", "sheet.csv", *as_corpus[:-1], "check")
    sheet.assign(checked="x").to_csv("sheet.csv", index=False)
    assert "from 400 held out" in run("train", "sheet.csv", *as_corpus)
