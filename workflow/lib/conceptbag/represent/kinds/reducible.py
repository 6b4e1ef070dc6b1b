"""Words or concepts, whole or with fewer dimensions: the key `reduce` and those that go with it."""

import math
import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Annotated, Any, Literal, Self

from annotated_types import Ge, Interval

from conceptbag.arrays.matrices import Matrix, check_dense_size
from conceptbag.represent.features import FeatureMap, Features
from conceptbag.represent.kinds.of_terms import Dimensions, OfTerms
from conceptbag.represent.representation import Footprint
from conceptbag.represent.steps import Fitted, Need
from conceptbag.splitting.parts import Size

Criterion = Literal[
    "gain-ratio",
    "information-gain",
    "weka-gain-ratio",
    "document-frequency",
    "mutual-information",
    "mutual-information-of-occurrences",
]
OF_OCCURRENCES = "mutual-information-of-occurrences"
OF_THE_SLIDES = ("mutual-information", OF_OCCURRENCES)
CRITERIA = {
    "gain-ratio": "gr",
    "information-gain": "ig",
    "weka-gain-ratio": "wgr",
    "document-frequency": "df",
    "mutual-information": "mi",
    OF_OCCURRENCES: "mio",
}
# Each has `reduce(representation, fitted)`. By name, so that a job reruns for its own code alone.
_REDUCTIONS = {
    "random": "conceptbag.reduce.projection",
    "lsi": "conceptbag.reduce.lsi",
    **dict.fromkeys(CRITERIA, "conceptbag.reduce.selection"),
}
_KEYS_OF_REDUCTIONS = {"k", "e", "matrix", "xi", "scope", "seed"}


