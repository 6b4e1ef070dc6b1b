"""`reduce: random`: words or concepts mapped to k dimensions by a random matrix."""

from conceptbag.arrays.matrices import Floats, scale_rows
from conceptbag.reduce.random_indexing import index_randomly
from conceptbag.reduce.random_mapping import RandomMatrix, map_at_once, map_in_batches
from conceptbag.represent.features import FeatureMap, Features
from conceptbag.represent.kinds.concepts import SummedConcepts
from conceptbag.represent.kinds.reducible import Reducible
from conceptbag.represent.steps import Fitted


def reduce(representation: Reducible, fitted: Fitted) -> Features:
    rows, k = representation.training_rows(fitted), representation.k or 1
    representation.check_dense(max(rows.shape), k)
    e = representation.sizes.get("e", 0)
    mapping = RandomMatrix(k, e, representation.matrix, (fitted.part.seed, representation.seed, e))
    if isinstance(representation, SummedConcepts):
        vectors = _concept_vectors(representation, fitted, mapping)
    elif factors := representation.factors(fitted):
        vectors = map_at_once(factors, mapping)
    else:
        vectors = mapping.rows(0, rows.shape[1])
    return Features.mapped(rows, FeatureMap([vectors]))


def _concept_vectors(own: SummedConcepts, fitted: Fitted, mapping: RandomMatrix) -> Floats:
    concepts = fitted[own.concepts]
    # Pretrained vectors are whole and small, so the other methods would have nothing to spare.
    if own.method == "one-shot" or own.word_table:
        vectors = map_at_once(concepts.factors, mapping)
    elif own.method == "indexing":
        vectors = index_randomly(fitted[own.bag], own.context, own.window, mapping)
    else:
        vectors = map_in_batches(concepts.factors, mapping)
    return scale_rows(vectors, concepts.unit_scale) if own.unit_concepts else vectors
