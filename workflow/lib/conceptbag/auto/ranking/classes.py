"""What is known of the classes before any document: their names, and their place in a hierarchy."""

from dataclasses import dataclass
from functools import cached_property

from conceptbag.arrays.matrices import Floats, Matrix
from conceptbag.artifacts import Record
from conceptbag.auto.ranking.names import Names
from conceptbag.learn.tree.products import inverted


@dataclass(frozen=True)
class Classes:
    names: dict[str, Names]  # by the kind of term
    broader: Matrix  # sparse, classes by classes: the column is a parent of the row
    name_embeddings: Floats | None

    @cached_property
    def narrower(self) -> Matrix:
        return self.broader.T.tocsr()

    @cached_property
    def by_name_ngram(self) -> Matrix:
        return inverted(self.names["characters"].own_vectors)

    def record(self) -> Record:
        names = {kind: own.record() for kind, own in self.names.items()}
        return {"names": names, "broader": self.broader, "name_embeddings": self.name_embeddings}

    @classmethod
    def from_record(cls, record: Record) -> "Classes":
        names: Record = {"names": {kind: Names(**own) for kind, own in record["names"].items()}}
        return cls(**record | names)
