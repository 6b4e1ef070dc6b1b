"""An encoder is read as its own files say."""

import sys

import numpy as np
import pytest

from conceptbag.errors import InputError
from conceptbag.represent.encoder import Encoder
from invented import WORDS
from toy_encoders import VECTORS, make_encoder, modules, node, unit, write_files

A, B, C, D = VECTORS[:4]
UNKNOWN, CLS, SEP = VECTORS[-3:]


def words(count, start=0):
    return " ".join(WORDS[start : start + count])


def encode(folder, text, files=None):
    write_files(folder, files or {})
    return Encoder(str(folder))([text])[0]


def pooled(**config):
    return {"modules.json": modules("Pooling", "Normalize"), "1_Pooling/config.json": config}


@pytest.fixture
def folder(tmp_path):
    return make_encoder(tmp_path / "m")


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, A),
        ({"pooling_mode": "lasttoken"}, C),
        ({"pooling_mode_max_tokens": True}, np.maximum(np.maximum(A, B), C)),
        ({"pooling_mode": ["weightedmean", "cls"]}, np.r_[(A + 2 * B + 3 * C) / 6, A]),
        (
            {"pooling_mode_lasttoken": True, "pooling_mode_mean_sqrt_len_tokens": True},
            np.r_[(A + B + C) / 3**0.5, C],
        ),
        ({"pooling_mode": ["mean", "cls"]}, np.r_[(A + B + C) / 3, A]),
    ],
)
def test_pooling(folder, config, expected):
    assert encode(folder, words(3), pooled(**config)) == unit(expected)


@pytest.mark.parametrize(
    ("prompts", "default", "expected"),
    [
        ({"a": words(1, 1), "classification": words(1, 2)}, "a", A + B),
        ({"query": words(1, 1), "Classification": words(1, 2)}, None, A + C),
        ({"query": words(1, 1), "passage": words(1, 2)}, None, A + B),
        ({"query": words(1, 1), "document": ""}, None, A),
    ],
)
def test_which_prompt_a_classifier_takes(folder, prompts, default, expected):
    config = {"prompts": {k: v and f"{v} " for k, v in prompts.items()}}
    files = {"config_sentence_transformers.json": config | {"default_prompt_name": default}}
    assert encode(folder, words(1), files) == unit(expected)


@pytest.mark.parametrize(("marks", "expected"), [(False, 3 * A), (True, 4 * A + 5 * SEP)])
def test_a_prompt_that_is_not_pooled_still_takes_up_positions(tmp_path, marks, expected):
    config = {"prompts": {"p": f"{words(2, 1)} "}, "default_prompt_name": "p"}
    files = pooled(pooling_mode="weightedmean", include_prompt=False)
    files["config_sentence_transformers.json"] = config
    assert encode(make_encoder(tmp_path / "m", marks), words(1), files) == unit(expected)


@pytest.mark.parametrize(
    ("own", "tokenizer", "network", "kept"),
    [
        ({"max_seq_length": 4}, {"model_max_length": 3}, {}, slice(4)),
        ({}, {"model_max_length": 3}, {"max_position_embeddings": 5}, slice(3)),
        ({}, {"model_max_length": 10**30}, {"max_position_embeddings": 5}, slice(5)),
        ({}, {}, {"max_position_embeddings": 5, "model_type": "roberta"}, slice(3)),
        ({}, {"model_max_length": 3, "truncation_side": "left"}, {}, slice(5, 8)),
    ],
)
def test_length(folder, own, tokenizer, network, kept):
    names = ("sentence_bert_config.json", "tokenizer_config.json", "config.json")
    files = dict(zip(names, (own, tokenizer, network), strict=True))
    assert encode(folder, words(8), files) == unit(VECTORS[kept].sum(axis=0))


def test_a_long_limit_reads_more_characters(folder):
    text = f"{WORDS[0]} " * 2000 + f"{WORDS[1]} " * 2000
    files = {"sentence_bert_config.json": {"max_seq_length": 3000}}
    assert encode(folder, text, files) == unit(2 * A + B)


def test_lower_case_fewer_dimensions_and_a_language_models_last_token(folder):
    assert encode(folder, words(2).upper()) == unit(UNKNOWN)
    files = {
        "sentence_bert_config.json": {"do_lower_case": True},
        "config_sentence_transformers.json": {"truncate_dim": 8},
        "config.json": {"architectures": ["Qwen3ForCausalLM"]},
    }
    assert encode(folder, words(2).upper(), files) == unit(B[:8])


