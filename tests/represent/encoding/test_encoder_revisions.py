"""A changed encoder never changes a saved model's vectors."""

import hashlib
import json
import shutil
from types import SimpleNamespace

import numpy as np
import pytest

from conceptbag import AutoClassifier
from conceptbag.errors import InputError, ModelError
from conceptbag.represent.encoder import Encoder
from invented import WORDS, make_corpus
from toy_encoders import VECTORS, make_encoder, modules, save_graph, unit, write_files

hub = pytest.importorskip("huggingface_hub", reason='needs the extra "encoder"')

TEXTS, LABELS = make_corpus({3: 10, 7: 10})
FIRST_TOKEN = {"modules.json": modules("Pooling"), "1_Pooling/config.json": {"pooling_mode": "cls"}}


class Hub:
    """Stands in for the network. Files go into a cache that is laid out as the client's is."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.head, self.answers = folder, None, True
        self.cache = folder / "cache/models--some--model"
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(folder / "cache"))
        monkeypatch.setattr(hub, "model_info", self.model_info)
        monkeypatch.setattr(hub, "hf_hub_download", self.download)

    def publish(self, digit, **graph):
        self.head = digit * 40
        folder = make_encoder(self.folder / self.head, weights_file="weights.bin", **graph)
        write_files(folder, {"config.json": {}, "unused.safetensors": 0})
        return folder

    def model_info(self, model, **_):
        if not self.answers:
            raise ConnectionError
        files = filter(lambda file: file.is_file(), (self.folder / self.head).rglob("*"))
        names = [str(file.relative_to(self.folder / self.head)) for file in files]
        return SimpleNamespace(
            sha=self.head, siblings=[SimpleNamespace(rfilename=n) for n in names]
        )

    def download(self, model, name, revision=None):
        link = self.cache / "snapshots" / (revision or self.head) / name
        if not link.exists():
            self.model_info(model)
            contents = (self.folder / (revision or self.head) / name).read_bytes()
            blob = self.cache / "blobs" / hashlib.sha256(contents).hexdigest()
            for folder in (link.parent, blob.parent, self.cache / "refs"):
                folder.mkdir(parents=True, exist_ok=True)
            blob.write_bytes(contents)
            link.symlink_to(blob)
        if not revision:
            (self.cache / "refs/main").write_text(self.head)
        return str(link)


def fit_and_save(encoder, folder):
    model = AutoClassifier(members=[], encoder=str(encoder)).fit(TEXTS, np.ravel(LABELS))
    model.save(folder)
    return model.predict_proba(TEXTS)


def test_a_saved_model_fetches_its_own_revision_with_the_external_weights(tmp_path, monkeypatch):
    server = Hub(tmp_path, monkeypatch)
    server.publish("1")
    before = fit_and_save("some/model", tmp_path / "model")
    assert not list(server.cache.rglob("*.safetensors"))
    shutil.rmtree(server.cache)
    write_files(server.publish("2", table=-VECTORS), FIRST_TOKEN)
    assert (AutoClassifier.load(tmp_path / "model").predict_proba(TEXTS) == before).all()
    assert Encoder("some/model")([" ".join(WORDS[:2])])[0] == unit(-VECTORS[0])

    server.answers = False
    assert (AutoClassifier.load(tmp_path / "model").predict_proba(TEXTS) == before).all()
    assert Encoder("some/model")([" ".join(WORDS[:2])])[0] == unit(-VECTORS[0])
    shutil.rmtree(server.cache)
    with pytest.raises(InputError, match="at revision 1{40}, could not be fetched"):
        AutoClassifier.load(tmp_path / "model").predict(TEXTS)
    with pytest.raises(InputError, match="no folder, and could not be fetched"):
        Encoder("some/model")


def test_a_folder_whose_weights_have_changed_is_refused(tmp_path):
    folder = make_encoder(tmp_path / "encoder", weights_file="model.onnx_data")
    before = fit_and_save(folder, tmp_path / "model")
    write_files(folder, FIRST_TOKEN | {"README.md": "new"})
    assert (AutoClassifier.load(tmp_path / "model").predict_proba(TEXTS) == before).all()
    (folder / "model.onnx_data").write_bytes((-VECTORS).tobytes())
    with pytest.raises(ModelError, match="has changed since the model was trained"):
        AutoClassifier.load(tmp_path / "model").predict(TEXTS)
    (folder / "model.onnx_data").unlink()
    with pytest.raises(InputError, match="lacks model.onnx_data"):
        Encoder(str(folder))
    shutil.rmtree(folder)
    with pytest.raises(ModelError, match="no such folder"):
        AutoClassifier.load(tmp_path / "model").predict(TEXTS)


def test_a_model_of_version_3_still_takes_the_mean_of_256_tokens(tmp_path):
    folder, saved = make_encoder(tmp_path / "encoder"), tmp_path / "model"
    write_files(folder, FIRST_TOKEN | {"sentence_bert_config.json": {"max_seq_length": 9}})
    fit_and_save(folder, saved)
    description = json.loads((saved / "model.json").read_text())
    del description["contents"]["model"]["scorer"]["encoder_spec"]
    hashed = (saved / "arrays.npz").read_bytes() + json.dumps(description["contents"]).encode()
    description |= {"version": 3, "sha256": hashlib.sha256(hashed).hexdigest()}
    write_files(saved, {"model.json": description})
    save_graph(folder / "model.onnx", table=-VECTORS)
    AutoClassifier.load(saved).save(tmp_path / "again")
    for path in (saved, tmp_path / "again"):
        found = AutoClassifier.load(path).model_.embed([" ".join(WORDS[:300])])[0]
        assert found == unit(-VECTORS[:256].sum(axis=0))
