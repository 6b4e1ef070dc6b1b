import json
from collections import Counter

import pyarrow.parquet as pq
import pytest

from conceptbag.corpora import build
from conceptbag.corpora.corpus import read_corpus
from conceptbag.corpora.raw.sources import Source
from conceptbag.errors import InputError
from conceptbag.settings.corpus import CorpusSettings

SETTINGS = CorpusSettings(text="text", labels="label")


def test_the_stored_corpus_is_the_loaded_one(write, tmp_path, monkeypatch):
    monkeypatch.setattr(build, "_BATCH_DOCUMENTS", 2)
    path, target = write("a.csv", "text,label\nx,\ny,\n,a\nz,[]\né,b\n"), tmp_path / "c.parquet"
    build.build_corpus("mine", SETTINGS, Source([path]), target)
    corpus = read_corpus(target)
    assert corpus == build.load_corpus("mine", SETTINGS, Source([path]))
    assert corpus.labels == [None, None, ["a"], [], ["b"]]
    schema = pq.read_schema(target)
    assert schema.names == ["id", "title", "text", "labels", "split"]
    assert json.loads(schema.metadata[b"conceptbag"])["sha256"] == corpus.sha256


def test_the_hash_tells_unlabelled_from_negative(load, write):
    hashes = {
        load(write("a.csv", f"text,label\nx,{cell}\n"), text="text", labels="label").sha256
        for cell in ("", "[]", "a")
    }
    assert len(hashes) == 3


def test_a_failed_build_leaves_the_old_corpus(write, tmp_path):
    target = write("out/c.parquet", "old")
    path = write("a.csv", "text,label\n" + "x,a\n" * 200 + "x,y,z\n")
    with pytest.raises(InputError, match="Line 202.*set --delimiter"):
        build.build_corpus(None, SETTINGS, Source([path]), target)
    assert [file.read_text() for file in target.parent.iterdir()] == ["old"]


@pytest.fixture
def draw(load, write):
    rows = [f"{label} {number % 8},{label}" for label in "ab" for number in range(16)]

    def draw(order=1, **sample):
        path = write("a.csv", "\n".join(["text,label", "both,a|b", *rows[::order]]))
        return load(path, text="text", labels="label", label_separator="|", sample=sample)

    return draw


def labelled(corpus):
    return {text for text, labels in zip(corpus.texts, corpus.labels, strict=True) if labels}


def test_a_sample_has_distinct_single_label_texts(draw):
    corpus = draw(per_class=3, unlabelled_per_class=4)
    kinds = Counter(zip((text[0] for text in corpus.texts), map(str, corpus.labels), strict=True))
    assert kinds == {("a", "['a']"): 3, ("b", "['b']"): 3, ("a", "None"): 4, ("b", "None"): 4}
    assert len(set(corpus.texts)) == 14


def test_only_the_seed_changes_the_labelled_draw(draw):
    first = labelled(draw(per_class=3))
    assert first == labelled(draw(order=-1, per_class=3, unlabelled_per_class=4))
    assert first != labelled(draw(per_class=3, seed=1))


def test_a_short_class_is_named(draw):
    assert draw(per_class=9).notes[-1].endswith("9 documents asked for: a (8); b (8).")


def test_test_documents_are_not_drawn_as_unlabelled(load, write):
    path = write("a.csv", "text,label,part\nx,a,test\ny,a,test\n")
    sample = {"per_class": 1, "unlabelled_per_class": 1}
    assert load(path, text="text", labels="label", split="part", sample=sample).labels == [["a"]]
