"""The workflow's two representations as scikit-learn transformers over raw strings."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from conceptbag.arrays.matrices import Booleans, Matrix
from conceptbag.corpora.raw.sources import find_file
from conceptbag.corpora.vocabularies.reading import read_vocabulary
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.errors import ConfigError, InputError, LimitError
from conceptbag.estimators.inputs import as_label_matrix, as_seed, as_texts, as_threads
from conceptbag.io.storage import PathLike
from conceptbag.limits import MAX_DENSE_CLASSES
from conceptbag.plan.pretrained_models import find_model
from conceptbag.represent.concepts import term_cosines
from conceptbag.represent.kinds.clusters import ClusterCounts
from conceptbag.represent.kinds.concepts import SummedConcepts
from conceptbag.represent.kinds.of_terms import OfTerms
from conceptbag.represent.steps import Fitted
from conceptbag.represent.stored import Thesaurus
from conceptbag.represent.text_map import TextMap
from conceptbag.represent.word_vectors import find_word_vectors
from conceptbag.settings.study import RECOGNISED, Preprocessing
from conceptbag.settings.validation import validate
from conceptbag.splitting.documents import NO_DOCUMENTS, Documents
from conceptbag.splitting.parts import TrainingPart
from conceptbag.splitting.stratified import NEVER_HELD_OUT
from conceptbag.text.chosen_preprocessing import chosen_language, chosen_min_documents
from conceptbag.text.chunks import term_reader
from conceptbag.text.spellings import count_spellings
from conceptbag.text.tokenizer import Tokenizer


class _TextTransformer(TransformerMixin, BaseEstimator):
    _kind: ClassVar[type[OfTerms]]
    _use_of_labels: ClassVar[str]

    language: str
    min_documents: int | str
    random_state: Any
    word_ngrams: int
    char_ngrams: int | str | None

    def _settings(self, has_unlabelled: bool) -> dict[str, Any]:
        raise NotImplementedError

    def _fit(self, labelled: list[str], y: Any, unlabelled: Sequence[str] = ()) -> Self:
        place = type(self).__name__
        asked = validate(Preprocessing, self._given("language", "min_documents"), place)
        keys = self._settings(bool(unlabelled)) | self._given("word_ngrams", "char_ngrams")
        representation = validate(self._kind, keys, place)
        try:
            representation = representation.resolved()
        except ValueError as error:
            raise ConfigError(f"{place}: {error}.") from None
        texts = [*labelled, *unlabelled]
        self.language_ = chosen_language(asked.language, texts)
        tokenizer = Tokenizer.for_language(self.language_)
        documents = Documents(np.arange(len(texts)), term_reader(tokenizer)(texts), lambda: texts)
        self.min_documents_ = chosen_min_documents(asked.min_documents, documents.stems)
        sets = {
            "labelled": documents.take(documents.rows[: len(labelled)]),
            "unlabelled": documents.take(documents.rows[len(labelled) :]),
        }
        part = TrainingPart(
            classes=[],
            labels=self._labels(y, len(labelled)) if representation.learns_labels else None,
            inner_fold=np.full(len(labelled), NEVER_HELD_OUT),
            seed=as_seed(self.random_state),
            tokenizer=tokenizer.record(),
            min_documents=self.min_documents_,
            read=lambda name: sets.get(name, NO_DOCUMENTS),
        )
        fitted = Fitted(part, results=self._read_words(representation, texts, tokenizer))
        self._keep(representation, fitted)
        return self

    def _keep(self, representation: OfTerms, fitted: Fitted) -> None:
        self.text_map_ = TextMap.of(representation, fitted)

    def _read_words(
        self, representation: OfTerms, texts: list[str], tokenizer: Tokenizer
    ) -> dict[str, Any]:
        """What a study would give the representation as files, by its key."""
        return {}

    def _given(self, *keys: str) -> dict[str, Any]:
        values = {key: getattr(self, key) for key in keys}
        return {key: v.item() if isinstance(v, np.generic) else v for key, v in values.items()}

    def _labels(self, y: Any, documents: int) -> Booleans:
        purpose = self._use_of_labels
        if y is None:
            raise InputError(f"{type(self).__name__} needs y for {purpose}.")
        labels = as_label_matrix(y, documents)[0]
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
    """Texts as pooled concept vectors (Täckström 2005), in dense rows of unit length.

    The arguments mean what they do for `kind: boc`. A `reduce` that selects needs `y`, and a
    `scope` for all classes. To pre-build, give `fit` the `unlabelled` texts.
    With the context "pretrained", `model` is a file of word vectors or an encoder, which only `fit`
    needs. `n_jobs` is the encoder's threads, and `missing_terms_` lists the terms with no vector.
    With the context "vocabulary", `vocabulary` is the file of a thesaurus, which only `fit` needs.
    Unreduced, that context gives sparse rows, and so does the pooling "clustered".
    """

    _kind, _use_of_labels = SummedConcepts, "selection"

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
        association: str = "counts",
        pooling: str = "sum",
        clusters: int = 8,
        vocabulary: PathLike | None = None,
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
        self.association = association
        self.pooling = pooling
        self.clusters = clusters
        self.vocabulary = vocabulary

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
        cosines = term_cosines(own, self.concept_factors_)
        nearest = np.argsort(-cosines, kind="stable")
        nearest = nearest[~np.isin(nearest, own.indices)][:count]
        terms = (self.text_map_.vocabulary[column] for column in nearest)
        shown = (self.spellings_.get(term, term) for term in terms)
        return list(zip(shown, cosines[nearest].tolist(), strict=True))

    def _settings(self, has_unlabelled: bool) -> dict[str, Any]:
        if self.scope == "local":
            raise ConfigError(
                "BagOfConcepts.scope is 'local', which gives each class features of its own. A "
                "transformer gives one matrix, so use average or max."
            )
        keys = ("context", "reduce", "k", "e", "unit_concepts", "window", "weighting", "matrix")
        settings = self._given(*keys, "method", "xi", "scope", "association", "pooling", "clusters")
        model = str(self.model) if self.model else None
        return settings | {"prebuild": has_unlabelled, "model": model}

    def _keep(self, representation: OfTerms, fitted: Fitted) -> None:
        assert isinstance(representation, SummedConcepts)
        super()._keep(representation, fitted)
        self.concept_factors_ = fitted[representation.summed].feature_map["factors"]

    def _read_words(
        self, representation: OfTerms, texts: list[str], tokenizer: Tokenizer
    ) -> dict[str, Any]:
        assert isinstance(representation, SummedConcepts)
        spellings = count_spellings(texts, tokenizer, self.min_documents_)
        self.spellings_ = {} if self.char_ngrams else spellings.commonest()
        if representation.context == "vocabulary":
            return {Thesaurus().key: self._thesaurus()}
        if not (table := representation.word_table):
            return {}
        model = find_model(representation, [Path()], "BagOfConcepts.model")
        words = find_word_vectors(spellings, model, as_threads(self.n_jobs))
        self.missing_terms_ = words.missing
        return {table.key: words}

    def _thesaurus(self) -> Vocabulary:
        if not self.vocabulary:
            raise ConfigError(
                "BagOfConcepts: the context vocabulary needs vocabulary, the file of a thesaurus."
            )
        path = find_file(str(self.vocabulary), [Path()], "BagOfConcepts.vocabulary")
        return read_vocabulary(path, self.language_)


class WordClusters(_TextTransformer):
    """Texts as counts of k word clusters (Bekkerman et al. 2001), in sparse rows. Needs labels.

    The arguments mean what they do for `kind: ib`. `weighting` is "counts" or "tf-idf".
    """

    _kind, _use_of_labels = ClusterCounts, "word clusters"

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

    def _settings(self, has_unlabelled: bool) -> dict[str, Any]:
        return self._given("k", "weighting")
