"""The automatic model with many classes, or with a vocabulary."""

import csv
import io
import pickle
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array
from typer.testing import CliRunner

from conceptbag import AutoClassifier
from conceptbag.arrays.labels import classes_of, label_matrix, sparse_labels
from conceptbag.auto.inner_folds import folds_for_ranking
from conceptbag.auto.parts import text_parts
from conceptbag.auto.ranking.beam import Beam
from conceptbag.auto.ranking.names import fit_names
from conceptbag.cli.main import app
from conceptbag.corpora.ties import Ties
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.errors import InputError, LimitError
from conceptbag.models.fitting import form
from conceptbag.models.fitting.auto import fit_auto
from conceptbag.models.naming import known_classes
from conceptbag.text.chunks import ChunkReader
from conceptbag.text.tokenizer import Tokenizer
from invented import WORDS, make_corpus, make_indexed, make_vocabulary, write_table

NAMES = make_vocabulary(450)
TEXTS, LABELS = make_indexed(NAMES, 700)
NEW_TEXTS, NEW_LABELS = make_indexed(NAMES, 400, seed=1)
SIZES = Counter(label for own in LABELS for label in own)


def write_names(path, names):
    path.write_text("".join(f"<{key}>\t{name}\n" for key, name in names.items()))
    return path


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    vocabulary = write_names(tmp_path_factory.mktemp("names") / "names.tsv", NAMES)
    return AutoClassifier(vocabulary=vocabulary, n_jobs=2).fit(TEXTS, LABELS)


@pytest.mark.parametrize("examples", [0, 1])
def test_a_class_with_no_example_or_one_is_given(fitted, examples):
    found = [
        label in given
        for given, own in zip(fitted.predict(NEW_TEXTS), NEW_LABELS, strict=True)
        for label in own
        if SIZES[label] == examples
    ]
    assert len(found) > 30 and np.mean(found) > 0.6


def test_probabilities_are_calibrated_and_labels_as_many_as_the_true_ones(fitted):
    probabilities = fitted.predict_proba(NEW_TEXTS)
    truth = label_matrix(NEW_LABELS, fitted.classes_)
    for low, high in ((1e-4, 0.1), (0.1, 0.9), (0.9, 1.1)):
        cells = (low <= probabilities) & (probabilities < high)
        assert abs((probabilities - truth)[cells].sum()) < 0.02 * truth.sum()
    assert sum(map(len, fitted.predict(NEW_TEXTS))) == pytest.approx(truth.sum(), rel=0.15)
    (first, score), *rest = fitted.suggest(NEW_TEXTS[:1], 3)[0]
    assert (first, len(rest)) == (fitted.classes_[probabilities[0].argmax()], 2)
    assert score == pytest.approx(probabilities[0].max(), abs=1e-5)


def test_threads_batches_saving_and_pickling_change_nothing(fitted, tmp_path):
    expected = fitted.predict_proba(NEW_TEXTS)
    fitted.save(tmp_path / "model")
    others = [AutoClassifier.load(tmp_path / "model"), pickle.loads(pickle.dumps(fitted))]
    others.append(AutoClassifier(vocabulary=fitted.vocabulary, n_jobs=1).fit(TEXTS, LABELS))
    for other in others:
        assert (other.predict_proba(NEW_TEXTS) == expected).all()
        assert other.predict(NEW_TEXTS[:9]) == fitted.predict(NEW_TEXTS[:9])
    assert fitted.predict_proba(NEW_TEXTS[5:6]) == pytest.approx(expected[5:6], abs=1e-5)
    assert fitted.predict([]) == [] and all(fitted.predict(["", "unheard"]))


def test_a_narrow_beam_leaves_the_likely_classes_as_they_are(fitted):
    ranker = fitted.model_.scorer
    narrow, widest = (
        replace(ranker, beam=beam).score(NEW_TEXTS)[0].toarray()
        for beam in (Beam(budget=300), Beam(budget=None, least_log_odds=-np.inf))
    )
    assert (narrow != widest).any()
    assert ((narrow > 0.5) != (widest > 0.5)).sum() < 0.02 * (widest > 0.5).sum()


