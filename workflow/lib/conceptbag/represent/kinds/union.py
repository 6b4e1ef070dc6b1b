"""Several representations side by side (Täckström 2005, §8.3)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Self

from annotated_types import Interval

from conceptbag.arrays.matrices import Matrix
from conceptbag.errors import ConfigError
from conceptbag.limits import MAX_NAME_CHARACTERS
from conceptbag.represent.features import Features, side_by_side
from conceptbag.represent.kinds.embedded import Encoded
from conceptbag.represent.representation import Footprint, Representation
from conceptbag.represent.steps import Fitted, Need
from conceptbag.splitting.documents import Documents
from conceptbag.splitting.parts import Size


@dataclass(frozen=True)
class Union(Representation):
    """The features of several representations, side by side.

    Each part is a step of its own, which the study's other representations may share.
    """

    idea = "sees a text in several ways at once, and learns from them side by side"

    kind: str = "union"
    of: tuple[Representation, ...] = ()
    """Two or more representations, the strongest first."""
    weight: Annotated[float, Interval(ge=0.001, le=1000)] = 0.5
    """The length of each later part's vector; the first's is 1."""

    def fit(self, fitted: Fitted) -> Features:
        parts = [fitted[part] for part in self.of]
        inner_folds = max(len(part.inner_matrices or ()) for part in parts)
        by_part = (part.inner_matrices or [part.matrix] * inner_folds for part in parts)
        inner = [side_by_side(own, self.weight) for own in zip(*by_part, strict=True)]
        matrix = side_by_side([part.matrix for part in parts], self.weight)
        return Features(matrix, {}, inner_matrices=inner or None)

    def transform(self, documents: Documents, fitted: Fitted) -> Matrix:
        return side_by_side([part.transform(documents, fitted) for part in self.of], self.weight)

    @property
    def parts(self) -> Sequence[Representation]:
        return self.of

    @property
    def needs(self) -> Sequence[Need[Any]]:
        return self.of

    @property
    def transform_needs(self) -> Sequence[Need[Any]]:
        return [need for part in self.of for need in (part, *part.transform_needs)]

    @property
    def modules(self) -> Sequence[str]:
        return [*super().modules, *(module for part in self.of for module in part.modules)]

    def resolved(self) -> Self:
        names = [part.name for part in self.of]
        if len(names) < 2:
            raise ValueError("union needs of: a list of two or more representations")
        for part in self.of:
            if names.count(part.name) > 1:
                raise ValueError(f"of has {part.name} twice. Leave one out")
            if part.selects_for_each_class:
                raise ValueError(
                    f"a union gives all classes the same features, but {part.name} selects for "
                    "each class. Set its scope to average or max"
                )
        if len(self.name) > MAX_NAME_CHARACTERS:
            raise ValueError(
                f"the union's name becomes a file name, so its limit is {MAX_NAME_CHARACTERS} "
                f"characters. This one has {len(self.name):,}. Give it fewer parts"
            )
        return self

    @property
    def name(self) -> str:
        weight = f"_weight{self.weight:g}" * (self.weight != Union.weight)
        return "+".join(part.name for part in self.of) + weight

    @property
    def description(self) -> str:
        first, *rest = (part.description for part in self.of)
        return f"{first}, beside {' and '.join(rest)} at a weight of {self.weight:g}"

    @property
    def learns_labels(self) -> bool:
        return any(part.learns_labels for part in self.of)

    def footprint(self, size: Size) -> Footprint:
        parts = [part.footprint(size) for part in self.of]
        is_sparse = any(part.is_sparse for part in parts)
        # Beside a sparse part, each value of a dense one is stored with its column.
        stored = sum(own.features_bytes * (1 + (is_sparse and not own.is_sparse)) for own in parts)
        return Footprint(
            columns=sum(part.columns for part in parts),
            features_bytes=stored,
            shared_bytes=max(part.shared_bytes for part in parts),
            working_bytes=stored + max(part.working_bytes for part in parts),
            is_sparse=is_sparse,
            matrices=max(part.matrices for part in parts),
        )

    def check_size(self, size: Size) -> None:
        for part in self.of:
            part.check_size(size)

    def check_exportable(self) -> None:
        for part in self.of:
            part.check_exportable()
        if sum(isinstance(part, Encoded) for part in self.of) > 1:
            raise ConfigError(
                f"{self.name} cannot be exported: a saved model runs at most one encoder. Its "
                "figures in the study stand."
            )
