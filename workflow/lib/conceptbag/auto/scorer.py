"""The one form that every fitted member of the automatic model takes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from conceptbag.artifacts import Artifact
from conceptbag.matrices import Floats, Matrix, inverse_lengths, squared
from conceptbag.represent.features import FeatureMap

NO_EXAMPLE = -1.0  # the score for a class that had no positive example


@dataclass(frozen=True)
class Scorer(Artifact):
    """Linear in a row whose columns are scaled, for each class or for all, to unit length."""

    weights: Floats  # features by classes, with the scale multiplied in
    biases: Floats
    squared_scales: Floats  # features by classes, or by one
    feature_map: dict[str, Any] | None = None

    def __call__(self, rows: Matrix) -> Floats:
        if self.feature_map:
            rows = FeatureMap(**self.feature_map)(rows)
        lengths = inverse_lengths(squared(rows) @ self.squared_scales)
        return ((rows @ self.weights) * lengths + self.biases).astype(np.float32)
