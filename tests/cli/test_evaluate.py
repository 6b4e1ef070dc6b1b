import re
import shutil
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from lxml import html
from sklearn import metrics
from sklearn.preprocessing import MultiLabelBinarizer
from typer.testing import CliRunner

from conceptbag import AutoClassifier
from conceptbag.arrays.matrices import dense
from conceptbag.cli.main import app
from conceptbag.errors import ConceptbagError
from conceptbag.models import batches
from conceptbag.models.precision.deciding import decide
from conceptbag.models.saving.saved_form import load_model
from invented import make_corpus, make_indexed, make_vocabulary, write_table

TESTS = Path(__file__).parents[1]
MARKUP = "<img src=x>"
FLAGS = ["--text", "body", "--labels", "tags", "--label-separator", ";"]
OLD_TEXTS, OLD_LABELS = make_corpus({"NA": 25, "=1+1": 25, MARKUP: 25}, signal=0.1)
TEXTS, LABELS = make_corpus({"NA": 40, "=1+1": 30, MARKUP: 20, "new": 15}, seed=1, signal=0.1)
# The last three were trained on, and the first is an obvious "=1+1".
TEXTS += [text.upper() for text in OLD_TEXTS[:3]]
LABELS += OLD_LABELS[:3]
TEXTS[0] = "=<script>x</script> " + make_corpus({"a": 0, "b": 1}, signal=1)[0][0]
TRUE = np.ravel(LABELS)


