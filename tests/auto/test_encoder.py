"""With a tiny model made here, so that no download is needed."""

import shutil
import sys

import numpy as np
import pytest

from conceptbag import AutoClassifier
from conceptbag.arrays.labels import label_matrix
from conceptbag.errors import InputError, ModelError
from conceptbag.represent.encoder import Encoder
from invented import WORDS, class_words, make_indexed, make_vocabulary
from projects import Project
from toy_encoders import VECTORS, make_encoder, save_graph


@pytest.fixture
def folder(tmp_path):
    return make_encoder(tmp_path / "tiny model")


def test_with_no_settings_a_text_is_the_mean_of_its_first_256_token_vectors(folder):
    found = Encoder(str(folder))([" ".join(WORDS[:3]), " ".join(WORDS[:300]), ""], threads=2)
    for vector, count in zip(found, (3, 256), strict=False):
        mean = VECTORS[:count].mean(axis=0)
        assert vector == pytest.approx(mean / np.linalg.norm(mean), abs=1e-5)
    assert not found[2].any()


def test_swept_exported_and_as_a_member_with_the_corpus_encoded_once(folder):
    project = Project(
        folder.parent,
        representations=[
            {"kind": "encoder", "model": folder.name},
            {"kind": "boc", "context": "pretrained", "model": folder.name},
        ],
        auto={"encoder": folder.name},
        evaluation={"split": "holdout"},
    )
    by_word = "export/pretrained-tiny-model/svm-linear"
    said = project.build(
        "summary.csv", "model", "export/encoder-tiny-model/svm-linear", by_word
    ).stdout
    assert said.count("localrule find_word_vectors") == 1
    assert said.count("localrule encode_corpus") == 1
    assert project.table("summary.csv")["accuracy"].min() > 0.6
    for path in ("model", "export/encoder-tiny-model/svm-linear"):
        model = AutoClassifier.load(project.results / path)
        assert (
            model.classes_[model.model_.score([" ".join(class_words(2))])[0].argmax()] == "a/b $(c)"
        )
    assert "encoder" in set(project.table("model/members.csv")["member"])
    save_graph(folder / "model.onnx", table=-VECTORS)
    for path in ("model", "export/encoder-tiny-model/svm-linear"):
        with pytest.raises(ModelError, match="has changed"):
            AutoClassifier.load(project.results / path).predict(["a text"])
    shutil.rmtree(folder)
    model = AutoClassifier.load(project.results / by_word)
    assert model.suggest([" ".join(class_words(2))], 1)[0][0][0] == "a/b $(c)"


def test_an_incomplete_folder_and_a_missing_extra(folder, monkeypatch):
    (folder / "model.onnx").write_text("not a network")
    with pytest.raises(InputError, match="cannot be loaded"):
        Encoder(str(folder))
    (folder / "model.onnx").unlink()
    with pytest.raises(InputError, match="needs tokenizer.json, and model.onnx"):
        Encoder(str(folder))
    save_graph(folder / "model.onnx")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(InputError, match='extra "encoder"'):
        Encoder(str(folder))


def test_encoders_whose_names_end_alike_get_embeddings_of_their_own(folder):
    other = shutil.copytree(folder, folder.parent / "other" / folder.name)
    save_graph(other / "model.onnx", table=VECTORS[::-1])
    swept = [{"kind": "encoder", "model": f"other/{folder.name}"}]
    project = Project(folder.parent, representations=swept)
    project.config["studies"] = {
        "first": project.study | {"representations": [{"kind": "encoder", "model": folder.name}]},
        "s": project.study,
    }
    project.build("export/encoder-tiny-model/svm-linear")
    model = AutoClassifier.load(project.results / "export/encoder-tiny-model/svm-linear")
    truth = label_matrix(project.labels, model.classes_)
    assert (model.predict(project.texts) == truth).mean() > 0.9


@pytest.mark.usefixtures("brief_networks")
def test_an_encoder_is_a_member_of_the_ranking_model_too(folder, tmp_path):
    names = make_vocabulary(60)
    (tmp_path / "names.tsv").write_text("".join(f"{key}\t{name}\n" for key, name in names.items()))
    texts, labels = make_indexed(names, 80)
    model = AutoClassifier(encoder=folder, vocabulary=tmp_path / "names.tsv").fit(texts, labels)
    model.save(tmp_path / "model")
    assert "encoder" in model.class_members()["c0"]
    found = AutoClassifier.load(tmp_path / "model").suggest(names.values(), 1)
    assert np.mean([best == key for ((best, _),), key in zip(found, names, strict=True)]) > 0.8
    save_graph(folder / "model.onnx", table=-VECTORS)
    with pytest.raises(ModelError, match="has changed"):
        AutoClassifier.load(tmp_path / "model").predict(["a text"])
