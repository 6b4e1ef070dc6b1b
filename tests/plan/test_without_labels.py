import pandas as pd
import pytest

from conceptbag.plan.plan import Plan
from invented import class_words, make_corpus, write_table
from projects import Project

SIZES = {"a": 40, "b": 40, "c": 40}


def write(folder, labelled, **columns):
    """The keys of a corpus that has a vocabulary, and labels in only the given rows."""
    texts, labels = make_corpus(SIZES, signal=0.5)
    shown = [own * (row in labelled) for row, own in enumerate(labels)]
    write_table(folder / "texts.csv", texts, shown, **columns)
    names = (f"{label}\t{' '.join(class_words(n)[:2])} <i>\n" for n, label in enumerate(SIZES))
    (folder / "names.tsv").write_text("".join(names))
    paths = {"path": str(folder / "texts.csv"), "vocabulary": str(folder / "names.tsv")}
    return paths | {"text": "body", "labels": "tags"} | {key: key for key in columns}


@pytest.mark.parametrize(
    ("labelled", "split", "folds", "candidates"),
    [
        ((), "folds", 0, ["auto"]),
        (range(2), "folds", 0, ["auto"]),
        (range(60), "folds", 3, ["bow"]),
        ((), "given", 0, ["auto"]),
        (range(90, 120), "given", 1, ["auto"]),
        (range(80, 120), "given", 1, ["bow"]),
        (range(120), "none", 0, ["auto"]),
    ],
)
def test_a_study_does_what_its_labels_allow(tmp_path, labelled, split, folds, candidates):
    corpus = write(tmp_path, labelled, split=["train"] * 90 + ["test"] * 30)
    study = {"corpus": "c", "representations": [{"kind": "bow"}], "evaluation": {"split": split}}
    found = Plan({"corpora": {"c": corpus}, "studies": {"s": study}}).studies["s"]
    assert found.evaluation.fold_count == folds
    assert [name for name, _ in found.candidates] == candidates


def test_no_label_gives_a_model_a_report_and_what_to_label(tmp_path):
    project = Project(tmp_path)
    project.config["corpora"]["c"] = write(tmp_path, ())
    done = project.run()
    assert "No estimate for s" in done.stdout
    page = (project.results / "report.html").read_text()
    assert "There is no estimate" in page and class_words(1)[5] in page
    assert f"{class_words(1)[1]} &lt;i&gt;" in page
    assert len(pd.read_csv(project.results / "label_next.csv")) == 120
    assert (project.results / "model").is_dir() and not list(project.results.glob("summary*"))


def test_a_labelled_test_part_scores_the_names(tmp_path):
    project = Project(tmp_path, evaluation={"split": "given"})
    split = ["train", "train", "test"] * 40
    project.config["corpora"]["c"] = write(tmp_path, range(2, 120, 3), split=split)
    project.build("summary.csv")
    summary = pd.read_csv(project.results / "summary.csv").query("threshold == 'tuned'")
    assert summary["representation"].tolist() == ["auto"] and summary["accuracy"].min() > 0.9
