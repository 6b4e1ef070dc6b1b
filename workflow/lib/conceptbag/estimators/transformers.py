"""The workflow's two representations as scikit-learn transformers over raw strings."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from conceptbag.arrays.matrices import Booleans, Matrix
from conceptbag.errors import ConfigError, InputError, LimitError
from conceptbag.estimators.inputs import as_label_matrix, as_seed, as_texts, as_threads
from conceptbag.io.storage import PathLike
from conceptbag.limits import MAX_DENSE_CLASSES
from conceptbag.plan.pretrained_models import find_model
from conceptbag.reduce.projection import fit_projection
from conceptbag.reduce.ranking import rank_features
from conceptbag.reduce.selection import select_features
from conceptbag.represent.bag import Bag, fit_bag
from conceptbag.represent.clusters import fit_clusters
from conceptbag.represent.concepts import (
    Concepts,
    concept_factors,
    fit_concepts,
    term_cosines,
    unreduced,
)
from conceptbag.represent.features import FeatureMap
from conceptbag.represent.pretrained import pretrained_concepts
from conceptbag.represent.text_map import TextMap
from conceptbag.represent.word_vectors import find_word_vectors
from conceptbag.settings.representation import NEEDS_MODEL, Representation
from conceptbag.settings.study import RECOGNISED, Preprocessing
from conceptbag.settings.validation import validate
from conceptbag.text.chosen_preprocessing import chosen_language, chosen_min_documents
from conceptbag.text.chunks import ChunkReader
from conceptbag.text.spellings import Spellings, count_spellings
from conceptbag.text.tokenizer import Tokenizer


class _TextTransformer(TransformerMixin, BaseEstimator):
    language: str
    min_documents: int | str
    random_state: Any
    word_ngrams: int
    char_ngrams: int | str | None

    def _settings(self) -> dict[str, Any]:
        raise NotImplementedError

    def _fit_map(
        self, texts: Sequence[str], bag: Bag, representation: Representation, y: Any
    ) -> FeatureMap:
        raise NotImplementedError

    def _fit(self, labelled: list[str], y: Any, unlabelled: Sequence[str] = ()) -> Self:
        place = type(self).__name__
        asked = validate(Preprocessing, self._given("language", "min_documents"), place)
        settings = self._settings() | self._given("word_ngrams", "char_ngrams")
        representation = validate(Representation, settings, place).resolved()
        texts = [*labelled, *unlabelled]
        self.language_ = chosen_language(asked.language, texts)
        tokenizer = Tokenizer.for_language(self.language_)
        documents = ChunkReader(tokenizer)(texts)
        self.min_documents_ = chosen_min_documents(asked.min_documents, documents)
        bag = fit_bag(documents, representation.terms, self.min_documents_, None, len(labelled))
        feature_map = self._fit_map(texts, bag, representation, y)
        self.text_map_ = TextMap.of(tokenizer.record(), bag, representation, feature_map.record())
        return self

    def _given(self, *keys: str) -> dict[str, Any]:
        values = {key: getattr(self, key) for key in keys}
        return {key: v.item() if isinstance(v, np.generic) else v for key, v in values.items()}

    def _labels(self, y: Any, bag: Bag, purpose: str) -> Booleans:
        if y is None:
            raise InputError(f"{type(self).__name__} needs y for {purpose}.")
        labels = as_label_matrix(y, bag.labelled)[0]
        if labels.shape[1] > MAX_DENSE_CLASSES:
            raise LimitError(
                f"There are {labels.shape[1]:,} classes, and the limit for {purpose} is "
                f"{MAX_DENSE_CLASSES:,}. BagOfConcepts with a random mapping takes any number."
            )
        return labels.toarray()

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

    The arguments mean what they do for `kind: boc`. A `reduce` that selects needs `y`, and a
    `scope` for all classes. To pre-build, give `fit` the `unlabelled` texts.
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
        language: str = RECOGNISED,
        min_documents: int | str = "auto",
        random_state: Any = 0,
        model: PathLike | None = None,
        n_jobs: int | None = None,
        word_ngrams: int = 1,
        char_ngrams: int | str | None = None,
        weighting: str = "tf-idf",
        matrix: str = "ternary",
        method: str = "batches",
        xi: float | None = None,
        scope: str = "average",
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
        self.word_ngrams = word_ngrams
        self.char_ngrams = char_ngrams
        self.weighting = weighting
        self.matrix = matrix
        self.method = method
        self.xi = xi
        self.scope = scope

    def fit(self, X: Iterable[str], y: Any = None, unlabelled: Iterable[str] | None = None) -> Self:
        return self._fit(as_texts(X), y, [] if unlabelled is None else as_texts(unlabelled))

    def nearest_concepts(self, word: str, count: int = 10) -> list[tuple[str, float]]:
        """The words whose concept vectors are most like this word's, with their cosines."""
        check_is_fitted(self)
        own = self.text_map_.counts([word])
        if not own.nnz:
            raise InputError(
                f"{word!r} has no concept vector: it is a stop word, or fewer than "
                f"{self.min_documents_} texts have it."
            )
        cosines = term_cosines(own, self.text_map_.feature_map["factors"])
        nearest = np.argsort(-cosines, kind="stable")
        nearest = nearest[~np.isin(nearest, own.indices)][:count]
        terms = (self.text_map_.vocabulary[column] for column in nearest)
        shown = (self.spellings_.get(term, term) for term in terms)
        return list(zip(shown, cosines[nearest].tolist(), strict=True))

    def _settings(self) -> dict[str, Any]:
        if self.scope == "local":
            raise ConfigError(
                "BagOfConcepts.scope is 'local', which gives each class features of its own. A "
                "transformer gives one matrix, so use average or max."
            )
        keys = ("context", "reduce", "k", "e", "unit_concepts", "window", "weighting", "matrix")
        settings = {"kind": "boc"} | self._given(*keys, "method", "xi", "scope")
        if self.context == "pretrained" and not self.model:
            raise ConfigError(f"BagOfConcepts: {NEEDS_MODEL}.")
        return settings | ({"model": str(self.model)} if self.model else {})

    def _pretrained(
        self, spellings: Spellings, bag: Bag, representation: Representation
    ) -> Concepts:
        model = find_model(representation, [Path()], "BagOfConcepts.model")
        words = find_word_vectors(spellings, model, as_threads(self.n_jobs))
        self.missing_terms_ = words.missing
        return pretrained_concepts(bag, words)

    def _fit_map(
        self, texts: Sequence[str], bag: Bag, representation: Representation, y: Any
    ) -> FeatureMap:
        tokenizer = Tokenizer.for_language(self.language_)
        spellings = count_spellings(texts, tokenizer, self.min_documents_)
        self.spellings_ = {} if self.char_ngrams else spellings.commonest()
        if representation.is_pretrained:
            concepts = self._pretrained(spellings, bag, representation)
        else:
            concepts = fit_concepts(bag, representation.context, representation.window)
        if representation.selects:
            labels = self._labels(y, bag, "selection")
            rows, factors = bag.rows(self.weighting), concept_factors(concepts, representation)
            ranking = rank_features(bag, factors, labels, representation)
            chosen = select_features(rows, factors, ranking, labels, representation)
            return FeatureMap(**chosen.feature_map)
        if representation.reduce == "none":
            return unreduced(bag, concepts, representation)
        return fit_projection(bag, concepts, representation, as_seed(self.random_state))


class WordClusters(_TextTransformer):
    """Texts as counts of k word clusters (Bekkerman et al. 2001), in sparse rows. Needs labels.

    The arguments mean what they do for `kind: ib`. `weighting` is "counts" or "tf-idf".
    """

    def __init__(
        self,
        k: int = 300,
        weighting: str = "counts",
        language: str = RECOGNISED,
        min_documents: int | str = 1,
        random_state: Any = 0,
        word_ngrams: int = 1,
        char_ngrams: int | str | None = None,
    ) -> None:
        self.k = k
        self.weighting = weighting
        self.language = language
        self.min_documents = min_documents
        self.random_state = random_state
        self.word_ngrams = word_ngrams
        self.char_ngrams = char_ngrams

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        return self._fit(as_texts(X), y)

    def _settings(self) -> dict[str, Any]:
        return {"kind": "ib"} | self._given("k", "weighting")

    def _fit_map(
        self, texts: Sequence[str], bag: Bag, representation: Representation, y: Any
    ) -> FeatureMap:
        labels = self._labels(y, bag, "word clusters")
        return fit_clusters(bag.counts, labels, representation, as_seed(self.random_state))
