"""Beside sentence-transformers itself, on a tiny network with random weights."""

import numpy as np
import pytest

from conceptbag.errors import ModelError
from conceptbag.represent.encoder import Encoder
from invented import WORDS
from toy_encoders import TOKENS, make_encoder, modules, save_graph, write_files

library = pytest.importorskip(
    "sentence_transformers", reason='needs the extra "sentence-transformers"'
)
transformers = pytest.importorskip("transformers")

TEXTS = [" ".join(WORDS[start : start + start % 12]).upper() for start in range(40)]
MODES = ["cls", "max", "mean", "mean_sqrt_len_tokens", "weightedmean", "lasttoken"]


@pytest.fixture
def folder(tmp_path):
    """With no layers and no positions, the network is a table, and so has a twin in ONNX."""
    folder = make_encoder(tmp_path / "m", marks=True)
    sizes = {"hidden_size": 12, "num_hidden_layers": 0, "max_position_embeddings": 20}
    network = transformers.BertModel(transformers.BertConfig(vocab_size=len(TOKENS), **sizes))
    parts = network.eval().embeddings
    parts.position_embeddings.weight.data.zero_()
    parts.token_type_embeddings.weight.data.zero_()
    network.save_pretrained(folder)
    table = parts.LayerNorm(parts.word_embeddings.weight).detach().numpy()
    save_graph(folder / "model.onnx", table=table)
    marks = {"pad_token": "[UNK]", "cls_token": "[CLS]", "sep_token": "[SEP]"}
    prompts = {"prompts": {"p": f"{WORDS[50]} {WORDS[51]} "}, "default_prompt_name": "p"}
    pooling = {"embedding_dimension": 12, "pooling_mode": MODES, "include_prompt": False}
    files = {
        "modules.json": [own | {"name": own["type"][29:]} for own in modules("Pooling")],
        "1_Pooling/config.json": pooling,
        "tokenizer_config.json": marks | {"tokenizer_class": "PreTrainedTokenizerFast"},
        "sentence_bert_config.json": {"max_seq_length": 10, "do_lower_case": True},
        "config_sentence_transformers.json": prompts,
    }
    write_files(folder, files)
    return folder


def assert_same_vectors(folder, runtime):
    encoder, theirs = Encoder(str(folder)), library.SentenceTransformer(str(folder))
    assert encoder.spec["runtime"] == runtime
    found = encoder(TEXTS, threads=2)
    assert found == pytest.approx(theirs.encode(TEXTS, normalize_embeddings=True), abs=1e-5)
    assert np.array_equal(found, Encoder(str(folder), encoder.spec)(TEXTS))
    return encoder.spec


def test_both_runtimes_give_the_librarys_vectors(folder):
    assert_same_vectors(folder, "onnx")
    (folder / "model.onnx").unlink()
    assert_same_vectors(folder, "sentence-transformers")


def test_a_dense_module_is_left_to_the_library_and_is_part_of_the_hash(folder):
    from sentence_transformers.base.modules import Dense

    model = library.SentenceTransformer(str(folder))
    model.append(Dense(12 * len(MODES), 5))
    model.save(str(folder), create_model_card=False)
    spec = assert_same_vectors(folder, "sentence-transformers")
    Dense(12 * len(MODES), 5).save(str(folder / "2_Dense"))
    with pytest.raises(ModelError, match="has changed"):
        Encoder(str(folder), spec)
