"""A batch of texts in every form that the ranking model's members read."""

from dataclasses import dataclass
from typing import Self

from conceptbag.auto.ranking.names import Names
from conceptbag.auto.views import Parts
from conceptbag.matrices import Floats, Matrix

# The kind of the names' terms, and the part of a text in which they are looked for.
NAME_PLACES = (
    ("stems", ""), ("stems", "title "), ("stems", "lead "), ("phrases", ""), ("phrases", "title "),
    ("characters", ""), ("characters", "title "),
)  # fmt: skip


@dataclass(frozen=True)
class Texts:
    rows: list[Matrix]  # in each space
    name_terms: dict[tuple[str, str], Matrix]  # term frequencies, for each of NAME_PLACES
    embeddings: Floats | None

    @classmethod
    def of(
        cls, parts: Parts, rows: list[Matrix], names: dict[str, Names], embeddings: Floats | None
    ) -> Self:
        terms = {(kind, at): names[kind].frequencies(parts, at) for kind, at in NAME_PLACES}
        return cls(rows, terms, embeddings)

    def __len__(self) -> int:
        return self.rows[0].shape[0]

    def present(self, kind: str, place: str = "") -> Matrix:
        """Which of the names' terms each text has there."""
        return self.name_terms[kind, place].sign()
