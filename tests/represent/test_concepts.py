from math import log

import numpy as np
import pytest
from numpy.testing import assert_allclose

from conceptbag.errors import InputError
from conceptbag.represent.bag import fit_fold_bag
from conceptbag.represent.concepts import fit_concepts, unreduced
from conceptbag.settings.representation import Representation, Terms
from conceptbag.splitting.stratified import Split
from conceptbag.text.terms import Sequences
from invented import bag_of, make_corpus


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
    representation = Representation("boc", context=context, unit_concepts=unit)
    feature_map = unreduced(bag, fit_concepts(bag, context, 8), representation)
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    assert_allclose(feature_map(bag.weights), expected, atol=1e-5)


@pytest.mark.parametrize(
    ("prebuild", "fit_on", "vocabulary", "contexts"),
    [
        (None, "training", "ab", 2),
        (None, "corpus", "abt", 3),
        (np.array([3]), "training", "abu", 3),
        (np.array([3]), "corpus", "abtu", 4),
    ],
)
def test_which_documents_are_fitted(prebuild, fit_on, vocabulary, contexts):
    documents = Sequences.of(["a", "b", "at", "bu"])
    split = Split([], np.array([0, 1]), np.array([2]), None, None, None)
    bag = fit_fold_bag(documents, split, prebuild, Terms(), 1, fit_on)
    assert bag.vocabulary == list(vocabulary)
    assert bag.rows("tf-idf").shape[0] == 3
    assert fit_concepts(bag, "dor", 8).factors[0].shape == (len(vocabulary), contexts)


def test_prebuilding_needs_unlabelled_texts():
    split = Split([], np.array([0]), np.array([1]), None, None, None)
    with pytest.raises(InputError, match="needs unlabelled texts"):
        fit_fold_bag(Sequences.of("ab"), split, np.array([], int), Terms(), 1, "training")


def test_no_term_left():
    with pytest.raises(InputError, match="No term occurs in 3 or more"):
        bag_of(["a", "b"], min_documents=3)
