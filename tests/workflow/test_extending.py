"""The worked example of the architecture page, carried out on a copy of the checkout."""

import re
from collections import Counter

import numpy as np
import pytest

from conceptbag import AutoClassifier
from conceptbag.artifacts import load_record
from projects import CHECKOUT, Project, assert_refused, copy_of_checkout

PAGE = (CHECKOUT / "docs/architecture.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    checkout = copy_of_checkout(tmp_path_factory.mktemp("checkout"))
    package, example = checkout / "workflow/lib/conceptbag", PAGE.split("## Adding to it")[1]
    new_files = re.findall(r"new file `(.+?)`:\n\n```python\n(.*?)```", example, re.DOTALL)
    lines = re.findall(r"line in `(\w+)` of `(.+?)`:\n\n```python\n(.*)\n```", example)
    assert (len(new_files), len(lines)) == (3, 3)
    for name, code in new_files:
        assert not (package / name).exists()
        (package / name).write_text(code)
    for registry, name, line in lines:
        start = f"{registry} = {{\n"
        (package / name).write_text((package / name).read_text().replace(start, start + line))
    project = Project(
        tmp_path_factory.mktemp("project"),
        checkout,
        representations=[{"kind": "topics", "k": [1, 6]}, {"kind": "letters", "k": [3, 5]}],
        learners=[{"kind": "svm-linear", "C": [10]}],
        thresholds=["zero"],
        evaluation={"split": "holdout"},
        learning_curve=[0.5],
    )
    project.run("all", "results/s/export/topics-k6/svm-linear")
    return project


def test_the_new_representation_is_swept_reported_refitted_and_exported(project):
    summary = project.table("summary.csv").set_index("representation")
    assert summary["features"].to_dict() == {
        "topics-k6": 6,
        "topics-k1": 1,
        "letters-k3": 3,
        "letters-k5": 5,
    }
    assert summary.loc["topics-k6", "micro_f1"] > 0.6
    assert project.table("learning_curve.csv")["share"].tolist() == [0.5, 1]
    assert "the representation topics-k6" in (project.results / "report.html").read_text()
    assert "topics-k1" in (project.results / "paper/methods.md").read_text()
    model = AutoClassifier.load(project.results / "export/topics-k6/svm-linear").model_
    best = np.array(model.classes)[model.score(project.texts)[0].argmax(axis=1)]
    assert np.mean([name in own for name, own in zip(best, project.labels, strict=True)]) > 0.7


def test_the_new_step_is_fitted_on_the_training_part_alone(project):
    training = project.table("folds.parquet").query("fold < 0")["row"]
    counts = Counter(letter for row in training for letter in re.findall(r"\w", project.texts[row]))
    letters = load_record(project.results / "fold-0/alphabets/letters.npz")["letters"]
    assert [counts[letter] for letter in letters] == sorted(counts.values(), reverse=True)
    done = project.run("--dry-run", "results/s/export/letters-k3/svm-linear", check=False)
    assert_refused(done, "letters-k3 cannot be exported: a saved model holds no code")


def test_the_new_table_is_made_by_default_and_agrees_with_the_scores(project):
    errors = project.table("errors.csv").set_index("representation")
    predictions = project.table("predictions.parquet")
    missed = predictions["truth"] & ~predictions["predicted_zero"]
    expected = missed.groupby(predictions["representation"]).sum()
    assert errors["missed"].to_dict() == expected.to_dict() and expected.sum() > 0
