"""`evaluate` where the models and the file do not have the same classes."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from lxml import html
from sklearn.metrics import accuracy_score, f1_score
from sklearn.preprocessing import MultiLabelBinarizer
from typer.testing import CliRunner

from conceptbag import AutoClassifier
from conceptbag.cli.main import app
from invented import make_corpus, write_table

# What each class of the texts is called; one that is left out has no texts.
SCHEMES = {
    "old": {"a": "a", "b": "b", "c": "c", "d": "d"},
    "merged": {"a": "ab", "b": "ab", "c": "c", "d": "d"},
    "absorbed": {"a": "a", "b": "a", "c": "c", "d": "d"},
    "renamed": {"a": "a", "b": "B2", "c": "c", "d": "d"},
    "translated": {"a": "w", "b": "x", "c": "y", "d": "z"},
    "dropped": {"a": "a", "c": "c", "d": "d"},
    "replaced": {"a": "a", "e": "e", "c": "c", "d": "d"},
}
FLAGS = ["--text", "body", "--labels", "tags", "--label-separator", ";"]
FIRST, OTHER, TESTED = 0, 1, 2  # seeds of the texts


@cache
def corpus(scheme, seed, second_labels=0.0):
    size, names = 25 if seed == TESTED else 60, SCHEMES[scheme]
    drawn = zip(*make_corpus(dict.fromkeys("cdabe", size), seed, second_labels), strict=True)
    rows = [(text, [names[c] for c in own]) for text, own in drawn if names.keys() >= set(own)]
    return tuple(map(list, zip(*rows, strict=True)))


def fit(texts, labels):
    target = labels if max(map(len, labels)) > 1 else np.ravel(labels)
    return AutoClassifier(members=["words"], n_jobs=1).fit(texts, target)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")

    @cache
    def saved(scheme, seed=FIRST, second_labels=0.0):
        path = folder / f"{scheme}-{seed}-{second_labels}"
        fit(*corpus(scheme, seed, second_labels)).save(path)
        return path

    return saved


@pytest.fixture
def evaluate(tmp_path):
    def run(documents, model, rival=None):
        write_table(tmp_path / "file.csv", *documents)
        words = ["evaluate", model, tmp_path / "file.csv", *FLAGS, "-o", tmp_path / "out"]
        words += ["--cores", 1, *(["--against", rival] if rival else [])]
        said = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False).stdout
        return said, pd.read_csv(tmp_path / "out/summary.csv")

    return run


def accuracy(path, documents, same=None):
    """With the labels of `same` replaced by hand."""
    both = (np.ravel(documents[1]), AutoClassifier.load(path).predict(documents[0]))
    return accuracy_score(*([(same or {}).get(label, label) for label in own] for own in both))


@pytest.mark.parametrize("seed", [FIRST, OTHER], ids=["same texts", "other texts"])
@pytest.mark.parametrize("scheme", ["merged", "absorbed", "renamed", "translated"])
def test_a_change_of_classes_is_no_gain_and_no_loss(model, evaluate, scheme, seed):
    """With the newer model as the rival, a merger is a split."""
    old, new = model("old"), model(scheme, seed)
    for labelled, models in (("old", (new, old)), (scheme, (old, new))):
        documents = corpus(labelled, TESTED)
        said, summary = evaluate(documents, *models)
        expected = [accuracy(each, documents, SCHEMES[scheme]) for each in models]
        assert summary["micro_f1"][:2].tolist() == pytest.approx(expected)
        assert summary["verdict"][2] == "within noise"
        assert "Scored as one class" in said
        assert "may be one" not in said and "never saw" not in said


def test_it_says_what_was_taken_as_what(model, evaluate, tmp_path):
    new, old = model("merged"), model("old")
    said, _ = evaluate(corpus("old", TESTED), new, old)
    sentence = f"the same texts were given these labels: a + b in file.csv and {old}; ab in {new}."
    page = html.parse(tmp_path / "out/report.html").getroot()
    assert sentence in said and sentence in page.get_element_by_id("warnings").text_content()
    classes = pd.read_csv(tmp_path / "out/classes.csv")
    assert classes.loc[0, ["class", "documents", "trained_on"]].tolist() == ["a or b", 50, 120]


def test_a_merger_among_several_labels_a_text(model, evaluate):
    texts, labels = corpus("old", TESTED, 0.4)
    models = model("absorbed", FIRST, 0.4), model("old", FIRST, 0.4)
    marks, expected = MultiLabelBinarizer(classes=list("acd")).fit_transform, []
    for path in models:
        both = labels, AutoClassifier.load(path).predict(texts)
        merged = ([[SCHEMES["absorbed"][c] for c in own] for own in each] for each in both)
        expected.append(f1_score(*map(marks, merged), average="micro"))
    assert evaluate((texts, labels), *models)[1]["micro_f1"][:2].tolist() == pytest.approx(expected)


@pytest.mark.parametrize("seed", [FIRST, OTHER], ids=["same texts", "other texts"])
@pytest.mark.parametrize(("scheme", "labelled"), [("dropped", "old"), ("replaced", "replaced")])
def test_a_new_or_dropped_class_is_not_explained_away(model, evaluate, scheme, labelled, seed):
    documents, models = corpus(labelled, TESTED), (model(scheme, seed), model("old"))
    said, summary = evaluate(documents, *models)
    expected = [accuracy(each, documents) for each in models]
    assert summary["micro_f1"][:2].tolist() == pytest.approx(expected)
    assert summary["verdict"][2] == "more than noise" and "one class" not in said


def test_no_verdict_rests_on_a_merger_that_is_not_shown(model, evaluate, tmp_path):
    """The texts of b go to a, but a is no larger than it was."""
    texts, labels = corpus("absorbed", OTHER)
    rows = [*range(120), *range(120, 240, 2)]
    fit([texts[row] for row in rows], [labels[row] for row in rows]).save(tmp_path / "m")
    documents = corpus("old", TESTED)
    said, summary = evaluate(documents, tmp_path / "m", model("old"))
    assert summary["verdict"][2] == "depends on which classes are one"
    assert f"would be {accuracy(tmp_path / 'm', documents, {'b': 'a'}):.3f} for" in said
    assert "no verdict" in said and "by more than noise" not in said


@pytest.mark.parametrize("scheme", ["merged", "renamed", "translated", "absorbed"])
@pytest.mark.parametrize("file_is_old", [True, False])
def test_one_model_alone(model, evaluate, scheme, file_is_old):
    """Where a name is kept, nothing tells a merger from mistakes, so both figures are given."""
    labelled, trained = ("old", scheme) if file_is_old else (scheme, "old")
    documents, path = corpus(labelled, TESTED), model(trained)
    said, summary = evaluate(documents, path)
    as_one = accuracy(path, documents, SCHEMES[scheme])
    if scheme == "absorbed":
        assert summary["micro_f1"][0] == pytest.approx(accuracy(path, documents))
        assert f"As one, micro-F1 would be {as_one:.3f}" in said
    else:
        assert summary["micro_f1"][0] == pytest.approx(as_one)


def test_a_file_that_just_lacks_a_class_is_scored_as_it_is(model, evaluate):
    assert "one class" not in evaluate(corpus("dropped", TESTED), model("old"))[0]


def test_a_lost_rare_class_is_named_beside_a_better_total(model, evaluate, tmp_path):
    """The rival finds the four texts of b, but mixes up two large classes."""
    texts, labels = corpus("old", FIRST)
    muddled = [["cd"[row % 2]] if row < 120 else own for row, own in enumerate(labels)]
    fit(texts, muddled).save(tmp_path / "rival")
    documents = [own[:79] for own in corpus("old", TESTED)]
    assert (
        "But it never finds 1 class: b (found 0 of 4)." in evaluate(documents, model("dropped"))[0]
    )
    said, summary = evaluate(documents, model("dropped"), tmp_path / "rival")
    lost = "But it loses 1 class that its rival finds: b (found 0 of 4, against 4)."
    assert said.splitlines()[2].strip() == lost
    assert "higher in total by more than noise, but it fails in b." in said
    assert summary.loc[2, ["verdict", "lost_classes"]].tolist() == ["more than noise", 1]
    page = html.parse(tmp_path / "out/report.html").getroot()
    standing = page.get_element_by_id("standing").text_content()
    assert page.get_element_by_id("failed").text == lost
    assert "beats" not in standing and "But it fails in b." in standing
