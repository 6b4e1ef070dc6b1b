"""Features that need no labels: words or concepts projected to k dimensions."""

from conceptbag.arrays.matrices import Floats, scale_rows
from conceptbag.reduce.random_indexing import index_randomly
from conceptbag.reduce.random_mapping import RandomMatrix, map_at_once, map_in_batches
from conceptbag.represent.bag import Bag
from conceptbag.represent.concepts import Concepts, concept_factors
from conceptbag.represent.features import FeatureMap, check_features_size
from conceptbag.settings.representation import Representation


def fit_projection(
    bag: Bag, concepts: Concepts | None, representation: Representation, seed: int
) -> FeatureMap:
    """For `reduce: random` and `reduce: lsi`."""
    k = representation.k or 1
    rows = max(bag.labelled, len(bag.vocabulary))
    check_features_size(representation, rows, k)
    if representation.reduce == "lsi":
        from conceptbag.reduce.lsi import latent_term_vectors

        fitted = bag.all_rows(representation.weighting)[bag.fitted]
        return FeatureMap(
            [latent_term_vectors(fitted, concept_factors(concepts, representation), k)]
        )
    return FeatureMap([_random_term_vectors(bag, concepts, representation, seed)])


def _random_term_vectors(
    bag: Bag, concepts: Concepts | None, representation: Representation, seed: int
) -> Floats:
    e = representation.e if isinstance(representation.e, int) else 0
    seeds = (seed, representation.seed, e)
    mapping = RandomMatrix(representation.k or 1, e, representation.matrix, seeds)
    if concepts is None:
        return mapping.rows(0, len(bag.vocabulary))
    # Pretrained vectors are whole and small, so the other methods would have nothing to spare.
    if representation.method == "one-shot" or representation.is_pretrained:
        vectors = map_at_once(concepts.factors, mapping)
    elif representation.method == "indexing":
        vectors = index_randomly(bag, representation.context, representation.window, mapping)
    else:
        vectors = map_in_batches(concepts.factors, mapping)
    return scale_rows(vectors, concepts.unit_scale) if representation.unit_concepts else vectors
