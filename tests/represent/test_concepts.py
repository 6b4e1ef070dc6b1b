from math import log

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from conceptbag.arrays.matrices import dense
from conceptbag.errors import InputError, LimitError
from conceptbag.represent.bag import BagStep
from conceptbag.represent.concepts import context_counts
from conceptbag.represent.kinds.concepts import SummedConcepts
from conceptbag.represent.kinds.words import Words
from conceptbag.represent.residuals import residuals_by_cluster
from invented import bag_of, make_corpus
from parts import documents_of, fitted_on


def test_weights_follow_equations_2_2_to_2_4():
    bag = bag_of(["a a a b d", "b c d", "c d", "d"])
    assert bag.vocabulary == ["a", "b", "c", "d"]
    first = np.array([(1 + log(3)) * log(4), log(2), 0, 0])
    expected = [first / np.linalg.norm(first), [0, 0.5**0.5, 0.5**0.5, 0], [0, 0, 1, 0], [0] * 4]
    assert_allclose(bag.weights.toarray(), expected, atol=1e-6)


def literal_concepts(documents, vocabulary, context):
    size = len(documents) if context == "dor" else len(vocabulary)
    matrix = np.zeros((len(vocabulary), size))
    for number, document in enumerate(documents):
        tokens = [vocabulary.index(word) for word in document.split() if word in vocabulary]
        for place, focus in enumerate(tokens):
            if context == "dor":
                matrix[focus, number] += 1
            for other_place, other in enumerate(tokens):
                distance = abs(place - other_place)
                if context == "tcor-doc":
                    matrix[focus, other] += 1
                elif context == "tcor-sw" and 1 <= distance <= 8:
                    matrix[focus, other] += 2 ** (1 - distance)
    return matrix


@pytest.mark.parametrize("unit", [False, True])
@pytest.mark.parametrize("context", ["dor", "tcor-doc", "tcor-sw"])
def test_documents_are_weighted_sums_of_literal_concept_vectors(context, unit):
    texts, _ = make_corpus({"a": 8, "b": 8})
    bag = bag_of(texts, min_documents=3)
    vectors = literal_concepts(texts, bag.vocabulary, context)
    if unit:
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    expected = bag.weights.toarray() @ vectors
    representation = SummedConcepts(context=context, unit_concepts=unit)
    fitted = fitted_on(texts, results={representation.bag.key: bag})
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    assert_allclose(fitted[representation].matrix, expected, atol=1e-5)
    assert_allclose(representation.transform(documents_of(texts), fitted), expected, atol=1e-5)


@pytest.mark.parametrize("context", ["dor", "tcor-doc", "tcor-sw"])
def test_ppmi_is_the_positive_log_ratio_of_a_count_to_chance(context, monkeypatch):
    monkeypatch.setattr("conceptbag.arrays.matrices._BATCH_CELLS", 200)
    texts, _ = make_corpus({"a": 8, "b": 8})
    representation = SummedConcepts(context=context, association="ppmi")
    fitted = fitted_on(texts, min_documents=3)
    bag = fitted[representation.bag]
    counts = literal_concepts(texts, bag.vocabulary, context)
    shares, vectors = counts / counts.sum(), np.zeros(counts.shape)
    for term, other in zip(*counts.nonzero(), strict=True):
        by_chance = shares[term].sum() * shares[:, other].sum()
        vectors[term, other] = max(0, log(shares[term, other] / by_chance))
    expected = normalize(bag.weights.toarray() @ normalize(vectors))
    assert_allclose(fitted[representation].matrix, expected, atol=1e-5)
    assert_allclose(representation.transform(documents_of(texts), fitted), expected, atol=1e-5)


def test_ppmi_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("conceptbag.represent.association.MAX_DENSE_BYTES", 8)
    with pytest.raises(LimitError, match="Raise min_documents"):
        fitted_on(["a b", "c d"])[SummedConcepts(context="tcor-doc", association="ppmi")]


def pooled(pooling, **keys):
    """New texts' features, with their weights and the terms' reduced concept vectors."""
    fitted = fitted_on(make_corpus({"a": 10, "b": 10})[0], min_documents=2)
    new = documents_of([*make_corpus({"a": 3, "b": 3}, seed=1)[0], "unknown"])
    own = SummedConcepts(reduce="lsi", k=4, pooling=pooling, **keys)
    weights = Words().transform(new, fitted).toarray()
    (vectors,) = fitted[SummedConcepts(reduce="lsi", k=4)].feature_map["factors"]
    return dense(own.transform(new, fitted)), weights, vectors


def test_max_pooling_takes_the_largest_weighted_value_of_a_texts_own_terms():
    found, weights, vectors = pooled("max")
    expected = [
        [max((row[t] * vectors[t, j] for t in np.flatnonzero(row)), default=0) for j in range(4)]
        for row in weights
    ]
    assert_allclose(found, normalize(expected), atol=1e-5)


def test_clustered_pooling_sums_each_terms_residual_in_the_block_of_its_nearest_centre():
    found, weights, vectors = pooled("clustered", clusters=3)
    centres = KMeans(3, n_init=1, random_state=0).fit(vectors).cluster_centers_
    expected = np.zeros((len(weights), 3, 4))
    for text, term in zip(*weights.nonzero(), strict=True):
        nearest = np.linalg.norm(centres - vectors[term], axis=1).argmin()
        expected[text, nearest] += weights[text, term] * (vectors[term] - centres[nearest])
    assert_allclose(found, normalize(expected.reshape(-1, 12)), atol=1e-5)


def test_a_term_with_no_vector_is_in_no_cluster_and_clusters_may_outnumber_the_vectors():
    vectors = np.array([[0, 0], [1, 2], [1, 2], [5, 5]], np.float32)
    assert_allclose(residuals_by_cluster(vectors, 4, 0).toarray(), np.zeros((4, 8)), atol=1e-6)


@pytest.mark.parametrize(
    ("prebuild", "fit_on", "vocabulary", "contexts"),
    [
        (False, "training", "ab", 2),
        (False, "corpus", "abt", 3),
        (True, "training", "abu", 3),
        (True, "corpus", "abtu", 4),
    ],
)
def test_which_documents_are_fitted(prebuild, fit_on, vocabulary, contexts):
    test_texts = ["a t"] if fit_on == "corpus" else []
    bag = fitted_on(["a", "b"], None, ["b u"], test_texts)[BagStep(prebuild=prebuild)]
    assert bag.vocabulary == list(vocabulary)
    assert bag.rows("tf-idf").shape[0] == 2
    assert context_counts(bag, "dor", 8)[0].shape == (len(vocabulary), contexts)


def test_prebuilding_needs_unlabelled_texts():
    with pytest.raises(InputError, match="needs unlabelled texts"):
        BagStep(prebuild=True).fit(fitted_on(["a"]))


def test_no_term_left():
    with pytest.raises(InputError, match="No term occurs in 3 or more"):
        bag_of(["a", "b"], min_documents=3)