def call(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def read(path):
    table = pd.read_csv(path, keep_default_na=False, na_values=[""])
    return table.map(lambda cell: cell.removeprefix("'") if isinstance(cell, str) else cell)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("check")
    write_table(folder / "old.csv", [*OLD_TEXTS, OLD_TEXTS[30]], [*OLD_LABELS, ["NA"]])
    write_table(folder / "new.csv", [*TEXTS, "no label"], [*LABELS, []])
    said = call("train", folder / "old.csv", *FLAGS, "-o", folder / "m", "--cores", 1)
    (folder / "trained.txt").write_text(said)
    texts, labels = make_corpus({"NA": 20, "=1+1": 20, MARKUP: 0, "new": 20}, seed=2)
    AutoClassifier(members=["words"], n_jobs=1).fit(texts, np.ravel(labels)).save(folder / "rival")
    said = evaluate(folder, folder / "out", "--against", folder / "rival")
    (folder / "said.txt").write_text(said)
    return folder


@pytest.fixture(scope="module")
def given(folder):
    return [AutoClassifier.load(folder / name).predict(TEXTS) for name in ("m", "rival")]


def evaluate(folder, output, *more):
    return call("evaluate", folder / "m", folder / "new.csv", *FLAGS, "-o", output, *more)


def test_the_summary_is_scikit_learns_with_and_without_the_training_texts(folder, given):
    summary = read(folder / "out/summary.csv").set_index(["texts", "role"])
    for texts, rows in (("all", slice(None)), ("new", slice(-3))):
        for average in ("micro", "macro"):
            own, theirs = (metrics.f1_score(TRUE[rows], g[rows], average=average) for g in given)
            found = summary.loc[texts].filter(regex=f"^{average}_f1")
            assert found[f"{average}_f1"].tolist() == pytest.approx([own, theirs, own - theirs])
            assert all(low < value < high for value, low, high in found.values)
    assert summary["documents"].tolist() == [108] * 3 + [105] * 3
    assert read(folder / "out/trained_on.csv")["id"].tolist() == ["d105", "d106", "d107"]
    assert "trained on 3 of these texts" in (folder / "said.txt").read_text()


def test_what_holds_of_both_models_is_said_once(folder, tmp_path):
    shutil.copytree(folder / "m", tmp_path / "twin")
    said = evaluate(folder, tmp_path / "out", "--against", tmp_path / "twin")
    assert re.findall(r"(?m)^(.*) was trained on 3", said) == ["Each model"]


def test_the_flags_of_train_may_name_a_class_that_the_later_file_lacks(folder, tmp_path):
    said = evaluate(folder, tmp_path, "--rename", "old=NA", "--exclude", "spam")
    assert '"old", which is no class' in said and '"spam", which is no class' in said
    own, plain = (read(each / "summary.csv") for each in (tmp_path, folder / "out"))
    assert own["micro_f1"][0] == plain["micro_f1"][0]


def test_train_names_the_labelled_rows_that_have_no_text(tmp_path):
    write_table(tmp_path / "a.csv", ["", " ", *OLD_TEXTS], [["NA"], [MARKUP], *OLD_LABELS])
    said = call("train", tmp_path / "a.csv", *FLAGS, "-o", tmp_path / "m", "--cores", 1)
    assert "Labelled documents with no text: 2 (id d0, d1)." in said
    assert "more than once" not in said


def test_classes_that_one_model_lacks_count_against_it(folder, given):
    classes = read(folder / "out/classes.csv").set_index("class")
    own, theirs = (metrics.f1_score(TRUE, g, labels=classes.index, average=None) for g in given)
    assert classes["f1"].tolist() == pytest.approx(own)
    assert classes["difference"].tolist() == pytest.approx(own - theirs)
    assert classes.loc["new", "status"] == "unknown to the model"
    assert classes["trained_on"].tolist() == [26, 25, 25, 0]
    assert classes.loc["new", "difference_high"] < 0 < classes.loc[MARKUP, "difference_low"]
    said = (folder / "said.txt").read_text()
    assert "m never saw 1 class of the file, whose labels count as errors: new (15)." in said
    assert "Worse by more than noise in 1 class: new" in said


def test_confusions_and_suspects(folder, given):
    names = sorted(set(TRUE))
    matrix = metrics.confusion_matrix(TRUE, given[0], labels=names) * (1 - np.eye(4, dtype=int))
    pairs = read(folder / "out/confusions.csv")
    expected = {(names[a], names[b], matrix[a, b]) for a, b in zip(*matrix.nonzero(), strict=True)}
    assert set(map(tuple, pairs.values[:, :3])) == expected
    assert pairs["documents"].is_monotonic_decreasing
    suspects = pd.read_csv(folder / "out/suspect_labels.csv", keep_default_na=False)
    assert suspects.iloc[0, [0, 1, 2, 4]].tolist() == ["d0", "NA", "'=1+1", "'" + TEXTS[0]]
    assert len(suspects) == ((given[0] != TRUE) & (TRUE != "new")).sum()


def test_coverage_is_what_predict_accepts_of_the_new_texts(folder):
    decided = decide(load_model(folder / "m")[0], [f"\n{text}" for text in TEXTS[:-3]], 0.8)
    pairs = zip(decided, LABELS, strict=False)
    right = [own.labels == truth for own, truth in pairs if own.decision == "accept"]
    row = read(folder / "out/coverage.csv").set_index("precision").loc[0.8]
    assert 0 < len(right) < len(decided)
    assert row.iloc[:2].tolist() == pytest.approx([len(right) / len(decided), np.mean(right)])


def test_the_suspects_go_back_in_as_corrections(folder, tmp_path):
    suspects = pd.read_csv(folder / "out/suspect_labels.csv", dtype=str, keep_default_na=False)
    suspects.loc[0, "labels"] = suspects["suggested"][0]
    suspects.to_csv(tmp_path / "fixed.csv", index=False)
    flags = ["--corrections", tmp_path / "fixed.csv", "-o", tmp_path / "out"]
    said = call("evaluate", folder / "m", folder / "new.csv", *FLAGS, *flags)
    assert "1 changed, 0 added, 0 the same" in said
    assert read(tmp_path / "out/suspect_labels.csv")["id"].tolist() == suspects["id"][1:].tolist()


def test_the_page_shows_users_text_as_text(folder, given):
    page = html.parse(folder / "out/report.html").getroot()
    assert not page.xpath("//img") and len(page.xpath("//script")) == 1
    assert MARKUP in page.get_element_by_id("class-table").text_content()
    assert "=<script>x</script>" in page.get_element_by_id("suspects").text_content()
    accuracy = f"{metrics.accuracy_score(TRUE, given[0]):.3f}"
    assert page.get_element_by_id("verdict").findtext(".//big") == accuracy


def test_batches_and_cores_change_no_byte(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "_BATCH_TEXTS", 40)
    evaluate(folder, tmp_path, "--against", folder / "rival", "--cores", 2)
    for file in (folder / "out").iterdir():
        assert (tmp_path / file.name).read_bytes() == file.read_bytes()


def test_it_replaces_its_own_files_only_while_they_are_as_it_wrote_them(folder, tmp_path):
    out = shutil.copytree(folder / "out", tmp_path / "out")
    (out / "mine.txt").write_text("mine")
    write_table(tmp_path / "a.csv", TEXTS, LABELS, part=["test"] * 50 + ["train"] * 58)
    call("evaluate", folder / "m", tmp_path / "a.csv", *FLAGS, "-o", out, "--split", "part")
    assert read(out / "summary.csv")["documents"].tolist() == [50]
    assert (out / "mine.txt").exists() and not (out / "trained_on.csv").exists()
    with pytest.raises(ConceptbagError, match="is an input"):
        call("evaluate", folder / "m", out / "suspect_labels.csv", *FLAGS, "-o", out)
    (out / "suspect_labels.csv").write_text("mended")
    (tmp_path / "report.html").write_text("mine")
    for output, message in [
        (out, "suspect_labels.csv has been changed"),
        (tmp_path, "report.html is in the way"),
        (folder / "rival", "is a model's folder"),
        (folder / "m/check", "is a model's folder"),
        (folder / "new.csv", "is a file"),
    ]:
        with pytest.raises(ConceptbagError, match=message):
            evaluate(folder, output)


def test_a_failure_writes_nothing(folder, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr("conceptbag.report.folder.file_page", fail)
    with pytest.raises(ConceptbagError, match="Cannot write"):
        evaluate(folder, tmp_path / "out")
    with pytest.raises(ConceptbagError, match="has none of the labels of new.csv: d0; d1"):
        columns = ["--text", "body", "--labels", "id"]
        call("evaluate", folder / "m", folder / "new.csv", *columns, "-o", tmp_path / "out")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["1/auto", "2/candidate", "3/auto", "3/candidate"])
def test_earlier_models_of_every_kind_with_labels_as_ids_or_names(name, tmp_path):
    path = TESTS / f"auto/version-{name}"
    model = load_model(path)[0]
    classes = list(map(str, model.classes))
    if model.names:
        texts, labels = make_indexed(dict(list(make_vocabulary(12).items())[:10]), 40, seed=5)
    else:
        texts, labels = make_corpus(dict.fromkeys(classes, 12), seed=5, second_labels=0.4)
    spelt = dict(zip(classes, map(str.upper, model.names or ()), strict=False))
    cells = [[spelt.get(c, c) for c in own] if row % 2 else own for row, own in enumerate(labels)]
    write_table(tmp_path / "a.csv", texts, cells)
    said = call("evaluate", path, tmp_path / "a.csv", *FLAGS, "-o", tmp_path / "out")
    assert "cannot tell whether it was trained on" in said
    truth = MultiLabelBinarizer(classes=classes).fit_transform(labels)
    given = dense(model.rule(model.score([f"\n{text}" for text in texts])[0]))
    expected = metrics.precision_recall_fscore_support(truth, given, average="micro")[:3]
    summary = read(tmp_path / "out/summary.csv")
    assert summary.loc[0, ["micro_precision", "micro_recall", "micro_f1"]].tolist() == (
        pytest.approx(expected)
    )
    assert f"format version {name[0]}" in call("inspect", path)


def test_the_best_limit_and_threshold_score_as_predict_gives_them(tmp_path):
    model = TESTS / "auto/version-3/auto"
    texts, labels = make_indexed(dict(list(make_vocabulary(12).items())[:10]), 40, seed=5)
    write_table(tmp_path / "a.csv", ["", *texts[1:]], labels)
    said = call("evaluate", model, tmp_path / "a.csv", *FLAGS, "-o", tmp_path / "out")
    flags = re.search(r"--limit \d+ --threshold [\d.]+", said)[0]
    rows = call("predict", model, tmp_path / "a.csv", "--text", "body", *flags.split())
    cells = pd.read_csv(StringIO(rows), keep_default_na=False)["labels"]
    given = [set(cell.split(";")) - {"", "[]"} for cell in cells]
    both = MultiLabelBinarizer().fit_transform([*labels, *given])
    expected = metrics.precision_recall_fscore_support(
        both[:40], both[40:], average="samples", zero_division=0
    )
    (best,) = read(tmp_path / "out/limits.csv").query("best")[["precision", "recall", "f1"]].values
    assert best == pytest.approx(expected[:3])
    page = html.parse(tmp_path / "out/report.html").getroot()
    assert flags in page.get_element_by_id("limits").text_content()
    assert page.find_class("chosen")[0].text == f"{expected[2]:.3f}"


def test_a_rival_that_knows_the_classes_by_their_names_is_matched_by_them(tmp_path):
    names = dict(list(make_vocabulary(12).items())[:3])
    texts, labels = make_indexed(names, 40, most_labels=1)
    rival = AutoClassifier(members=["words"], n_jobs=1).fit(texts, [names[c] for (c,) in labels])
    rival.save(tmp_path / "rival")
    write_table(tmp_path / "a.csv", texts, labels)
    models = [TESTS / "auto/version-3/auto", "--against", tmp_path / "rival"]
    said = call("evaluate", *models, tmp_path / "a.csv", *FLAGS, "-o", tmp_path / "out")
    accuracy = rival.score(texts, [names[c] for (c,) in labels])
    assert read(tmp_path / "out/summary.csv")["micro_f1"][1] == pytest.approx(accuracy)
    assert "No labelled text is new" in said


def test_mesh_records_are_labelled_with_the_models_headings(tmp_path):
    texts, labels = make_corpus({"Myocarditis": 5, "Neoplasms": 5})
    AutoClassifier(members=["words"], n_jobs=1).fit(texts, np.ravel(labels)).save(tmp_path / "m")
    said = call("evaluate", tmp_path / "m", TESTS / "corpora/data/hearts.xml", "-o", tmp_path / "o")
    assert set(read(tmp_path / "o/classes.csv")["class"]) <= {"Myocarditis", "Neoplasms"}
    assert "too few texts or groups for an interval" in said
    assert "No estimate: only 10 different labelled texts" in call("inspect", tmp_path / "m")


def test_train_and_inspect_give_the_held_out_estimate(folder):
    model = load_model(folder / "m")[0]
    true, top = (dense(m).argmax(axis=1) for m in (model.held_out.labels, model.held_out.scores))
    weakest = model.classes[metrics.f1_score(true, top, average=None).argmin()]
    trained, inspected = (folder / "trained.txt").read_text(), call("inspect", folder / "m")
    for said in (trained, inspected):
        assert f"Micro-F1 {metrics.accuracy_score(true, top):.3f} (95% interval 0." in said
        assert f"The weakest classes:\n  {weakest}: " in said
    assert "=1+1 (id d30) against NA (id d75)" in trained
    assert "76 labelled documents of old.csv" in inspected and "NA (26); " in inspected
    assert all(note in inspected for note in model.notes)
