"""A controlled vocabulary: its classes' names, synonyms and broader classes."""

from dataclasses import dataclass

from conceptbag.arrays.matrices import Booleans, Matrix
from conceptbag.artifacts import Artifact


@dataclass(frozen=True)
class Vocabulary(Artifact):
    """Parallel lists, in one language. An id is what a corpus's labels hold."""

    ids: list[str]
    names: list[str]
    synonyms: list[list[str]]
    broader: Matrix  # sparse 0/1, ids by ids: the column's class is a parent of the row's
    offered: Booleans  # whether a model may give the class even if no document has it
