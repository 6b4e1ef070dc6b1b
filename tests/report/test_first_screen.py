"""What the page says of the model that the user gets, against the planted scores."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn import metrics

from conceptbag.io import layout
from conceptbag.report.words.wording import of_100, percent
from report.staged import documents, read_page, stage, table_rows, text_of
from report.staged_steps import build_page


def said(page, place):
    return text_of(page.get_element_by_id(place))


@pytest.fixture(scope="module")
def planted(study):
    """The automatic model's scores and the truth, with a row for each id and a column a class."""
    folds, parts = study.folds, []
    for fold in range(3):
        file = study.path(layout.AUTO_SCORES, fold)
        classes = sorted({own[0] for own in np.array(folds.labels)[folds.fold_of != fold]})
        ids = np.array(folds.ids)[folds.fold_of == fold]
        parts.append(pd.DataFrame(np.load(file)["auto/scores"], ids, classes))
    scores = pd.concat(parts).loc[folds.ids].fillna(-np.inf)
    truth = pd.get_dummies(pd.Series(np.ravel(folds.labels), folds.ids))
    return scores[truth.columns], truth


def test_it_opens_with_the_saved_model_s_hits_of_100(page, planted):
    scores, truth = planted
    right, found, f1, _ = metrics.precision_recall_fscore_support(
        truth, scores > 0.5, average="micro"
    )
    assert text_of(page.find_class("lead")[0]) == (
        f"Of 100 labels that the model gives, {100 * right:.0f} are right; "
        f"it finds {100 * found:.0f} of 100 true ones."
    )
    filled = [len(dots.findall("b")) for dots in page.find_class("dots")]
    assert filled == [round(100 * right), round(100 * found)]
    assert said(page, "f1").endswith(f"is {f1:.2f}.")


def test_a_class_s_figures_are_the_saved_model_s_and_agree_with_its_counts(page, planted):
    scores, truth = planted
    rows = {name: cells for name, *cells in table_rows(page, "class-table")}
    for number, name in ((1, "plain"), (6, "NA")):
        _, fp, fn, tp = metrics.confusion_matrix(truth[name], scores[name] > 0.5).ravel()
        shares = [f"{tp / (tp + fp):.0%}", f"{tp / (tp + fn):.0%}"]
        f1 = f"{2 * tp / (2 * tp + fp + fn):.2f}"
        assert rows[name][1:6] == [f"{tp} of {tp + fn}", str(fp), *shares, f1]
        panel = said(page, f"class-{number}")
        assert f"{tp + fp} texts, {fp} of them wrongly (precision {shares[0]})" in panel
        assert f"Wrongly given: {fp} " in panel and f"Missed: {fn} " in panel


def test_the_weakest_class_is_named_first(page, planted):
    scores, truth = planted
    f1 = pd.Series(metrics.f1_score(truth, scores > 0.5, average=None), truth.columns)
    assert table_rows(page, "weakest")[0][0].startswith(f1.drop("lonely").idxmin())


def test_a_better_candidate_than_the_saved_one_is_owned_up_to(study, page):
    summary = pd.read_csv(study.folder / "summary.csv")
    best, saved = summary.iloc[0], summary.query("learner == 'auto' and threshold == 'tuned'")
    gap = best["micro_f1"] - saved["micro_f1"].item()
    assert "Another candidate scored higher" in said(page, "winner")
    assert f"beats the saved model by {gap:.3f}" in said(page, "standing")
    assert f"export CONFIG {best['representation']} {best['learner']}" in said(page, "standing")


def test_the_winner_s_losses_are_shown_beside_its_gains(tmp_path):
    skills = {("auto", "lost"): 0.5, ("bow", "won"): 0.0, ("bow", "also won"): 0.3}
    results = stage(
        tmp_path,
        documents({"won": 60, "also won": 60, "lost": 40}),
        lambda *key: skills.get(key, 5.0),
        representations=[{"kind": "bow"}],
        learners=["stump"],
        thresholds="tuned",
        auto=True,
        evaluation={"folds": 5},
    )
    page = build_page(results)
    counts = pd.read_parquet(results.folder / "scores.parquet").query("`class` == 'lost'")
    f1 = (
        (2 * counts["tp"] / counts.eval("2 * tp + fp + fn"))
        .groupby(counts["representation"])
        .mean()
    )
    assert "candidates that were tried is the automatic model" in said(page, "winner")
    assert "In 2 of 3 classes it does better" in said(page, "classes-better")
    loss = f"lost (F1 {f1['bow'] - f1['auto']:.3f} lower: more than noise)"
    assert loss in said(page, "classes-worse")
    assert table_rows(page, "gain-table")[0][0] == "lost"


