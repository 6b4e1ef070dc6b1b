"""Keep the best features of a ranking, for each class or for all at once."""

import numpy as np
from scipy.sparse import eye_array

from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix
from conceptbag.reduce.ranking import Ranking, best_columns
from conceptbag.represent.features import FeatureMap, Features, check_features_size
from conceptbag.settings.representation import Representation


def chosen_columns(ranking: Ranking, priors: Floats, representation: Representation) -> Integers:
    """The best first: a row for each class, or one row if the selection is global."""
    if representation.xi is None:
        count = representation.k or 1
    else:
        count = max(1, round(representation.xi * ranking.values.shape[1]))
    if representation.scope == "local":
        return ranking.best(count)
    if representation.scope == "average":  # eq. 3.5
        return best_columns(priors @ ranking.values, count)[None, :]
    return best_columns(ranking.values.max(axis=0), count)[None, :]  # eq. 3.6


def select_features(
    rows: Matrix,
    factors: list[Matrix],
    ranking: Ranking,
    labels: Booleans,
    representation: Representation,
) -> Features:
    """With no factors the features are words. Only columns that some class keeps are computed."""
    chosen = chosen_columns(ranking, labels.mean(axis=0), representation)
    kept, places = np.unique(np.sort(chosen), return_inverse=True)
    if factors:
        check_features_size(representation, rows.shape[0], len(kept))
    *leading, last = factors or [eye_array(rows.shape[1], dtype=np.float32, format="csr")]
    narrowed = [*leading, last[:, kept]]
    unit = bool(factors) or representation.weighting == "tf-idf"
    if representation.scope != "local":
        return Features.mapped(rows, FeatureMap(narrowed, keeps_sparse=not factors, unit=unit))
    feature_map = FeatureMap(narrowed, keeps_sparse=not factors, unit=False)
    columns = places.reshape(chosen.shape).astype(np.int32)
    return Features.mapped(rows, feature_map, columns=columns, unit_after_selection=unit)
