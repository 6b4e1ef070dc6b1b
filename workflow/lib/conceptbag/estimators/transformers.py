"""The workflow's two representations as scikit-learn transformers over raw strings."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from conceptbag.errors import ConfigError, LimitError
from conceptbag.estimators.inputs import as_label_matrix, as_texts
from conceptbag.limits import MAX_DENSE_CLASSES
from conceptbag.matrices import Matrix
from conceptbag.reduce.projection import fit_projection
from conceptbag.represent.bag import Bag, fit_bag
from conceptbag.represent.clusters import fit_clusters
from conceptbag.represent.concepts import fit_concepts, unreduced
from conceptbag.represent.features import FeatureMap
from conceptbag.represent.text_map import TextMap
from conceptbag.settings.representation import Representation
from conceptbag.settings.study import Preprocessing
from conceptbag.settings.validation import validate
from conceptbag.text.chunks import ChunkReader
from conceptbag.text.tokenizer import Tokenizer


class _TextTransformer(TransformerMixin, BaseEstimator):
    language: str
    min_documents: int

    def _settings(self) -> dict[str, Any]:
        raise NotImplementedError

    def _fit_map(self, bag: Bag, representation: Representation, y: Any) -> FeatureMap:
        raise NotImplementedError

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        place = type(self).__name__
        validate(
            Preprocessing, {"language": self.language, "min_documents": self.min_documents}, place
        )
        representation = validate(Representation, self._settings(), place).resolved()
        tokenizer = Tokenizer.for_language(self.language)
        bag = fit_bag(ChunkReader(tokenizer)(as_texts(X)), representation.terms, self.min_documents)
        feature_map = self._fit_map(bag, representation, y)
        self.text_map_ = TextMap.of(tokenizer.record(), bag, representation, feature_map.record())
        return self

    def transform(self, X: Iterable[str]) -> Matrix:
        check_is_fitted(self)
        return self.text_map_.features(self.text_map_.counts(as_texts(X)))

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        check_is_fitted(self)
        count = self.text_map_.feature_map["factors"][-1].shape[1]
        return np.array([f"{type(self).__name__.lower()}{i}" for i in range(count)], object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class BagOfConcepts(_TextTransformer):
    """Texts as sums of concept vectors (Täckström 2005), in dense rows of unit length.

    The arguments mean what they do for `kind: boc`. `reduce` is "random", "lsi" or "none".
    """

    def __init__(
        self,
        context: str = "dor",
        reduce: str = "random",
        k: int = 150,
        e: int | str = "k/10",
        unit_concepts: bool = True,
        window: int = 8,
        language: str = "english",
        min_documents: int = 3,
        random_state: int = 0,
    ) -> None:
        self.context = context
        self.reduce = reduce
        self.k = k
        self.e = e
        self.unit_concepts = unit_concepts
        self.window = window
        self.language = language
        self.min_documents = min_documents
        self.random_state = random_state

    def _settings(self) -> dict[str, Any]:
        if self.reduce not in ("random", "lsi", "none"):
            raise ConfigError(
                f"BagOfConcepts.reduce is {self.reduce!r}, but should be random, lsi or none."
            )
        keys = ("context", "reduce", "k", "e", "unit_concepts", "window")
        return {"kind": "boc"} | {key: getattr(self, key) for key in keys}

    def _fit_map(self, bag: Bag, representation: Representation, y: Any) -> FeatureMap:
        concepts = fit_concepts(bag, representation.context, representation.window)
        if representation.reduce == "none":
            return unreduced(bag, concepts, representation)
        return fit_projection(bag, concepts, representation, self.random_state or 0)


class WordClusters(_TextTransformer):
    """Texts as counts of k word clusters (Bekkerman et al. 2001), in sparse rows. Needs labels.

    The arguments mean what they do for `kind: ib`. `weighting` is "counts" or "tf-idf".
    """

    def __init__(
        self,
        k: int = 300,
        weighting: str = "counts",
        language: str = "english",
        min_documents: int = 1,
        random_state: int = 0,
    ) -> None:
        self.k = k
        self.weighting = weighting
        self.language = language
        self.min_documents = min_documents
        self.random_state = random_state

    def _settings(self) -> dict[str, Any]:
        return {"kind": "ib", "k": self.k, "weighting": self.weighting}

    def _fit_map(self, bag: Bag, representation: Representation, y: Any) -> FeatureMap:
        labels = as_label_matrix(y, bag.labelled)[0]
        if labels.shape[1] > MAX_DENSE_CLASSES:
            raise LimitError(
                f"There are {labels.shape[1]:,} classes, and the limit for word clusters is "
                f"{MAX_DENSE_CLASSES:,}. BagOfConcepts takes any number."
            )
        return fit_clusters(bag.counts, labels.toarray(), representation, self.random_state or 0)
