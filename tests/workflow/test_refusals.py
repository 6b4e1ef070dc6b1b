"""Bad input ends a real run with one message."""

import pytest

from conceptbag.limits import MAX_GRAM_DOCUMENTS
from invented import WORDS
from projects import Project, assert_refused, conceptbag


@pytest.mark.parametrize(
    ("corpus", "study", "message"),
    [
        ({"path": "gone.csv"}, {}, "gone.csv was not found.*corpora.c.path"),
        ({"text": "txt"}, {}, 'no column "txt".*body.*corpora.c.text'),
        ({}, {"lerners": []}, 'studies.s.lerners is an unknown key. Did you mean "learners"'),
        (
            {},
            {"representations": [{"kind": "boc", "reduce": "random", "k": 9, "e": 3}]},
            "e is 3, but must be even",
        ),
        ({}, {"preprocessing": {"min_words": 99}}, "No document is left"),
    ],
)
def test_bad_settings(tmp_path, corpus, study, message):
    project = Project(tmp_path, **study)
    project.config["corpora"]["c"] |= corpus
    assert_refused(project.run(check=False), message)


def test_one_class_only(tmp_path):
    project = Project(tmp_path)
    project.labels = [["same"]] * len(project.texts)
    project.write_corpus()
    assert_refused(project.run(check=False), "only one class")


def test_a_kernel_past_the_limit_is_refused_before_anything_is_fitted(tmp_path):
    project = Project(
        tmp_path,
        learners=["svm-rbf"],
        evaluation={"folds": 10},
        preprocessing={"language": "none", "min_words": 1},
    )
    count = MAX_GRAM_DOCUMENTS * 6 // 5
    project.texts, project.labels = (
        [f"{WORDS[row % 900]} {WORDS[row // 900]}s" for row in range(count)],
        [["a"], ["b"]] * (count // 2),
    )
    project.write_corpus()
    done = project.run(check=False)
    assert_refused(done, r"svm-rbf would need 1\.3 GB.*Use svm-linear")
    assert not list(project.results.glob("fold-*"))


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "cannot be read"), ("", "has no studies"), ("a: [", "not valid YAML")],
)
def test_a_config_that_is_none(tmp_path, content, message):
    if content is not None:
        (tmp_path / "c.yaml").write_text(content)
    assert_refused(conceptbag(tmp_path, "run", "c.yaml", check=False), message)


def test_a_name_too_long_for_a_file(tmp_path):
    project = Project(tmp_path)
    project.config["studies"] = {"s" * 270: project.study}
    assert_refused(project.run(check=False), "its limit is 240 characters. This one has 270")
