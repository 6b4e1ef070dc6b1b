"""A model keeps its vocabulary's languages, notations and replacements."""

import json

import pytest

from conceptbag import AutoClassifier
from conceptbag.corpora.corpus import Corpus
from conceptbag.errors import ConfigError
from conceptbag.models.naming import with_model_ids
from invented import make_corpus

VOCABULARY = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <x:> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix dct: <http://purl.org/dc/terms/> .
:a a skos:Concept; skos:notation "1", "A"; skos:prefLabel "cars"@en, "autos"@en-US, "biillat"@sme .
:b a skos:Concept; skos:prefLabel "boats"@en, "båter"@nb, "båtar"@nn .
:old a skos:Concept; skos:prefLabel "ships"@en; owl:deprecated true; dct:isReplacedBy :b .
:gone a skos:Concept; owl:deprecated true .
"""


def fit(vocabulary, texts, labels):
    estimator = AutoClassifier("english", members=["bayes"], n_jobs=1, vocabulary=vocabulary)
    return estimator.fit(texts, labels)


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("glossary")
    (folder / "v.ttl").write_text(VOCABULARY)
    texts, labels = make_corpus({"A": 8, "x:old": 6, "x:gone": 3})
    fit(folder / "v.ttl", texts, [own[0] for own in labels]).save(folder / "model")
    (folder / "v.ttl").unlink()
    return AutoClassifier.load(folder / "model")


def test_a_deprecated_class_gives_its_examples_to_its_replacement(loaded):
    assert loaded.classes_.tolist() == ["x:a", "x:b"]
    assert loaded.model_.origin.class_sizes.tolist() == [8, 6]
    assert len(loaded.model_.origin.text_hashes) == 14  # the others are no negatives


@pytest.mark.parametrize(
    ("language", "names"),
    [
        (None, "cars boats"),
        ("eng", "cars boats"),
        ("en-us", "autos boats"),
        ("sme", "biillat boats"),
        ("se", "biillat boats"),
        ("nn", "cars båtar"),
        ("norwegian", "cars båter"),
    ],
)
def test_the_caller_picks_the_language(loaded, language, names):
    assert loaded.class_names(language) == dict(zip(["x:a", "x:b"], names.split(), strict=True))
    assert loaded.class_notations() == {"x:a": "1"}


def test_another_language_is_refused(loaded):
    with pytest.raises(ConfigError, match='"nb", "nn", "sme" only, and not in "fi"'):
        loaded.class_names("fi")


def test_a_file_to_evaluate_on_needs_no_vocabulary(loaded):
    labels = [["A", "biillat"], ["x:old"], ["Ships", "yeti"], ["x:gone"], [], None]
    corpus = Corpus([], [], [], labels, [], notes=[], sha256="")
    read = with_model_ids(corpus, loaded.model_)
    assert read.labels == [["x:a"], ["x:b"], ["x:b", "yeti"], None, [], None]
    assert read.notes == ["Deprecated labels with no replacement, dropped: 1."]


@pytest.mark.parametrize(
    ("vocabulary", "classes"),
    [("2\tcars\n10\tboats\n3\n", [2, 10]), ("a\tcars\t2\nb\tboats\t10\nc\t\t3\n", ["a", "b"])],
)
def test_numbers_stay_numbers_only_if_they_are_ids(tmp_path, vocabulary, classes):
    (tmp_path / "v.tsv").write_text(vocabulary)
    texts, labels = make_corpus({2: 5, 10: 5, 3: 2})
    assert fit(tmp_path / "v.tsv", texts, [own[0] for own in labels]).classes_.tolist() == classes


def test_plain_names_add_nothing_to_the_saved_form(tmp_path):
    (tmp_path / "v.tsv").write_text("a\tcars\nb\tboats\n")
    fit(tmp_path / "v.tsv", *make_corpus({"a": 5, "b": 5})).save(tmp_path / "m")
    assert (
        "glossary" not in json.loads((tmp_path / "m/model.json").read_text())["contents"]["model"]
    )
