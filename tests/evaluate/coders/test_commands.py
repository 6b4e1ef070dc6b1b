"""Two coders' table through `init`, `train`, `evaluate` and a study, and its sheet's way back."""

from pathlib import Path

import pandas as pd
import pytest
import yaml
from typer.testing import CliRunner

from conceptbag.cli.main import app
from conceptbag.corpora.coders.votes import Votes
from conceptbag.corpora.corpus import Corpus
from conceptbag.evaluate.coders.of_study import coder_tables
from conceptbag.evaluate.coders.predictions import ties_beside
from conceptbag.models.saving.saved_form import load_model
from invented import make_corpus
from report.staged import documents, stage

FLAGS = ["--text", "body", "--labels", "tag"]
CARELESS = "<b>=Q"


def run(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def write_coded(name, seed):
    """One coder is always right, and the other is wrong on every fifth text."""
    texts, labels = make_corpus({"card": 30, "fee": 30}, seed, signal=0.6)
    other, rows = {"card": "fee", "fee": "card"}, []
    for at, (text, (label,)) in enumerate(zip(texts, labels, strict=True)):
        rows += [(text, "P", label), (text, CARELESS, label if at % 5 else other[label])]
    pd.DataFrame(rows, columns=["body", "rater", "tag"]).to_csv(name, index=False)


def assert_ties_count_for_both_sides(path):
    """The coders differ on 12 of 60 texts. A perfect model differs in 12 of its 120 pairs."""
    whole = pd.read_csv(path).iloc[0]
    assert (whole["texts"], whole["compared_texts"]) == (60, 60)
    assert whole[["alpha", "coders_alpha"]].tolist() == pytest.approx([0.6, 0.6], abs=0.01)
    assert whole["model_alpha"] == pytest.approx(0.8, abs=0.01)


def test_from_init_to_a_corrected_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_coded("coded.csv", 0)
    assert "Krippendorff's alpha of 0.60 (likely" in run("init", "coded.csv", *FLAGS)
    assert (
        yaml.safe_load(Path("conceptbag.yaml").read_text())["corpora"]["coded"]["coder"] == "rater"
    )

    train = ["train", "coded.csv", *FLAGS, "--cores", "1", "-o", "model"]
    said = run(*train)
    assert "Ties, left out as unlabelled: 12." in said and "trained on 48 documents" in said
    assert_ties_count_for_both_sides("model-coders/agreement.csv")
    path = Path("model-coders/disagreements.csv")
    sheet = pd.read_csv(path)
    assert set(sheet["votes"]) == {f"P: card | {CARELESS}: fee", f"P: fee | {CARELESS}: card"}

    sheet.assign(labels=sheet["votes"].str.split().str[1][:10]).to_csv(path, index=False)
    filled = path.read_bytes()
    assert "trained on 58 documents" in run(*train, "--corrections", str(path))
    assert len(load_model("model")[0].held_out.rows) == 58
    assert path.read_bytes() == filled
    assert pd.read_csv("model-coders/disagreements-2.csv")["id"].tolist() == [*sheet["id"][10:]]

    write_coded("new.csv", 1)
    run("evaluate", "model", "new.csv", *FLAGS, "--cores", "1", "-o", "out")
    assert_ties_count_for_both_sides("out/agreement.csv")
    page = Path("out/report.html").read_text()
    assert "12 are ties" in page and "&lt;b&gt;=Q" in page and CARELESS not in page


@pytest.mark.parametrize("has_tie", [False, True])
def test_a_study_with_no_saved_model_is_compared_only_if_no_tie_would_be_missing(tmp_path, has_tie):
    records = list(documents({"a": 20, "b": 20}))
    for at, record in enumerate(records):
        votes = [*record["labels"] * (1 if has_tie and not at else 2), *["c"] * (at % 4 == 0)]
        record["labels"] = [{"label": label, "user": user} for user, label in enumerate(votes)]
    results = stage(tmp_path, records, lambda *_: 9, representations=[{"kind": "bow"}])
    agreement, sheet = coder_tables(results)
    assert sheet["outcome"].tolist() == ["tie"] * has_tie + ["majority"] * (10 - has_tie)
    assert agreement["compared_texts"].fillna(0)[0] == (0 if has_tie else 40)
    assert has_tie or agreement["model_alpha"][0] > agreement["alpha"][0]


def test_ties_are_compared_in_the_share_and_the_split_of_the_held_out_texts():
    outcomes = ["agreed"] * 4 + ["tie"] * 6
    splits = ["test"] * 8 + ["train"] * 2
    labels = [["a"]] * 4 + [None] * 6
    votes = [Votes("PQ", [], outcome) for outcome in outcomes]
    corpus = Corpus([""] * 10, [], [], labels, splits, [], "", votes=votes)
    assert ties_beside(corpus, {0: ["a"], 1: ["a"]}) == [4, 6]
