from dataclasses import replace
from functools import reduce

import numpy as np
import pytest
from numpy.testing import assert_allclose

from conceptbag.arrays import matrices
from conceptbag.errors import InputError
from conceptbag.reduce.random_mapping import RandomMatrix, map_at_once
from conceptbag.represent.concepts import Concepts, context_counts
from conceptbag.represent.kinds.concepts import SummedConcepts
from conceptbag.represent.kinds.words import Words
from invented import bag_of, make_corpus
from parts import fitted_on


def with_bag(bag):
    return fitted_on([], results={Words().bag.key: bag})


def features_of(representation, bag):
    return representation.fit(with_bag(bag)).matrix


@pytest.fixture(scope="module")
def bag():
    return bag_of(make_corpus({"a": 15, "b": 15})[0], min_documents=2)


def test_a_ternary_label_has_as_many_plus_as_minus_entries():
    labels = RandomMatrix(30, 4).rows(0, 3000) * 2
    assert set((labels == 1).sum(axis=1)) == set((labels == -1).sum(axis=1)) == {2}
    assert (RandomMatrix(30, 4).rows(1000, 2100) * 2 == labels[1000:2100]).all()
    assert len(np.unique(labels, axis=0)) > 2900


@pytest.mark.parametrize(
    ("matrix", "zeros"),
    [("ternary", 0.9), ("gaussian", 0), ("achlioptas-dense", 0), ("achlioptas-sparse", 2 / 3)],
)
def test_each_matrix_keeps_lengths_and_distorts_by_one_over_k(matrix, zeros):
    labels = RandomMatrix(100, 10, matrix).rows(0, 1000)
    products = labels @ labels.T
    assert (labels == 0).mean() == pytest.approx(zeros, abs=0.01)
    assert products.diagonal().mean() == pytest.approx(1, abs=0.02)
    assert products[np.triu_indices(1000, 1)].var() == pytest.approx(1 / 100, rel=0.05)


@pytest.mark.parametrize("context", ["dor", "tcor-doc", "tcor-sw"])
def test_indexing_and_batches_equal_the_one_shot_product(bag, context, monkeypatch):
    concepts, labels = Concepts.of(context_counts(bag, context, 8)), RandomMatrix(12, 4)
    whole = reduce(np.matmul, [factor.toarray() for factor in concepts.factors])
    assert_allclose(
        map_at_once(concepts.factors, labels), whole @ labels.rows(0, whole.shape[1]), atol=1e-3
    )
    monkeypatch.setattr(matrices, "_BATCH_CELLS", 12 * 7)
    representation = SummedConcepts(context=context, reduce="random", k=12, e=4)
    once, *others = (
        features_of(replace(representation, method=method), bag)
        for method in ("one-shot", "batches", "indexing")
    )
    assert_allclose(np.linalg.norm(once, axis=1), 1, atol=1e-5)
    for features in others:
        assert_allclose(features, once, atol=1e-5)
    reseeded = features_of(replace(representation, seed=1), bag)
    assert not np.allclose(reseeded, once, atol=0.1)


@pytest.mark.parametrize("kind", ["bow", "boc"])
def test_lsi_is_the_truncated_singular_value_decomposition(bag, kind):
    representation = Words(reduce="lsi", k=4)
    if kind == "boc":
        representation = SummedConcepts(context="tcor-doc", reduce="lsi", k=4)
    factors = representation.factors(with_bag(bag))
    documents = reduce(lambda a, b: a @ b, factors, bag.weights)
    left, values, _ = np.linalg.svd(documents.toarray())
    found = features_of(representation, bag)
    assert_allclose(abs(found), abs(matrices.unit_rows(left[:, :4] * values[:4])), atol=1e-3)
    with pytest.raises(InputError, match="Set k below 30"):
        features_of(replace(representation, k=30), bag)