def test_a_graph_gets_the_inputs_that_it_asks_for_in_their_types(tmp_path):
    nodes = [
        node("Cast", ["attention_mask"], ["mask"], to=6),
        node("Add", ["input_ids", "position_ids"], ["moved"]),
        node("Add", ["moved", "token_type_ids"], ["typed"]),
        node("Mul", ["typed", "mask"], ["rows"]),
        node("Gather", ["table", "rows"], ["hidden"]),
    ]
    inputs = dict.fromkeys(["input_ids", "position_ids", "token_type_ids"], "INT32")
    folder = make_encoder(tmp_path / "m", nodes=nodes, inputs=inputs | {"attention_mask": "FLOAT"})
    assert encode(folder, words(2, 1)) == unit(B + D)
    late = {"config.json": {"model_type": "xlm-roberta", "pad_token_id": 1}}
    assert encode(folder, words(1, 1), late) == unit(D)


def test_the_output_is_chosen_by_its_name(tmp_path):
    nodes = [
        node("Gather", ["table", "input_ids"], ["last_hidden_state"]),
        node("ReduceMin", ["last_hidden_state"], ["pooler_output"], axes=[1], keepdims=0),
        node("ReduceMax", ["last_hidden_state"], ["sentence_embedding"], axes=[1], keepdims=0),
    ]
    outputs = ["pooler_output", "last_hidden_state", "sentence_embedding"]
    folder = make_encoder(tmp_path / "m", nodes=nodes, outputs=outputs)
    assert encode(folder, words(2)) == unit(np.maximum(A, B))
    assert encode(folder, words(2), pooled(pooling_mode="cls")) == unit(A)


@pytest.mark.parametrize("shape", [("texts", "tokens"), (1, "tokens"), (2, 6)])
def test_batches_keep_the_texts_order_on_any_number_of_threads(tmp_path, shape, monkeypatch):
    monkeypatch.setattr("conceptbag.represent.encoder._TEXTS_SORTED_AT_ONCE", 70)
    encoder = Encoder(str(make_encoder(tmp_path / "m", shape=shape)))
    spans = [(1 + start % 5, start) for start in range(150)]
    found = encoder([words(*span) for span in spans], threads=3)
    for vector, (count, start) in zip(found, spans, strict=True):
        assert vector == unit(VECTORS[start : start + count].sum(axis=0))
    assert (found == encoder([words(*span) for span in spans])).all()
    assert encoder([]).shape == (0, 64)


def test_a_text_is_not_quantised_together_with_its_neighbours(tmp_path):
    nodes = [
        node("Gather", ["table", "input_ids"], ["exact"]),
        node("DynamicQuantizeLinear", ["exact"], ["bytes", "scale", "zero"]),
        node("DequantizeLinear", ["bytes", "scale", "zero"], ["hidden"]),
    ]
    encoder = Encoder(str(make_encoder(tmp_path / "m", nodes=nodes)))
    assert (encoder(WORDS[:50])[0] == encoder(WORDS[:1])[0]).all()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"modules.json": modules("Dense")}, "modules Transformer, Dense.*no model.safetensors"),
        ({"modules.json": modules("Dense"), "model.safetensors": 0}, '"sentence-transformers"'),
        ({"modules.json": [{"path": "", "type": "own.Transformer"}]}, "code of its own"),
        ({"modules.json": modules("Pooling")}, "lacks 1_Pooling/config.json"),
        ({"modules.json": [{}]}, "not as sentence-transformers writes"),
        ({"config.json": []}, "config.json of the encoder .* cannot be read"),
        (pooled(pooling_mode="median"), 'pooling "median"'),
        ({"config_sentence_transformers.json": {"model_type": "CrossEncoder"}}, "a CrossEncoder"),
    ],
)
def test_what_cannot_be_honoured_is_refused(folder, files, message, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(InputError, match=message):
        encode(folder, "", files)


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        ({"inputs": {"input_ids": "INT64", "pixels": "FLOAT"}}, "takes input_ids, pixels"),
        (
            {"nodes": [node("Gather", ["table", "input_ids"], ["logits"])], "outputs": ["logits"]},
            "gives logits",
        ),
        ({"table": VECTORS * np.nan}, "not a number"),
        ({"table": VECTORS[:1]}, "fails on a text of 2 tokens"),
    ],
)
def test_so_is_a_graph_that_is_no_encoder(tmp_path, graph, message):
    with pytest.raises(InputError, match=message):
        encode(make_encoder(tmp_path / "m", **graph), words(2))
