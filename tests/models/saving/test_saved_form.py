import hashlib
import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from conceptbag import AutoClassifier
from conceptbag.arrays.matrices import dense
from conceptbag.errors import ModelError
from conceptbag.learn.rules.held_out_scores import HeldOutScores
from conceptbag.models.saving.saved_form import VERSION, load_model, save_model
from conceptbag.text.tokenizer import Tokenizer
from invented import make_corpus
from projects import run

FIXTURES = Path(__file__).parents[2] / "auto"
TEXTS, LABELS = make_corpus({3: 10, 7: 10})


@pytest.fixture(scope="module")
def fitted():
    return AutoClassifier(members=["words", "characters", "clusters", "concepts"]).fit(
        TEXTS, np.ravel(LABELS)
    )


@pytest.fixture
def saved(fitted, tmp_path):
    fitted.save(tmp_path / "model")
    return tmp_path / "model"


def test_a_new_process_predicts_exactly_the_same(fitted, saved):
    code = "from conceptbag import AutoClassifier; model = AutoClassifier.load('model'); "
    code += f"print(model.predict_proba({TEXTS}).tolist())"
    assert (
        json.loads(run([sys.executable, "-c", code], saved.parent).stdout)
        == fitted.predict_proba(TEXTS).tolist()
    )
    loaded = AutoClassifier.load(saved)
    assert loaded.predict(TEXTS).dtype == fitted.predict(TEXTS).dtype
    assert loaded.get_params() == fitted.get_params()


@pytest.mark.parametrize(
    ("version", "kind"),
    [
        *product(range(1, VERSION + 1), ["auto", "candidate"]),
        *product([5], ["ranker", "names", "union"]),
    ],
)
def test_models_of_every_format_version_still_give_their_scores(version, kind, tmp_path):
    """Never write these files again: they stand for what users have saved."""
    folder = FIXTURES / f"version-{version}"
    expected = json.loads((folder / "expected.json").read_text())
    AutoClassifier.load(folder / kind).save(tmp_path / "again")
    for path in (folder / kind, tmp_path / "again"):
        model = load_model(path)[0]
        assert dense(model.score(expected["texts"])[0]) == pytest.approx(
            np.array(expected[kind]), abs=1e-5
        )
        assert (model.held_out is None) == (version == 1)
        assert (model.names is None) == (version < 3)
        assert bool(model.origin and model.origin.passages) == (version >= 5 and kind != "names")


@pytest.mark.parametrize("version", [2, 3, 4])
def test_held_out_scores_of_an_earlier_format_are_completed_on_loading(version):
    model = load_model(FIXTURES / f"version-{version}/candidate")[0]
    held_out, scores = model.held_out, model.held_out.scores.toarray()
    is_same = (scores[:, None] == scores).all(axis=2)
    assert ((held_out.groups[:, None] == held_out.groups) == is_same).all()
    assert (held_out.decisions.toarray() == model.rule(scores)).all()
    assert "Train it again for a fair estimate" in model.notes[-1]


def test_a_version_5_model_keeps_its_languages_notations_and_replacements():
    loaded = AutoClassifier.load(FIXTURES / "version-5/ranker")
    model = loaded.model_
    assert model.languages == ["en", "fi", "sme"]
    assert loaded.class_names("fi") == {label: f"{label}-nimi" for label in "abcd"}
    assert loaded.class_notations() == {"a": "1.10", "d": "4"}
    assert model.glossary.lookup(model.classes, model.names).ids_for("old") == ["b"]


def test_a_version_1_model_keeps_the_stop_words_that_it_was_fitted_with():
    """It split "don't" before it looked at the list, and so kept "don"."""
    tokenizer = load_model(FIXTURES / "version-1/auto")[0].scorer.tokenizer
    assert tokenizer("Don't run") == ["don", "run"]
    assert Tokenizer.for_language("english")("Don't run") == ["run"]


def test_held_out_scores_are_saved_for_the_likeliest_classes_and_the_true_ones(saved):
    held_out = load_model(saved)[0].held_out
    assert held_out.labels.toarray().tolist() == [[own == [3], own == [7]] for own in LABELS]
    assert held_out.scores.sum(axis=1) == pytest.approx(1)
    scores, labels = np.arange(30.0)[None, :], np.arange(30)[None, :] == 0
    kept = HeldOutScores.of(np.arange(1), scores, labels).scores
    assert kept.indices.tolist() == [0, *range(10, 30)]


