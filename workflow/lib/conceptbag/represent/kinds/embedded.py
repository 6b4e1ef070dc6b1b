"""Documents as vectors that are the same in every fold, and owe nothing to our terms."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, Self

from conceptbag.arrays.matrices import Matrix
from conceptbag.errors import ConfigError
from conceptbag.represent.features import Features
from conceptbag.represent.representation import Representation
from conceptbag.represent.steps import Fitted, Need
from conceptbag.represent.stored import (
    Embeddings,
    OwnVectors,
    StoredVectors,
    TrainingVectors,
    short_name,
)
from conceptbag.splitting.documents import Documents


@dataclass(frozen=True)
class Embedded(Representation):
    alias: str | None = None
    """Its name in the tables, by default the end of `model` or `path`."""

    @property
    @abstractmethod
    def stored(self) -> StoredVectors: ...

    def fit(self, fitted: Fitted) -> Features:
        return Features(fitted[TrainingVectors(self.stored)].of(fitted.part.documents), {})

    def transform(self, documents: Documents, fitted: Fitted) -> Matrix:
        return fitted[self.stored].of(documents)

    @property
    def needs(self) -> Sequence[Need[Any]]:
        return [TrainingVectors(self.stored)]

    @property
    def transform_needs(self) -> Sequence[Need[Any]]:
        return [self.stored]

    @property
    def name(self) -> str:
        return self.stored.name


@dataclass(frozen=True)
class Encoded(Embedded):
    """A text's embedding by a pretrained sentence encoder."""

    idea = "lets a pretrained language model read each text, and learns from its reading"

    kind: str = "encoder"
    model: str = "Xenova/all-MiniLM-L6-v2"
    """The encoder's name on Hugging Face, or its folder."""

    @property
    def stored(self) -> Embeddings:
        return Embeddings(self.model, short_name(self.model, self.alias))

    @property
    def description(self) -> str:
        return f"embeddings from {self.stored.alias}"

    def check_exportable(self) -> None:
        pass


@dataclass(frozen=True)
class GivenVectors(Embedded):
    """Document vectors that you computed yourself."""

    kind: str = "vectors"
    path: str | None = None
    """The file of vectors, which must be given."""

    @property
    def stored(self) -> OwnVectors:
        stem = PurePath(str(self.path).removesuffix(".gz")).stem
        return OwnVectors(str(self.path), short_name(stem, self.alias))

    def resolved(self) -> Self:
        if not self.path:
            raise ValueError("vectors needs path: a table with each document's id and vector")
        return self

    @property
    def description(self) -> str:
        return f"the given document vectors {self.stored.alias}"

    def check_exportable(self) -> None:
        raise ConfigError(
            f"{self.name} cannot be exported: its vectors were made elsewhere, so a model "
            "could make none for a new text. Its figures in the study stand."
        )
