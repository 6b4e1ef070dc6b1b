"""Representations that apply a `FeatureMap` to a bag of terms, which a saved model can do too."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Self

from annotated_types import Interval

from conceptbag.arrays.matrices import Matrix
from conceptbag.represent.bag import BagStep
from conceptbag.represent.features import FeatureMap
from conceptbag.represent.representation import Footprint, Representation
from conceptbag.represent.steps import Fitted, Need
from conceptbag.settings.terms import Terms
from conceptbag.splitting.documents import Documents
from conceptbag.splitting.parts import Size

Weighting = Literal["tf-idf", "counts"]
Dimensions = Annotated[int, Interval(ge=1, le=1_000_000)]

_MAX_CHARACTER_NGRAM = 8


@dataclass(frozen=True)
class OfTerms(Representation):
    word_ngrams: Annotated[int, Interval(ge=1, le=4)] = 1
    """Also count runs of up to this many words; not with `tcor-sw` or `pretrained`."""
    char_ngrams: int | str | None = None
    """Count character n-grams in place of words: a length up to 8, or a range such as `3-5`."""
    weighting: Weighting | None = None
    """How terms are weighted: by default `tf-idf`, but `counts` for `ib` and for words selected by
    mutual information."""

    def transform(self, documents: Documents, fitted: Fitted) -> Matrix:
        rows = fitted[self.bag].rows_of(documents.stems, self.terms, self.bag_weights)
        return FeatureMap(**fitted[self].feature_map)(rows)

    def training_rows(self, fitted: Fitted) -> Matrix:
        """The labelled training documents by terms, weighted as `bag_weights` says."""
        return fitted[self.bag].rows(self.bag_weights)

    @property
    def terms(self) -> Terms:
        return Terms(self.word_ngrams, None if self.char_ngrams is None else str(self.char_ngrams))

    @property
    def bag(self) -> BagStep:
        return BagStep(self.terms)

    @property
    def needs(self) -> Sequence[Need[Any]]:
        return [self.bag]

    @property
    def transform_needs(self) -> Sequence[Need[Any]]:
        return [self.bag]

    def keys_in_use(self) -> set[str]:
        return super().keys_in_use() - (set() if self.char_ngrams is None else {"word_ngrams"})

    def resolved(self) -> Self:
        if self.char_ngrams is not None:
            self._check_char_ngrams()
        weighting = None if self.weighting == self.usual_weighting else self.weighting
        return replace(super().resolved(), weighting=weighting)

    def _check_char_ngrams(self) -> None:
        if re.fullmatch(r"[1-9](-[1-9])?", str(self.char_ngrams)):
            lengths = self.terms.character_lengths
            if lengths and lengths[-1] <= _MAX_CHARACTER_NGRAM:
                return
        raise ValueError(
            f"char_ngrams is {self.char_ngrams}, but must be a length such as 4 or a range such "
            f"as 3-5, up to {_MAX_CHARACTER_NGRAM}"
        )

    @property
    def usual_weighting(self) -> Weighting:
        return "tf-idf"

    @property
    def weights(self) -> Weighting:
        """The weighting in effect."""
        return self.weighting or self.usual_weighting

    @property
    def bag_weights(self) -> Weighting:
        """The weighting of the bag's rows, as the feature map takes them."""
        return self.weights

    @property
    def weighting_suffix(self) -> str:
        return "" if self.weights == self.usual_weighting else "-" + self.weights.replace("-", "")

    def unless_default(self, key: str, prefix: str) -> str:
        """A piece of its name: the prefix and the key's value, or nothing at the default."""
        value = getattr(self, key)
        return "" if value == getattr(type(self), key) else f"{prefix}{value}"

    def footprint(self, size: Size) -> Footprint:
        bag = self.bag.stored_bytes(size)
        return super().footprint(size)._replace(shared_bytes=2 * bag, working_bytes=12 * bag)

    def check_exportable(self) -> None:
        if type(self).transform is not OfTerms.transform:
            super().check_exportable()
