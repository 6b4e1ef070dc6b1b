from math import log

import numpy as np
import pytest
from numpy.testing import assert_allclose

from conceptbag.errors import InputError
from conceptbag.represent.bag import BagStep
from conceptbag.represent.concepts import fit_concepts
from conceptbag.represent.kinds.concepts import SummedConcepts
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
    assert fit_concepts(bag, "dor", 8).factors[0].shape == (len(vocabulary), contexts)


def test_prebuilding_needs_unlabelled_texts():
    with pytest.raises(InputError, match="needs unlabelled texts"):
        BagStep(prebuild=True).fit(fitted_on(["a"]))


def test_no_term_left():
    with pytest.raises(InputError, match="No term occurs in 3 or more"):
        bag_of(["a", "b"], min_documents=3)