def test_a_name_explains_its_class_even_off_the_shortlist(fitted):
    text = f"{WORDS[0]} {NAMES['c440']} {WORDS[1]}"
    assert fitted.explain(text, "c440")[0][0] in NAMES["c440"].split()
    assert len(fitted.explain("", "c441")) == 0
    assert sum(fitted.class_members()["c440"].values()) == pytest.approx(1, abs=1e-4)


def test_many_single_labels_need_no_vocabulary(monkeypatch):
    names = {name.replace(" ", "_"): name for name in NAMES.values()}
    texts, labels = make_indexed(names, 1200, most_labels=1)
    monkeypatch.setattr(form, "_MOST_STACKED_WITH_ONE_LABEL", 100)
    model = AutoClassifier().fit(texts[:1000], np.ravel(labels[:1000]))
    assert "trees" in model.class_members()[model.classes_[0]]
    assert model.predict_proba(texts[1000:]).sum(axis=1) == pytest.approx(1)
    known = np.isin(np.ravel(labels[1000:]), model.classes_)
    assert (model.predict(texts[1000:]) == np.ravel(labels[1000:]))[known].mean() > 0.85


def test_train_and_predict_show_names_and_give_a_class_that_no_document_has(tmp_path, monkeypatch):
    """Every class that has documents has many, so none is new in an inner fold by chance."""
    monkeypatch.chdir(tmp_path)
    names = {key: NAMES[key] for key in list(NAMES)[:200:10]}
    write_table(tmp_path / "old.csv", *make_indexed(names, 500))
    write_names(tmp_path / "names.tsv", names | {"new": f"=;{NAMES['c449']}"})
    flags = "--text body --labels tags --label-separator ; --vocabulary names.tsv -o model"
    assert CliRunner().invoke(app, ["train", "old.csv", *flags.split()]).exit_code == 0
    (tmp_path / "new.txt").write_text(f"{' '.join(WORDS[:12])} {NAMES['c449']}\n")
    output = CliRunner().invoke(app, ["predict", "model", "new.txt", "--top-k", "1"]).stdout
    (row,) = csv.DictReader(io.StringIO(output))
    assert (row["labels"], row["label_1"]) == ("new", "new")
    assert (row["names"], row["name_1"]) == (f"'= {NAMES['c449']}", f"'=;{NAMES['c449']}")


def test_a_parent_with_no_example_and_no_telling_name_is_given_for_its_child():
    rng = np.random.default_rng(0)
    ids = [f"{kind}{number}" for kind in "cp" for number in range(300)]
    broader = csr_array((np.ones(300), (np.arange(300), np.arange(300, 600))), shape=(600, 600))
    names = [WORDS[300 + number] for number in range(300)] + ["the"] * 300
    vocabulary = Vocabulary(ids, names, [[]] * 600, broader, np.ones(600, bool))
    numbers = rng.integers(280, size=400).tolist() + list(range(280, 300))
    texts = [" ".join([*rng.choice(WORDS[:200], 8), names[number]]) for number in numbers]
    labels = [[f"c{number}", f"p{number}"] for number in numbers]
    classes = classes_of(labels[:400])
    truth = sparse_labels(labels[:400], classes)
    model = fit_auto(texts[:400], truth, classes, language="english", vocabulary=vocabulary)
    given = model.rule(model.score_all(texts[400:])).toarray()
    assert (given == label_matrix(labels[400:], model.classes)).all(axis=1).mean() > 0.8


def test_the_share_of_a_name_is_that_of_its_best_synonym():
    read = ChunkReader(Tokenizer.for_language("english").tokens)
    texts = text_parts(["heart attacks", "a myocardial attack", "infarction of the heart"], read)
    classes = [["Myocardial Infarction", "heart attack"], ["Kidney"], ["the"]]
    names = fit_names(classes, texts, read)
    pairs = csr_array(np.ones((3, 3)))
    held = {kind: own.held(own.frequencies(texts).sign(), pairs) for kind, own in names.items()}
    assert held["stems"] == pytest.approx([1, 0, 0, 0.5, 0, 0, 0.5, 0, 0])
    assert held["phrases"][::3] == pytest.approx([1, 0, 0], abs=0.01)


