"""A controlled vocabulary: its classes' names, synonyms and broader classes."""

from dataclasses import dataclass, field

from conceptbag.arrays.matrices import Booleans, Matrix
from conceptbag.artifacts import Artifact, Record


@dataclass(frozen=True)
class Vocabulary(Artifact):
    """The classes that are in use, as parallel lists. An id is what a corpus's labels hold."""

    ids: list[str]
    names: list[str]  # in the corpus's language, as far as the file has it
    synonyms: list[list[str]]
    broader: Matrix  # sparse 0/1, ids by ids: the column's class is a parent of the row's
    offered: Booleans  # whether a model may give the class even if no document has it
    language: str = ""  # the tag of most of `names`; empty if the file states none
    # By language tag. A name is empty where the class has none in that language.
    translations: dict[str, list[str]] = field(default_factory=dict)
    notations: list[list[str]] = field(default_factory=list)  # empty if no class has one
    # The id, names, notations and final replacements (`replaced_by`) of each deprecated class.
    deprecated: list[Record] = field(default_factory=list)
    descriptions: list[list[str]] = field(default_factory=list)  # empty if no class has one
