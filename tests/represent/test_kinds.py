from dataclasses import dataclass

import pytest

from conceptbag import WordClusters
from conceptbag.errors import ConfigError
from conceptbag.represent.kinds.words import Words
from conceptbag.settings.sweep import sweep_representations


def test_a_kind_of_terms_with_a_transform_of_its_own_is_not_exported():
    @dataclass(frozen=True)
    class Doubled(Words):
        def transform(self, documents, fitted):
            return 2 * super().transform(documents, fitted)

    Words().check_exportable()
    with pytest.raises(ConfigError, match="could not run this representation's own transform"):
        Doubled().check_exportable()


def test_two_models_of_one_name_are_both_named():
    entry = {"kind": "boc", "context": "pretrained", "model": ["a/x.vec", "b/x.vec"]}
    with pytest.raises(ConfigError, match='a/x.vec and b/x.vec of model .* "pretrained-x.vec"'):
        sweep_representations([entry], "here")


def test_clusters_are_weighted_once():
    """Both clusters are in half of the texts, so the weights are 1 + ln(count), at unit length."""
    texts = ["apple pear", "apple pear", "hammer nail", "hammer nail"]
    clusters = WordClusters(2, "tf-idf", "none").fit(texts, list("aabb"))
    weights = sorted(clusters.transform(["apple pear pear nail"]).data)
    assert weights == pytest.approx([0.4302, 0.9028], abs=1e-4)
