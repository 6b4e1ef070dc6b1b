"""What is known of the classes before any document: their names, and their place in a hierarchy."""

from dataclasses import dataclass
from functools import cached_property

from conceptbag.arrays.matrices import Floats, Matrix
from conceptbag.artifacts import Artifact
from conceptbag.auto.ranking.names import Names
from conceptbag.learn.tree.products import inverted


@dataclass(frozen=True)
class Classes(Artifact):
    names: dict[str, Names]  # by the kind of term
    broader: Matrix  # sparse, classes by classes: the column is a parent of the row
    name_embeddings: Floats | None

    @cached_property
    def narrower(self) -> Matrix:
        return self.broader.T.tocsr()

    @cached_property
    def by_name_ngram(self) -> Matrix:
        """Character n-grams by the classes whose names have them."""
        return inverted(self.names["characters"].own_vectors)
