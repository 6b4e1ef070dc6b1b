"""The packed index of classes. tests/workflow/test_many_classes.py uses it in a browser."""

import base64
import json
import zlib

import numpy as np
import pandas as pd
import pytest

from conceptbag.report.lookup import packed_index


@pytest.fixture(scope="module")
def index():
    rng = np.random.default_rng(0)
    names = ["😀" + "".join(rng.choice(list("abcdefghijklmnop"), 30)) for _ in range(500)]
    table = pd.DataFrame({"id": [f"id{row}" for row in range(500)], "name": names})
    figures = dict.fromkeys(["precision", "recall", "f1", "gain"], np.nan)
    return table.assign(documents=range(500, 0, -1), status="rare", tp=0, fp=0, fn=0, **figures)


def unpacked(index, room):
    packed = packed_index(index, room)
    assert len(packed) <= room
    contents = json.loads(zlib.decompress(base64.b64decode(packed)))
    for key in ("id", "name"):
        texts = [b""]  # in the units that JavaScript counts
        for shared, rest in zip(*contents[key].values(), strict=True):
            texts.append(texts[-1][: 2 * shared] + rest.encode("utf-16-le"))
        contents[key] = [text.decode("utf-16-le") for text in texts[1:]]
    return dict(zip(contents["id"], contents["name"], strict=True)), contents


def test_names_are_cut_before_any_class_is_left_out(index):
    whole = dict(zip(index["id"], index["name"], strict=True))
    names, said = unpacked(index, 10**6)
    assert (names, said["cut"], said["left_out"]) == (whole, None, 0)
    names, said = unpacked(index, 12_000)
    assert names == {label: name[: said["cut"]] + "…" for label, name in whole.items()}
    names, said = unpacked(index, 3_000)
    assert 0 < said["left_out"] < 500 and names.keys() == set(index["id"][: -said["left_out"]])
