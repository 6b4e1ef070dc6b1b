"""A batch of texts in every form that the ranking model's members read."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from conceptbag.arrays.matrices import Floats, Matrix, with_values
from conceptbag.auto.parts import Parts
from conceptbag.auto.ranking.names import Names
from conceptbag.auto.ranking.self_trained import PoolScores, SelfTrained

# The kind of the names' terms, and the part of a text in which they are looked for.
NAME_PLACES = (
    ("stems", ""),
    ("stems", "title "),
    ("stems", "lead "),
    ("phrases", ""),
    ("phrases", "title "),
    ("characters", ""),
    ("characters", "title "),
)


@dataclass(frozen=True)
class Texts:
    rows: list[Matrix]  # in each space
    name_terms: dict[tuple[str, str], Matrix]  # term frequencies, for each of NAME_PLACES
    embeddings: Floats | None
    pool_scores: PoolScores | None

    @classmethod
    def of(
        cls,
        parts: Parts,
        rows: list[Matrix],
        names: dict[str, Names],
        embeddings: Floats | None,
        self_trained: SelfTrained | None,
    ) -> Self:
        terms = {(kind, at): names[kind].frequencies(parts, at) for kind, at in NAME_PLACES}
        pool_scores = self_trained(parts, embeddings) if self_trained else None
        return cls(rows, terms, embeddings, pool_scores)

    def __len__(self) -> int:
        return self.rows[0].shape[0]

    def present(self, kind: str, place: str = "") -> Matrix:
        """Which of the names' terms each text has there."""
        return self._present[kind, place]

    @cached_property
    def _present(self) -> dict[tuple[str, str], Matrix]:
        return {at: with_values(own, np.sign(own.data)) for at, own in self.name_terms.items()}
