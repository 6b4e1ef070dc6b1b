"""`conceptbag count` and `AutoClassifier.count`, with real models on made-up texts."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from lxml import html
from typer.testing import CliRunner

from conceptbag import AutoClassifier
from conceptbag.cli.main import app
from conceptbag.errors import ConceptbagError
from invented import WORDS, make_corpus, make_indexed, make_vocabulary

KEPT_MODELS = sorted(Path(__file__).parents[1].glob("auto/version-*/*/"))
MARKUP = "=<img src=x>"
MIXES = {"north": (150, 20, 30), MARKUP: (20, 140, 40)}
CLASSES = ["billing", "login", "shipping"]


def texts_of(sizes, seed):
    texts, labels = make_corpus(dict(zip(CLASSES, sizes, strict=True)), seed, signal=0.1)
    return pd.DataFrame({"body": texts, "truth": np.ravel(labels)})


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder, training = tmp_path_factory.mktemp("model"), texts_of((80, 80, 80), 0)
    AutoClassifier("none", n_jobs=1).fit(training["body"], training["truth"]).save(folder)
    return folder


@pytest.fixture(scope="module")
def mail():
    parts = [
        texts_of(mix, seed).assign(desk=desk) for seed, (desk, mix) in enumerate(MIXES.items(), 1)
    ]
    table = pd.concat(parts).sample(frac=1, random_state=0, ignore_index=True)
    return table.assign(sent=[f"2025-{1 + row % 4:02}-15" for row in range(len(table))])


@pytest.fixture
def run(tmp_path, monkeypatch, model, mail):
    monkeypatch.chdir(tmp_path)
    mail.drop(columns="truth").to_csv("mail.csv", index=False)

    def command(words, name="count", model=model, file="mail.csv --text body"):
        words = [name, str(model), *f"{file} {words} --cores 1".split()]
        return CliRunner().invoke(app, words, catch_exceptions=False).stdout

    return command


def shares(folder="out"):
    return pd.read_csv(Path(folder, "shares.csv"))


def test_the_table_has_each_group_and_class(run, mail):
    said, table = run("--by desk --date sent --per quarter -o out"), shares()
    assert list(table) == ["desk", "period", "class", "documents", "share", "low", "high"]
    assert table[["desk", "period"]][:3].isna().all(axis=None) and len(table) == 3 * (1 + 4)
    quarters = mail["sent"].map(lambda day: "2025-Q2" if "-04-" in day else "2025-Q1")
    for (desk, period), own in mail.groupby(["desk", quarters]):
        rows = table[(table["desk"].str.lstrip("'") == desk) & (table["period"] == period)]
        truth = own["truth"].value_counts(normalize=True)[CLASSES].to_numpy()
        assert (rows["documents"] == len(own)).all() and rows["share"].sum() == pytest.approx(1)
        assert ((rows["low"] <= truth) & (truth <= rows["high"])).all()
        assert abs(rows["share"] - truth).max() < 0.08
    assert "Shares of 400 texts" in said and "billing: 7" in said
    assert set(table["desk"].dropna()) == {"north", f"'{MARKUP}"}


def test_the_report_shows_the_differences_and_ends_with_the_method(run):
    run("--by desk --date sent -o out")
    page = html.parse("out/report.html").getroot()
    assert [own.get("id") for own in page.iter("section")] == [
        "file",
        "differences",
        "time",
        "groups",
        "method",
    ]
    assert {own.text_content().split()[0] for own in page.find_class("findings")[0]} == {
        "billing",
        "login",
    }
    assert len(page.find_class("timeline")) == 3 and len(page.find_class("dot")) == 3 * 2 * 4
    assert not page.findall(".//img") and MARKUP in page.get_element_by_id("groups").text_content()
    assert "240 held-out texts" in page.get_element_by_id("method").text_content()


def test_python_gives_the_same_table(run, model, mail):
    mail = mail.assign(desk=mail["desk"].str.lstrip("="), body="\n" + mail["body"])
    mail.to_csv("mail.csv", index=False)
    mail[:100].to_csv("checked.csv", index=False)
    classifier, labels = AutoClassifier.load(model), mail["truth"].where(mail.index < 100)
    pair = (mail["body"][:100], mail["truth"][:100])
    for flag, checked in [
        ("", None),
        ("--checked checked.csv", labels),
        ("--checked checked.csv", pair),
    ]:
        run(f"--by desk --date sent {flag} -o out")
        table = classifier.count(iter(mail["body"]), mail["desk"], mail["sent"], checked=checked)
        pd.testing.assert_frame_equal(table.fillna(""), shares().fillna(""), check_dtype=False)


def test_empty_and_foreign_groups_get_no_share(run, mail):
    odd = {"body": [""] * 20 + [f"Ein ganz anderer Text, Nummer {n}" for n in range(20)]}
    odd = pd.DataFrame(odd | {"desk": ["void"] * 20 + ["abroad"] * 20})
    pd.concat([mail, odd]).to_csv("mail.csv", index=False)
    said, table = run("--by desk -o out"), shares()
    is_odd = table["desk"].isin(["void", "abroad"])
    assert table["share"].isna().equals(is_odd) and (table["documents"][is_odd] == 20).all()
    assert (table[is_odd][["low", "high"]] == [0, 1]).all(axis=None)
    assert "unfamiliar texts: abroad." in said and "all empty: void." in said


def test_texts_full_of_new_words_get_no_share_although_they_fit_a_class(run, mail):
    padded = [
        f"{text} {' '.join(WORDS[500 + row : 515 + row])}"
        for row, text in enumerate(mail["body"][:40])
    ]
    pd.concat([mail, pd.DataFrame({"body": padded, "desk": "new"})]).to_csv("mail.csv", index=False)
    assert "mostly unfamiliar texts: new." in run("--by desk -o out")


def test_medline_records_are_counted_by_journal_and_year(run, mail):
    record = "PMID- {}\nTI  - {}\nTA  - {}\nDP  - {} Mar\n\n"
    texts = mail["body"].str.replace("\n", " ")[:9]
    records = (
        record.format(n, text, "AB"[n % 2], 2020 + (n > 6)) for n, text in enumerate(texts, 1)
    )
    Path("found.nbib").write_text("".join(records))
    run("--by journal --date published --per year -o out", file="found.nbib")
    found = shares().dropna(subset="journal").groupby(["journal", "period"])["documents"].first()
    assert found.to_dict() == {("A", 2020): 3, ("A", 2021): 1, ("B", 2020): 3, ("B", 2021): 2}


def test_a_sample_is_drawn_filled_in_and_extended(run, mail):
    run("--by desk --sample 150 -o out")
    first = pd.read_csv("out/sample.csv")
    assert list(first) == ["id", "text", "labels"] and first["id"].is_unique
    first.assign(labels=(mail["truth"].str.upper() + ".")[first["id"] - 1].array).to_csv(
        "out/sample.csv", index=False
    )
    said = run("--by desk --checked out/sample.csv --sample 999 -o out")
    assert "rest on 150 checked texts" in said and "Warning" not in said
    second = pd.read_csv("out/sample-2.csv")
    assert sorted([*first["id"], *second["id"]]) == list(range(1, 401))
    second.assign(labels=mail["truth"][second["id"] - 1].array).to_excel("second.xlsx")
    run("--by desk --checked out/sample.csv --checked second.xlsx --checked second.xlsx -o out")
    north = shares().query("desk == 'north'")["share"]
    assert north.tolist() == pytest.approx([0.75, 0.1, 0.15], abs=1e-5)


def test_a_sheet_of_predict_serves_once_the_right_rows_are_marked(run, mail):
    run("-o sheet.csv", "predict")
    sheet = pd.read_csv("sheet.csv").astype({"checked": object})
    sheet.loc[:199, "labels"] = mail["truth"]
    sheet.to_csv("mended.csv", index=False)
    with pytest.raises(ConceptbagError, match="mistakes alone are no random sample"):
        run("--checked mended.csv -o out")
    sheet.loc[:199, "checked"] = "x"
    sheet.to_csv("mended.csv", index=False)
    mail[:200][["body", "truth"]].to_json("plain.jsonl", orient="records", lines=True)
    run("--by desk --checked mended.csv -o out")
    run("--by desk --checked plain.jsonl --labels truth -o plain")
    assert shares().equals(shares("plain"))


def test_a_checked_class_that_the_model_lacks_is_counted(run, mail):
    mail.assign(label=mail["truth"].mask(mail.index % 5 == 0, "spam"))[:200].to_csv("checked.csv")
    said, table = run("--checked checked.csv -o out"), shares().set_index("class")
    assert "does not know are counted as classes: spam." in said
    assert table["share"]["spam"] == pytest.approx(0.2) and table["share"].sum() == pytest.approx(1)


@pytest.mark.parametrize("kept", KEPT_MODELS, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_every_saved_model_gives_shares_or_says_why_not(run, kept, monkeypatch):
    monkeypatch.setattr("conceptbag.evaluate.shares.reading.LEAST_HELD_OUT", 10)
    classes = list(map(str, AutoClassifier.load(kept).classes_))
    if len(classes) > 4:
        texts, labels = make_indexed(make_vocabulary(len(classes)), 100, seed=5)
    else:
        texts, labels = make_corpus(dict(zip(classes, [70, 20, 10], strict=False)), seed=5)
    rows = (
        json.dumps({"body": own, "labels": names}) for own, names in zip(texts, labels, strict=True)
    )
    Path("new.jsonl").write_text("\n".join(rows))
    said, table = run("-o out", model=kept, file="new.jsonl --text body"), shares()
    truth = [np.mean([name in own for own in labels]) for name in classes]
    assert ((table["low"] > truth) | (truth > table["high"])).sum() <= 1  # 1 in 20 may miss
    assert table["share"].isna().any() == ("No share" in said)
    run("--checked new.jsonl -o out", model=kept, file="new.jsonl --text body")
    assert shares()["share"].tolist() == pytest.approx(truth, abs=1e-5)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--by party", 'no column "party".*Set --by'),
        ("--date day", 'no column "day".*Set --date'),
        ("--per month", "--per needs --date"),
        ("--date sent --per decade", "Give one of: day, week, month, quarter, year"),
        ("--checked lost.csv", "lost.csv is no file"),
        ("--checked mail.csv", "Say which column of mail.csv has the checked labels"),
        ("--checked mail.csv --labels sent", "The model has none of the checked labels"),
    ],
)
def test_mistakes_are_refused_and_write_nothing(run, words, message):
    with pytest.raises(ConceptbagError, match=message):
        run(f"{words} -o out")
    assert not Path("out").exists()


def test_an_edited_table_is_not_replaced(run):
    run("-o out")
    Path("out/shares.csv").write_text("my own")
    with pytest.raises(ConceptbagError, match="has been changed"):
        run("-o out")


def test_a_tiny_group_is_left_out_of_the_plots_over_time(run, mail):
    mail.assign(desk=["stray"] * 3 + list(mail["desk"][3:])).to_csv("mail.csv", index=False)
    run("--by desk --date sent -o out")
    page = html.parse("out/report.html")
    over_time, by_group = (page.getroot().get_element_by_id(own) for own in ("time", "groups"))
    assert "stray" not in over_time.text_content() and "stray" in by_group.text_content()
    assert "Not every group" in over_time.text_content()
