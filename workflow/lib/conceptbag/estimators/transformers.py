"""The workflow's two representations as scikit-learn transformers over raw strings."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from conceptbag.errors import ConfigError, LimitError
from conceptbag.estimators.inputs import as_label_matrix, as_texts
from conceptbag.limits import MAX_DENSE_CLASSES
from conceptbag.matrices import Matrix
from conceptbag.models.parallel import usable_cores
from conceptbag.plan.pretrained_models import find_model
from conceptbag.reduce.projection import fit_projection
from conceptbag.represent.bag import Bag, fit_bag
from conceptbag.represent.clusters import fit_clusters
from conceptbag.represent.concepts import Concepts, fit_concepts, unreduced
from conceptbag.represent.features import FeatureMap
from conceptbag.represent.pretrained import pretrained_concepts
from conceptbag.represent.text_map import TextMap
from conceptbag.represent.word_vectors import find_word_vectors
from conceptbag.settings.representation import NEEDS_MODEL, Representation
from conceptbag.settings.study import Preprocessing
from conceptbag.settings.validation import validate
from conceptbag.storage import PathLike
from conceptbag.text.chunks import ChunkReader
from conceptbag.text.spellings import count_spellings
from conceptbag.text.tokenizer import Tokenizer


class _TextTransformer(TransformerMixin, BaseEstimator):
    language: str
    min_documents: int

    def _settings(self) -> dict[str, Any]:
        raise NotImplementedError

    def _fit_map(
        self, texts: Sequence[str], bag: Bag, representation: Representation, y: Any
    ) -> FeatureMap:
        raise NotImplementedError

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        place = type(self).__name__
        validate(
            Preprocessing, {"language": self.language, "min_documents": self.min_documents}, place
        )
        representation = validate(Representation, self._settings(), place).resolved()
        tokenizer, texts = Tokenizer.for_language(self.language), as_texts(X)
        bag = fit_bag(ChunkReader(tokenizer)(texts), representation.terms, self.min_documents)
        feature_map = self._fit_map(texts, bag, representation, y)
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
    With the context "pretrained", `model` is a file of word vectors or an encoder, which only `fit`
    needs. `n_jobs` is the encoder's threads, and `missing_terms_` lists the terms with no vector.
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
        model: PathLike | None = None,
        n_jobs: int | None = None,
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
        self.model = model
        self.n_jobs = n_jobs

    def _settings(self) -> dict[str, Any]:
        if self.reduce not in ("random", "lsi", "none"):
            raise ConfigError(
                f"BagOfConcepts.reduce is {self.reduce!r}, but should be random, lsi or none."
            )
        keys = ("context", "reduce", "k", "e", "unit_concepts", "window")
        settings = {"kind": "boc"} | {key: getattr(self, key) for key in keys}
        if self.context == "pretrained" and not self.model:
            raise ConfigError(f"BagOfConcepts: {NEEDS_MODEL}.")
        return settings | ({"model": str(self.model)} if self.model else {})

    def _pretrained(
        self, texts: Sequence[str], bag: Bag, representation: Representation
    ) -> Concepts:
        model = find_model(representation, [Path()], "BagOfConcepts.model")
        spellings = count_spellings(
            texts, Tokenizer.for_language(self.language), self.min_documents
        )
        threads = self.n_jobs if self.n_jobs and self.n_jobs > 0 else usable_cores()
        words = find_word_vectors(spellings, model, threads)
        self.missing_terms_ = words.missing
        return pretrained_concepts(bag, words)

    def _fit_map(
        self, texts: Sequence[str], bag: Bag, representation: Representation, y: Any
    ) -> FeatureMap:
        if representation.is_pretrained:
            concepts = self._pretrained(texts, bag, representation)
        else:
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

    def _fit_map(
        self, texts: Sequence[str], bag: Bag, representation: Representation, y: Any
    ) -> FeatureMap:
        labels = as_label_matrix(y, bag.labelled)[0]
        if labels.shape[1] > MAX_DENSE_CLASSES:
            raise LimitError(
                f"There are {labels.shape[1]:,} classes, and the limit for word clusters is "
                f"{MAX_DENSE_CLASSES:,}. BagOfConcepts takes any number."
            )
        return fit_clusters(bag.counts, labels.toarray(), representation, self.random_state or 0)