@pytest.mark.parametrize("ranks", [False, True])
@pytest.mark.usefixtures("brief_networks")
def test_a_short_text_of_strange_words_has_no_known_term(ranks):
    texts, labels = make_corpus({"a": 15, "b": 15})
    classes = classes_of(labels)
    model = fit_auto(texts, sparse_labels(labels, classes), classes, ranks=ranks, language="none")
    strange, familiar = model.scorer.score(["xyzzy", texts[0]])[1]
    assert strange == 0 and familiar > 10


def test_a_label_is_read_as_words():
    names = known_classes(["card_arrival", "lostCard", "mRNA", 7], None).names
    assert names == [["card arrival"], ["lost Card"], ["mRNA"], ["7"]]


def test_no_inner_fold_is_judged_by_members_that_saw_it_or_its_copies():
    groups = np.arange(len(LABELS)) // 2
    folds = folds_for_ranking(sparse_labels(LABELS, list(NAMES)), Ties(groups), 0)
    assert sum(held_out for _, held_out in folds).tolist() == [1] * len(LABELS)
    assert not any(np.isin(groups[held_out], groups[used]).any() for used, held_out in folds)


@pytest.mark.parametrize(
    ("texts", "labels"),
    [
        (["apple pie", "stone wall"], ["c0", "c1"]),
        (["same words here", "same words here"], ["c0", "c1"]),
        (["the", "apple", ""], [["c0"], [], ["c0", "x"]]),
    ],
)
def test_the_least_data_still_gives_a_model(texts, labels, tmp_path):
    vocabulary = write_names(tmp_path / "names.tsv", {"c0": "the", "c1": "of", "c2": "42"})
    AutoClassifier(vocabulary=vocabulary).fit(texts, labels).save(tmp_path / "model")
    probabilities = AutoClassifier.load(tmp_path / "model").predict_proba([*texts, "new"])
    assert ((probabilities >= 0) & (probabilities <= 1)).all() and probabilities.any(axis=1).all()


@pytest.mark.usefixtures("brief_networks")
def test_labels_in_python_become_ids_as_a_files_do(tmp_path):
    texts, labels = make_corpus({"<x:1>": 6, "Dogs": 6, "x:2": 6, "elf": 6})
    vocabulary = write_names(tmp_path / "names.tsv", {"x:1": "cats", "x:2": "dogs"})
    with pytest.warns(UserWarning, match="lacks 1 labels of y: elf"):
        model = AutoClassifier(vocabulary=vocabulary).fit(texts, labels)
    assert model.classes_.tolist() == ["elf", "x:1", "x:2"]
    assert model.score(texts[5:8], [["x:1"], ["x:2"], ["elf"]]) == pytest.approx(2 / 3)
    with pytest.raises(InputError, match="has none of the 2 labels"):
        model.fit(texts[:2], ["a", "b"])


@pytest.mark.usefixtures("brief_networks")
def test_a_matrix_keeps_its_columns_whatever_the_vocabulary_has(tmp_path):
    texts, labels = make_corpus({"a": 10, "b": 10})
    vocabulary = write_names(tmp_path / "names.tsv", {"0": "one", "1": "two", "2": "three"})
    model = AutoClassifier(vocabulary=vocabulary).fit(texts, label_matrix(labels, "ab"))
    assert model.predict(texts).shape == (20, 2) and model.model_.names == ["one", "two"]


@pytest.mark.parametrize(
    ("classes", "members", "message"),
    [(500_001, None, "limit is 500,000"), (2001, ["words"], "Leave members out")],
)
def test_too_many_classes_are_refused(classes, members, message):
    with pytest.raises(LimitError, match=message):
        AutoClassifier(members=members).fit(["a", "b"], csr_array(np.eye(2, classes)))
