"""Keep the best features of a ranking, for each class or for all at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import eye_array

from conceptbag.arrays.matrices import Floats, Integers
from conceptbag.io import layout
from conceptbag.reduce.ranking import (
    Ranking,
    best_columns,
    rank_by_occurrences,
    rank_concepts,
    rank_words,
)
from conceptbag.represent.features import FeatureMap, Features
from conceptbag.represent.kinds.reducible import CRITERIA, OF_OCCURRENCES, Reducible
from conceptbag.represent.steps import Fitted, Need, Step


@dataclass(frozen=True)
class RankingStep(Step[Ranking]):
    """Rank the words or concepts for each class, once for every share that is kept."""

    rule = "rank_features"
    file = layout.RANKING
    result = Ranking

    whole: Reducible

    @classmethod
    def of(cls, representation: Reducible) -> "RankingStep":
        return cls(replace(representation, k=None, xi=None, scope="local"))

    @property
    def name(self) -> str:
        whole = self.whole
        return f"{whole.whole_name}{whole.weighting_suffix}_{CRITERIA[whole.reduce]}"

    @property
    def needs(self) -> Sequence[Need[Any]]:
        return self.whole.whole_needs

    @property
    def modules(self) -> Sequence[str]:
        return self.whole.modules

    def fit(self, fitted: Fitted) -> Ranking:
        whole, labels = self.whole, fitted.part.labels
        if factors := whole.factors(fitted):
            return rank_concepts(whole.training_rows(fitted), factors, labels, whole.reduce)
        counts = fitted[whole.bag].rows("counts")
        if whole.reduce == OF_OCCURRENCES:
            return rank_by_occurrences(counts, labels)
        return rank_words(counts, labels, whole.reduce)


def chosen_columns(ranking: Ranking, priors: Floats, representation: Reducible) -> Integers:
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


def reduce(representation: Reducible, fitted: Fitted) -> Features:
    """Only the columns that some class keeps are computed."""
    rows, factors = representation.training_rows(fitted), representation.factors(fitted)
    ranking, priors = fitted[RankingStep.of(representation)], fitted.part.labels.mean(axis=0)
    chosen = chosen_columns(ranking, priors, representation)
    kept, places = np.unique(np.sort(chosen), return_inverse=True)
    if factors:
        representation.check_dense(rows.shape[0], len(kept))
    *leading, last = factors or [eye_array(rows.shape[1], dtype=np.float32, format="csr")]
    narrowed = [*leading, last[:, kept]]
    unit = bool(factors) or representation.weights == "tf-idf"
    if representation.scope != "local":
        return Features.mapped(rows, FeatureMap(narrowed, keeps_sparse=not factors, unit=unit))
    feature_map = FeatureMap(narrowed, keeps_sparse=not factors, unit=False)
    columns = places.reshape(chosen.shape).astype(np.int32)
    return Features.mapped(rows, feature_map, columns=columns, unit_after_selection=unit)
