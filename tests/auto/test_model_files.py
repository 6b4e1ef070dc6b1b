import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

from conceptbag import AutoClassifier
from conceptbag.errors import ModelError
from invented import make_corpus
from projects import run

VERSION_1 = Path(__file__).parent / "version-1"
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


@pytest.mark.parametrize("kind", ["auto", "candidate"])
def test_models_of_format_version_1_still_give_their_scores(kind):
    """Never write these files again: they stand for what users have saved."""
    expected = json.loads((VERSION_1 / "expected.json").read_text())
    model = AutoClassifier.load(VERSION_1 / kind)
    assert model.model_.score(expected["texts"])[0] == pytest.approx(
        np.array(expected[kind]), abs=1e-5
    )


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
            lambda f: replace_in(f / "model.json", b'"version": 1', b'"version": 2'),
            "version 2.*newer.*Upgrade",
        ),
    ],
)
def test_a_damaged_or_newer_model_is_refused(saved, harm, message):
    harm(saved)
    with pytest.raises(ModelError, match=message):
        AutoClassifier.load(saved)


def test_a_failed_save_leaves_the_old_model_whole(fitted, saved, monkeypatch):
    before = {path.name: path.read_bytes() for path in saved.iterdir()}

    def fail(path, **arrays):
        path.write_bytes(b"half")
        raise OSError("No space left on device")

    monkeypatch.setattr(np, "savez_compressed", fail)
    with pytest.raises(OSError, match="No space"):
        fitted.save(saved)
    assert {path.name: path.read_bytes() for path in saved.iterdir()} == before
    assert list(saved.parent.iterdir()) == [saved]


def test_saving_replaces_a_model_but_nothing_else(fitted, saved):
    fitted.save(saved)
    (saved / "notes.txt").write_text("mine")
    with pytest.raises(ModelError, match="something other than a model"):
        fitted.save(saved)
    assert (saved / "notes.txt").read_text() == "mine"
