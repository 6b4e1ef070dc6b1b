"""Rows that come back from review are learned from, and leave the estimate's texts as they were."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from conceptbag.cli.main import app
from conceptbag.models.saved_form import load_model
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
