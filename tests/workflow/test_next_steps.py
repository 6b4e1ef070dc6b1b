"""What to do next in a study that saves no model, and the way of its sheets back into a corpus."""

import json
import shutil

import pandas as pd
import pytest

from conceptbag.corpora.build import load_corpus
from conceptbag.corpora.raw.sources import Source
from conceptbag.errors import ConfigError
from conceptbag.evaluate.study.model_folds import read_next_steps
from conceptbag.evaluate.study.results import Results
from conceptbag.plan.edits import Edits
from conceptbag.plan.plan import Plan
from conceptbag.plan.stages import ingredients
from conceptbag.plan.stages.tables import TABLES
from conceptbag.settings.config import parse_config
from invented import make_corpus
from projects import Project, Wildcards

NAMES = ["NA", "=1+1", "007"]
SHEETS = ["suspect_labels.csv", "conflicting_labels.csv", "label_next.csv"]
MISLABELLED, COPIED, LABELLED = [3, 40], 70, 91  # d3 is tested, and d40 is not


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(
        tmp_path_factory.mktemp("steps"),
        evaluation={"split": "given"},
        learners=["stump", {"kind": "svm-linear", "C": [1]}],
        thresholds=["zero", "top"],
        learning_curve=[0.02, 0.5],
    )
    texts, labels = make_corpus(dict.fromkeys(NAMES, 30), signal=0.4)
    for row in MISLABELLED:
        labels[row], texts[row] = ["007"], f'={texts[row]}, "quoted"\n{texts[row]}'
    pool = make_corpus(dict.fromkeys(NAMES, 4), seed=1)[0]
    project.texts = [*texts, texts[COPIED].upper(), *pool, pool[0]]
    project.labels = [*labels, ["NA"], *[[]] * 13]
    parts = ["test" if row % 3 == 0 else "train" for row in range(90)]
    project.write_corpus(part=[*parts, "train", *[""] * 11, "test", ""])
    project.config["corpora"]["c"]["split"] = "part"
    project.build("learning_curve.csv", "label_next.csv", "coverage.csv", "predictions.parquet")
    study = parse_config(project.config).studies["s"]
    project.steps = read_next_steps(Results(project.results, study))
    return project


def corrected(project, folder, *sheets):
    plan = Plan(project.config, [project.folder / "study.yaml"])
    for number, sheet in enumerate(sheets):
        sheet.to_csv(folder / f"{number}.csv", index=False, sep=";", encoding="utf-8-sig")
    files = [folder / f"{number}.csv" for number in range(len(sheets))]
    return load_corpus(
        "c", plan.config.corpora["c"], Source(plan.sources["c"].paths, corrections=files)
    )


def sheet(project, name):
    return pd.read_csv(project.results / name, dtype=str, keep_default_na=False)


def test_the_tables_describe_the_best_candidate(project):
    best, steps = project.table("summary.csv").iloc[0], project.steps
    assert steps.overview.candidate == list(best[:3]) and best["learner"] != "stump"
    scores = project.table("predictions.parquet").query("learner == @best.learner")
    missed = scores[scores["truth"] > scores[f"predicted_{best['threshold']}"]]
    wrong = scores[scores["truth"] < scores[f"predicted_{best['threshold']}"]]
    expected = missed.merge(wrong, on="id").value_counts(["class_x", "class_y"]).to_dict()
    assert steps.confusions.set_index(["true", "predicted"])["documents"].to_dict() == expected
    assert ("007", "NA", "d3") in steps.confusions.set_index(
        ["true", "predicted", "example_1_id"]
    ).index
    assert steps.curve["share"].tolist() == [0.5, 1]  # one document is too few to fit on
    assert steps.curve["documents"].tolist() == [pytest.approx(61 / 2, abs=2), 61]
    assert steps.curve["micro_f1"].iloc[-1] == pytest.approx(best["micro_f1"])


def test_suspects_are_found_in_both_parts_of_a_given_split(project):
    first = project.steps.suspects[:3].set_index("id")
    assert first["suggested"].to_dict() == {"d3": "NA", "d40": "=1+1", "d90": "007"}
    assert first["text"]["d3"] == project.texts[3]
    assert project.steps.conflicts[["id", "given"]].values.tolist() in (
        [["d70", "007"], ["d90", "NA"]],
        [["d90", "NA"], ["d70", "007"]],
    )


def test_each_unlabelled_text_is_listed_once_unless_it_is_marked_test(project):
    listed = project.steps.label_next.set_index("id")["suggested"]
    assert sorted(listed.index) == sorted(f"d{LABELLED + row}" for row in range(11))
    assert sum(listed[f"d{LABELLED + row}"] == NAMES[row // 4] for row in range(11)) >= 10


def test_sheets_that_nobody_filled_in_change_nothing(project, tmp_path):
    before = corrected(project, tmp_path)
    after = corrected(project, tmp_path, *(sheet(project, name) for name in SHEETS))
    assert (after.ids, after.labels, after.splits) == (before.ids, before.labels, before.splits)


def test_filled_rows_go_back_in(project, tmp_path):
    suspects, conflicts, listed = (sheet(project, name).set_index("id") for name in SHEETS)
    suspects.loc[["d3", "d40"], "labels"] = suspects["suggested"]
    conflicts.loc["d90", "labels"] = "7"  # as a spreadsheet makes it of 007
    listed.loc["d92", "labels"] = "NA;007"
    expected = corrected(project, tmp_path)
    for row, labels in {3: ["NA"], 40: ["=1+1"], 90: ["007"], 92: ["007", "NA"]}.items():
        expected.labels[row] = labels
    expected.splits[92] = "train"
    filled = (each.reset_index() for each in (suspects, conflicts, listed))
    after = corrected(project, tmp_path, *filled)
    assert (after.labels, after.splits) == (expected.labels, expected.splits)


def test_edits_in_place_are_not_lost(project, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(project.folder, tmp_path / "copy"))
    config, path = json.loads(json.dumps(project.config)), "results/s/label_next.csv"

    def check():
        return Edits(Plan(config)).in_sheets_at_once(path)[0](Wildcards(study="s"))

    assert check() == []
    sheet(project, SHEETS[2]).assign(labels="NA").to_csv(path, index=False)
    with pytest.raises(SystemExit, match="label_next.csv has been edited"):
        check()
    config["corpora"]["c"]["corrections"] = [shutil.copy(path, "mine.csv")]
    assert check() == []
    config["corpora"]["c"]["corrections"] = [path]
    with pytest.raises(ConfigError, match="which a run makes anew"):
        Edits(Plan(config)).check_corrections()


@pytest.mark.parametrize(
    ("script", "ingredient"),
    [
        ("fit_curve_point", ingredients.described_candidate),
        *((name, ingredients.table(TABLES[name])) for name in ("review_mistakes", "score_curve")),
    ],
)
def test_a_job_depends_on_no_other_share_nor_on_the_saved_models_rivals(
    project, script, ingredient
):
    def settings(**changes):
        config = project.config | {"studies": {"s": project.study | changes}}
        plan = Plan(config, [project.folder / "study.yaml"])
        return ingredient(plan, Wildcards(study="s"))

    assert settings(auto=True) == settings(auto=True, learners=["adaboost"])
    assert settings() != settings(learners=["adaboost"])
    assert (settings() == settings(learning_curve=True)) == (script != "score_curve")
