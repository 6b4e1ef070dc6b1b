"""Tiny encoders in ONNX form, so that no test needs a download."""

import json

import numpy as np
import pytest

from invented import WORDS

onnx = pytest.importorskip("onnx", reason='needs the extra "dev"')
tokenizers = pytest.importorskip("tokenizers", reason='needs the extra "encoder"')

TOKENS = [*WORDS, "[UNK]", "[CLS]", "[SEP]"]
VECTORS = np.random.default_rng(0).standard_normal((len(TOKENS), 64)).astype(np.float32)
node = onnx.helper.make_node


def make_encoder(folder, marks=False, **graph):
    """A token's vector is its row of VECTORS. `marks` puts [CLS] and [SEP] around a text."""
    folder.mkdir(parents=True)
    save_graph(folder / "model.onnx", **graph)
    numbers = {token: number for number, token in enumerate(TOKENS)}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordPiece(numbers, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    contents = json.loads(tokenizer.to_str())
    if marks:
        ends = {"cls": ["[CLS]", numbers["[CLS]"]], "sep": ["[SEP]", numbers["[SEP]"]]}
        contents["post_processor"] = {"type": "BertProcessing", **ends}
    write_files(folder, {"tokenizer.json": contents})
    return folder


def save_graph(
    path,
    table=VECTORS,
    nodes=None,
    inputs=None,
    outputs=("hidden",),
    shape=("texts", "tokens"),
    weights_file=None,
):
    make, types = onnx.helper, onnx.TensorProto
    graph = make.make_graph(
        nodes or [node("Gather", ["table", "input_ids"], ["hidden"])],
        "look-up",
        [
            make.make_tensor_value_info(name, getattr(types, kind), shape)
            for name, kind in (inputs or {"input_ids": "INT64"}).items()
        ],
        [make.make_tensor_value_info(name, types.FLOAT, None) for name in outputs],
        [onnx.numpy_helper.from_array(table, "table")],
    )
    model = make.make_model(graph, ir_version=9, opset_imports=[make.make_opsetid("", 17)])
    onnx.save(model, path, save_as_external_data=bool(weights_file), location=weights_file)


def write_files(folder, files):
    for name, contents in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(contents))


def modules(*kinds):
    """What modules.json holds for a network and the modules after it."""
    return [
        {"path": f"{i}_{kind}" * bool(i), "type": f"sentence_transformers.models.{kind}"}
        for i, kind in enumerate(["Transformer", *kinds])
    ]


def unit(vector):
    return pytest.approx(vector / np.linalg.norm(vector), abs=5e-5)