@pytest.mark.parametrize(
    ("name", "harm"),
    [
        ("clusters.feature_map.factors.0.indices", lambda a: a + 10**6),
        ("clusters.feature_map.factors.0.indices", lambda a: -a),
        ("clusters.feature_map.factors.0.indptr", lambda a: np.where(a < a[-1], a, 0)),
        ("words.model.weights", lambda a: a[:-1]),
        ("words.model.weights", lambda a: a * np.nan),
        ("words.model.weights", lambda a: a[:, :1]),
        ("characters.model.squared_scales", lambda a: a[1:]),
        ("views.characters.hashes", lambda a: a[:-1]),
        ("views.characters.hashes", lambda a: a.astype(float)),
        ("rule.thresholds", lambda a: a[:1]),
    ],
)
def test_parts_that_do_not_fit_are_refused_even_with_a_right_checksum(saved, name, harm):
    assert_harm_is_refused(saved, name, harm)


@pytest.mark.parametrize(
    ("name", "harm"),
    [
        ("trees.0.parents", lambda a: a + 10**6),
        ("trees.1.biases", lambda a: a[:-1]),
        ("trees.0.weights.indices", lambda a: a + 10**6),
        ("names.stems.starts", lambda a: a * 2),
        ("spaces.0.scales.0", lambda a: a[:-1]),
        ("examples.spelt", lambda a: a[:-1]),
        ("scorer.common", lambda a: a + 10**6),
        ("networks.1.weights.0", lambda a: a[:-1]),
    ],
)
def test_so_are_a_rankers_whose_compiled_loops_would_trust_them(tmp_path, name, harm):
    assert_harm_is_refused(shutil.copytree(FIXTURES / "version-3/auto", tmp_path / "m"), name, harm)


def assert_harm_is_refused(saved, name, harm):
    arrays = dict(np.load(saved / "arrays.npz"))
    (key,) = (key for key in arrays if key.endswith(name))
    np.savez(saved / "arrays.npz", **arrays | {key: harm(arrays[key])})
    description = json.loads((saved / "model.json").read_text())
    hashed = (saved / "arrays.npz").read_bytes() + json.dumps(description["contents"]).encode()
    description["sha256"] = hashlib.sha256(hashed).hexdigest()
    (saved / "model.json").write_text(json.dumps(description))
    with pytest.raises(ModelError, match="damaged: its parts do not fit"):
        load_model(saved)


def test_a_model_that_is_loaded_during_saves_is_one_of_them_whole(tmp_path):
    models = [load_model(FIXTURES / "version-1" / kind)[0] for kind in ("auto", "candidate")]
    expected, folder = [model.score(TEXTS[:1])[0].tolist() for model in models], tmp_path / "m"
    save_model(folder, models[0])
    with ThreadPoolExecutor() as pool:
        saves = [
            pool.submit(lambda m: [save_model(folder, m) for _ in range(20)], m) for m in models
        ]
        while not all(save.done() for save in saves):
            assert load_model(folder)[0].score(TEXTS[:1])[0].tolist() in expected
    assert all(save.result() for save in saves)


def replace_in(path, old, new):
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new, 1))


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda f: shutil.rmtree(f), "not a saved model"),
        (lambda f: (f / "arrays.npz").unlink(), "damaged: arrays.npz is missing"),
        (
            lambda f: (f / "arrays.npz").write_bytes((f / "arrays.npz").read_bytes()[:-9]),
            "damaged.*checksum",
        ),
        (
            lambda f: replace_in(f / "model.json", b'"lowercase": true', b'"lowercase": false'),
            "damaged.*checksum",
        ),
        (lambda f: (f / "model.json").write_text('{"format'), "damaged: model.json"),
        (lambda f: (f / "model.json").write_text("[]"), "damaged: model.json"),
        (
            lambda f: replace_in(f / "model.json", b'"version": %d' % VERSION, b'"version": 99'),
            "version 99.*newer.*Upgrade",
        ),
    ],
)
def test_a_damaged_or_newer_model_is_refused(saved, harm, message):
    harm(saved)
    with pytest.raises(ModelError, match=message):
        AutoClassifier.load(saved)


def test_a_failed_save_leaves_the_old_model_whole(fitted, saved, monkeypatch):
    before = {path.name: path.read_bytes() for path in saved.iterdir()}

    def fail(file, array, **options):
        file.write(b"half")
        raise OSError("No space left on device")

    monkeypatch.setattr(np, "save", fail)
    with pytest.raises(OSError, match=f"Cannot write {saved}: No space"):
        fitted.save(saved)
    assert {path.name: path.read_bytes() for path in saved.iterdir()} == before
    assert list(saved.parent.iterdir()) == [saved]


def test_saving_replaces_a_model_but_nothing_else(fitted, saved):
    fitted.save(saved)
    (saved / "notes.txt").write_text("mine")
    with pytest.raises(ModelError, match="something other than a model"):
        fitted.save(saved)
    assert (saved / "notes.txt").read_text() == "mine"