@dataclass(frozen=True)
class Reducible(OfTerms):
    """A subclass gives the "whole" features, which are those before any reduction."""

    reduce: Literal["none", "random", "lsi"] | Criterion = "none"
    """Project the features to `k` dimensions (`random`, `lsi`), or select the best by one of the
    other criteria; the last is only for `bow`."""
    k: Dimensions | None = None
    """The number of dimensions, or of features to select."""
    e: int | str = "k/10"
    """The non-zeros in a row of a `ternary` matrix: an even number, or a share of `k`."""
    matrix: Literal["ternary", "gaussian", "achlioptas-dense", "achlioptas-sparse"] = "ternary"
    """The kind of matrix for `reduce: random`."""
    xi: Annotated[float, Interval(gt=0, le=1)] | None = None
    """The share of features to select, in place of `k`."""
    scope: Literal["local", "average", "max"] = "local"
    """Select for each class (`local`), or for all by their `average` or `max` score, as
    `label-tree` and `union` need."""
    seed: Annotated[int, Ge(0)] = 0
    """Another seed gives another random matrix or clustering, on the same folds."""

    @abstractmethod
    def factors(self, fitted: Fitted) -> list[Matrix]:
        """Matrices whose product takes terms to the unreduced features. Empty for plain terms."""

    @property
    @abstractmethod
    def whole_name(self) -> str: ...

    @property
    @abstractmethod
    def whole_description(self) -> str: ...

    @abstractmethod
    def whole_columns(self, size: Size) -> float: ...

    def fit(self, fitted: Fitted) -> Features:
        if self.reduce != "none":
            return import_module(_REDUCTIONS[self.reduce]).reduce(self, fitted)
        rows, factors = self.training_rows(fitted), self.factors(fitted)
        if factors:
            self.check_dense(rows.shape[0], factors[-1].shape[1])
        return Features.mapped(rows, FeatureMap(factors, unit=bool(factors)))

    @property
    def whole_needs(self) -> Sequence[Need[Any]]:
        return [self.bag]

    @property
    def needs(self) -> Sequence[Need[Any]]:
        if not self.selects:
            return self.whole_needs
        return [*self.whole_needs, import_module(_REDUCTIONS[self.reduce]).RankingStep.of(self)]

    @property
    def modules(self) -> Sequence[str]:
        return [*super().modules, *filter(None, [_REDUCTIONS.get(self.reduce)])]

    @property
    def selects(self) -> bool:
        return self.reduce in CRITERIA

    @property
    def projects(self) -> bool:
        return self.reduce in ("random", "lsi")

    @property
    def learns_labels(self) -> bool:
        return self.selects

    @property
    def selects_for_each_class(self) -> bool:
        return self.selects and self.scope == "local"

    def keys_in_use(self) -> set[str]:
        keys = super().keys_in_use() - _KEYS_OF_REDUCTIONS
        if self.selects:
            return keys | {"scope", "k" if self.xi is None else "xi"}
        if self.reduce == "random":
            return keys | {"k", "matrix", "seed"} | ({"e"} if self.matrix == "ternary" else set())
        return keys | ({"k"} if self.reduce == "lsi" else set())

    def resolved(self) -> Self:
        """It also turns a share such as k/10 in `e` into a number."""
        if self.sizes.get("k", 0) is None:
            needs = "xi (the share kept) or k" if self.selects else "k"
            raise ValueError(f"{self.reduce} needs {needs}")
        kept = super().resolved()
        return replace(kept, e=_even_density(self.e, self.k or 0)) if "e" in self.sizes else kept

    @property
    def name(self) -> str:
        return self.whole_name + self.weighting_suffix + self._reduction_suffix

    @property
    def _reduction_suffix(self) -> str:
        if self.selects:
            size = f"k{self.k}" if self.xi is None else f"xi{self.xi:g}"
            return f"_{CRITERIA[self.reduce]}-{size}{self.unless_default('scope', '-')}"
        if self.reduce == "random":
            matrix = f"e{self.e}" if self.matrix == "ternary" else self.matrix
            return (
                f"_rm-k{self.k}-{matrix}{self.method_suffix}{self.unless_default('seed', '-seed')}"
            )
        return f"_lsi-k{self.k}" if self.reduce == "lsi" else ""

    @property
    def method_suffix(self) -> str:
        return ""

    @property
    def description(self) -> str:
        whole = self.whole_description
        if self.selects:
            kept = f"{self.k:,}" if self.xi is None else f"{100 * self.xi:g}%"
            return f"{whole}, the best {kept} by {self.reduce.replace('-', ' ')}"
        how = "by LSI" if self.reduce == "lsi" else "at random"
        return f"{whole}, mapped {how} to {self.k:,} dimensions" if self.projects else whole

    def footprint(self, size: Size) -> Footprint:
        whole, own = max(1, self.whole_columns(size)), super().footprint(size)
        stored = each = self.k or (self.xi or 1) * whole
        if self.selects_for_each_class:  # those that any class keeps
            stored = whole * (1 - (1 - min(1, each / whole)) ** size.classes)
        return own._replace(
            columns=each,
            features_bytes=4 * (size.documents + size.terms * self.projects) * stored,
            working_bytes=own.working_bytes + 30 * size.classes * whole * self.selects,
        )

    def check_size(self, size: Size) -> None:
        if self.projects:
            self.check_dense(size.documents, self.k or 1)

    def check_dense(self, rows: int, columns: int) -> None:
        """Refuse dense features that are too large, naming the setting that would shrink them."""
        if self.reduce == "none":
            way_out = f"Give {self.name} a reduction, such as reduce: random."
        elif self.selects:
            way_out = f"Keep fewer features in {self.name}."
        else:
            way_out = f"Lower k in {self.name}."
        check_dense_size(rows, columns, way_out)


def _even_density(e: int | str, k: int) -> int:
    """The non-zeros in a row of the random matrix. A share is rounded up to an even number."""
    if isinstance(e, str):
        share = re.fullmatch(r"k */ *([1-9]\d*)", e.strip())
        if not share:
            raise ValueError(f'e is "{e}", but must be an even number or a share such as k/10')
        e = 2 * math.ceil(k / (2 * int(share[1])))
    if e % 2 or e < 2:
        raise ValueError(
            f"e is {e}, but must be even and at least 2: half of the entries are +1 and half are -1"
        )
    if e > k:
        raise ValueError(f"e is {e}, but cannot be more than k, which is {k}")
    return e
