from dataclasses import dataclass

import pytest

from conceptbag import WordClusters
from conceptbag.errors import ConfigError
from conceptbag.represent.kinds.words import Words
from conceptbag.represent.steps import with_their_needs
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


def test_pooling_and_association_are_named_and_share_their_steps():
    entry = {"kind": "boc", "association": ["counts", "ppmi"], "reduce": "lsi", "k": 300}
    swept = sweep_representations(entry | {"pooling": ["sum", "max", "clustered"]}, "here")
    wholes = ("dor_lsi-k300", "dor-ppmi_lsi-k300")
    names = [whole + end for whole in wholes for end in ("", "_max", "_clustered")]
    assert [each.name for each in swept] == names
    shared = {need.name for need in with_their_needs(swept)} - set(names)
    assert shared == {"bow", "dor", "dor-ppmi"}
    assert swept[0] in swept[1].needs and swept[0] in swept[2].needs


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"pooling": "max"}, "pooling: max needs short concept vectors"),
        ({"pooling": "clustered", "reduce": "gain-ratio", "k": 5}, "Set reduce to lsi or random"),
        ({"reduce": "mutual-information-of-occurrences", "k": 5}, "counts words. For concepts"),
        ({"clusters": 4}, "clusters has no effect"),
        ({"context": "pretrained", "model": "m", "association": "ppmi"}, "association has no eff"),
        ({"association": "ppmi", "reduce": "random", "k": 20, "method": "indexing"}, "Leave meth"),
        ({"context": "vocabulary", "reduce": "random", "k": 20, "method": "indexing"}, "Leave met"),
    ],
)
def test_keys_that_do_not_combine_are_refused(keys, message):
    with pytest.raises(ConfigError, match=message):
        sweep_representations({"kind": "boc", **keys}, "here")


def test_clusters_are_weighted_once():
    """Both clusters are in half of the texts, so the weights are 1 + ln(count), at unit length."""
    texts = ["apple pear", "apple pear", "hammer nail", "hammer nail"]
    clusters = WordClusters(2, "tf-idf", "none").fit(texts, list("aabb"))
    weights = sorted(clusters.transform(["apple pear pear nail"]).data)
    assert weights == pytest.approx([0.4302, 0.9028], abs=1e-4)