def test_a_lost_rare_class_is_named_beside_a_better_total(tmp_path):
    skills = {("auto", "rare"): -0.5, ("bow", "large"): 0.0}
    results = stage(
        tmp_path,
        documents({"large": 150, "other": 90, "rare": 6}),
        lambda *key: skills.get(key, 5.0),
        representations=[{"kind": "bow"}],
        learners=["stump"],
        thresholds="tuned",
        auto=True,
    )
    page = build_page(results)
    counts = pd.read_parquet(results.folder / "scores.parquet").query("`class` == 'rare'")
    found = counts.groupby("representation")["tp"].sum()
    assert said(page, "failed").endswith(f"rare (found {found['auto']} of 6, against 6).")
    assert "beats" not in said(page, "standing")
    assert said(page, "standing").endswith("But it fails in rare.")


@pytest.mark.parametrize(
    "measure",
    ["precision", "recall", "F1", "micro-F1", "macro-F1", "accuracy", "break-even", "P@1", "P@5"]
    + ["nDCG@5", "F1@5", "95% interval"],
)
def test_a_measure_is_explained_where_it_first_appears(page, measure):
    pattern = re.compile(rf"(?<![\w-]){measure}(?![\w@])", re.IGNORECASE)
    first = next(filter(pattern.search, page.xpath("//main//text()")))
    assert first.is_text and first.getparent().tag == "dfn"


def test_a_mistake_s_score_is_a_probability_or_is_explained(page, planted, tmp_path):
    scores, truth = planted
    surest = scores["plain"][truth["plain"]].min()
    missed = page.get_element_by_id("class-1").find_class("missed")[0]
    assert f"probability: {expit(surest):.0%}" in text_of(missed.find("blockquote"))
    settings = {"representations": [{"kind": "bow"}], "thresholds": "zero", "learners": ["stump"]}
    results = stage(tmp_path, documents({"a": 30, "b": 30}), lambda *_: 0.5, **settings)
    build_page(results)
    assert re.search("score −.*below zero against it", said(read_page(results), "class-1"))


def test_the_next_steps_show_their_tables(study, page):
    def table(name):
        return pd.read_csv(study.folder / f"{name}.csv", keep_default_na=False, na_values=[""])

    steps = page.get_element_by_id("steps")
    assert len(steps) == 3 and all(len(text_of(step.find("p"))) > 40 for step in steps)
    pairs = page.get_element_by_id("confusion-list").find_class("times")
    assert [int(text_of(each).split()[0]) for each in pairs] == list(
        table("confusions")["documents"][:30]
    )
    for kind, query, most in (("strong", "strong", 50), ("weak", "not strong", 30)):
        ids = [row[0].rsplit(" ", 1)[1] for row in table_rows(page, f"{kind}-suspects")]
        assert ids == table("suspect_labels").query(query)["id"][:most].tolist()
    assert re.search(r"id copy: NA · id d0-0: plain", said(page, "suspects"))
    accepted = table("coverage").set_index("precision")["accepted"]
    rows = table_rows(page, "coverage-table")
    assert rows and all(share == f"{accepted[float(asked)]:.0%}" for asked, share, _ in rows)
    half, whole = table("learning_curve")["micro_f1"]
    assert re.match(f"Yes.*went from {half:.2f} to {whole:.2f}", said(page, "curve-verdict"))


def test_rounding_makes_nothing_perfect_or_hopeless():
    shares = [0, 0.004, 0.006, 0.994, 0.996, 1]
    assert list(map(percent, shares)) == ["0%", "<1%", "1%", "99%", ">99%", "100%"]
    assert [of_100(0.004), of_100(0.996)] == ["fewer than 1", "more than 99"]
