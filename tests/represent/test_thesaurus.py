import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.preprocessing import normalize

from conceptbag import BagOfConcepts
from conceptbag.errors import ConfigError, InputError
from conceptbag.settings.config import parse_config

# Apples are both directly under Food, and under it by way of Fruit.
TREE = """Food;J01
Fruit;J01.100
Red Apples;J01.100.100
Red Apples;J01.200
Pears;J01.100.200
Tools;J02
Red Hammers;J02.100
Saws;J02.200
"""
TEXTS = ["apple pear", "red hammer", "pear", "cloud"]


@pytest.fixture
def tree(tmp_path):
    (tmp_path / "mtrees.bin").write_text(TREE)
    return tmp_path / "mtrees.bin"


def fitted(tree, texts=TEXTS, **keys):
    keys = {"reduce": "none", "language": "english", "min_documents": 1} | keys
    return BagOfConcepts("vocabulary", vocabulary=tree, **keys).fit(texts)


def assert_same_columns(found, expected):
    """In any order."""
    found, expected = (sorted(np.round(own.T, 4).tolist()) for own in (found.toarray(), expected))
    assert_allclose(found, expected, atol=2e-4)


def test_a_term_is_the_entries_that_it_names_and_half_as_much_for_each_step_up(tree):
    # The columns are Food, Fruit, Red Apples, Pears, Tools and Red Hammers. No term has Saws.
    vectors = {
        "apple": [0.5, 0.5, 1, 0, 0, 0],
        "pear": [0.25, 0.5, 0, 1, 0, 0],
        "red": [0.5, 0.5, 1, 0, 0.5, 1],
        "hammer": [0, 0, 0, 0, 0.5, 1],
        "cloud": [0] * 6,
    }
    unit = normalize(list(vectors.values()))
    both = np.log(4) * unit[0] + np.log(2) * unit[1]
    found = fitted(tree).transform([*vectors, "Apples and pears"])
    assert_same_columns(found, normalize([*unit, both]))


def test_a_term_keeps_its_heaviest_entries(tree, monkeypatch):
    monkeypatch.setattr("conceptbag.represent.thesaurus.MOST_ENTRIES_A_TERM", 2)
    assert_same_columns(fitted(tree, ["pear", "cloud"]).transform(["pear"]), normalize([[1, 0.5]]))


def test_the_nearest_concepts_are_those_of_the_tree_whatever_the_pooling(tree):
    concepts = fitted(tree, reduce="lsi", k=2, pooling="clustered", clusters=2)
    assert concepts.nearest_concepts("pear", 1)[0][0] == "apple"
    assert concepts.transform(TEXTS).shape == (4, len(concepts.get_feature_names_out())) == (4, 4)


def test_a_thesaurus_that_is_missing_or_names_no_term_is_refused(tree):
    with pytest.raises(InputError, match="No term .* is in any of the vocabulary's 7 names"):
        fitted(tree, ["cloud", "rain"])
    with pytest.raises(ConfigError, match="needs vocabulary, the file of a thesaurus"):
        fitted(None)
    union = {"kind": "union", "of": ["bow", {"kind": "boc", "context": "vocabulary"}]}
    corpus = {"path": "a.csv", "text": "text", "labels": "label"}
    config = {"corpora": {"c": corpus}, "studies": {"s": {"corpus": "c", "representations": union}}}
    with pytest.raises(ConfigError, match="Set corpora.c.vocabulary"):
        parse_config(config)
