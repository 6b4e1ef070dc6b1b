"""What is known of the classes before any document: their names, and their place in a hierarchy."""

from dataclasses import dataclass
from typing import Self

from conceptbag.arrays.matrices import Floats, Matrix
from conceptbag.artifacts import Artifact
from conceptbag.auto.ranking.names import Names
from conceptbag.learn.tree.packed import ROUGH, Packed
from conceptbag.learn.tree.products import inverted


@dataclass(frozen=True)
class Classes(Artifact):
    names: dict[str, Names]  # by the kind of term
    by_name_ngram: Packed  # character n-grams by the classes whose own names have them
    broader: Packed  # classes by classes: the column is a parent of the row
    narrower: Packed
    name_embeddings: Floats | None

    @classmethod
    def of(
        cls,
        names: dict[str, Names],
        broader: Matrix,
        name_embeddings: Floats | None,
        least_bits: int = ROUGH,
    ) -> Self:
        by_ngram = inverted(names["characters"].own_vectors.unpacked(), least_bits)
        links = Packed.of(broader), Packed.of(broader.T.tocsr())
        return cls(names, by_ngram, *links, name_embeddings)
