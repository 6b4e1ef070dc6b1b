"""The automatic model as a scikit-learn estimator over raw strings."""

import os
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress, pairwise
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from conceptbag.arrays.matrices import Floats, Matrix, check_dense_size, dense, is_sparse
from conceptbag.arrays.shortlists import best_in_rows
from conceptbag.auto.pool.selection import Unlabelled
from conceptbag.errors import ConfigError, InputError, ModelError
from conceptbag.estimators.counting import shares_table
from conceptbag.estimators.inputs import (
    as_label_matrix,
    as_seed,
    as_some_labels,
    as_texts,
    as_threads,
    as_ties,
    as_weights,
)
from conceptbag.estimators.vocabulary import listed_classes, with_vocabulary
from conceptbag.evaluate.classes.class_words import class_words
from conceptbag.io.storage import PathLike
from conceptbag.learn.measures import best_classes
from conceptbag.models.fitting.auto import fit_auto
from conceptbag.models.model import NO_LABELS_TO_CHECK, Model
from conceptbag.models.precision.deciding import Decision, decide
from conceptbag.models.saving.saved_form import load_model, save_model
from conceptbag.predict.explanation import driving_words
from conceptbag.settings.study import RECOGNISED
from conceptbag.text.chosen_preprocessing import ENOUGH_TO_CHOOSE, chosen_language


class AutoClassifier(ClassifierMixin, BaseEstimator):
    """Finds out for each class which members to trust. A text's first line serves as its title.

    `y` is a label for each text, a list of labels for each, or a 0/1 matrix, and `predict` returns
    the same kind. With many classes, it shortlists and ranks them.

    language: picks the stemmer and stop list, or is "none". By default it is recognised.
    members: names from `conceptbag.auto.stacking.members.MEMBERS`, in place of the default ones.
    encoder: a sentence model's name on Hugging Face, or its folder, as one more member.
    beta: above 1, thresholds favour recall; below 1, precision.
    n_jobs: threads for fitting and for an encoder; all cores by default. No result depends on it.
    vocabulary: a file with the classes' names, synonyms and parents; a list of names; or a dict
        from each name to its description or synonyms. Unless `y` is a matrix or holds numbers, its
        other classes are added to `classes_`, and can be given.
    """

    def __init__(
        self,
        language: str = RECOGNISED,
        members: Sequence[str] | None = None,
        encoder: str | None = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
        beta: float = 1.0,
        vocabulary: PathLike | Iterable[str] | None = None,
    ) -> None:
        self.language = language
        self.members = members
        self.encoder = encoder
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.beta = beta
        self.vocabulary = vocabulary

    def fit(
        self,
        X: Iterable[str],
        y: Any = None,
        unlabelled: Iterable[str] | None = None,
        sample_weight: Any = None,
        groups: Any = None,
        dates: Any = None,
    ) -> Self:
        """`unlabelled` is more texts to learn from. `notes_` then says what became of them.

        With a vocabulary, `y` may be left out, or be None for some texts.
        Only the ratios of `sample_weight` count, and a text whose weight is zero is left out.
        With `groups` or `dates`, it holds out whole groups or later texts, to calibrate on.
        """
        texts, unlabelled = as_texts(X), [] if unlabelled is None else [*as_texts(unlabelled)]
        if self.vocabulary is not None:
            labels, classes, kind, has_label = as_some_labels(y, len(texts))
            if self.members is not None and not labels.nnz:
                raise ConfigError(
                    "The members learn from labels, and y has none. Leave members out."
                )
        elif y is None:
            raise InputError(
                "With no y, the classes must be named: give the classifier a vocabulary."
            )
        else:
            labels, classes, kind = as_label_matrix(y, len(texts))
        ties = as_ties(groups, dates, len(texts))
        weights = None if sample_weight is None else as_weights(sample_weight, len(texts))
        is_used = np.ones(len(texts), bool) if weights is None else weights > 0
        read = [*compress(texts, is_used), *unlabelled * (len(texts) < ENOUGH_TO_CHOOSE)]
        language, vocabulary = chosen_language(self.language, read), None
        if self.vocabulary is not None:
            is_negative = has_label & (labels.sum(axis=1) == 0) & (labels.nnz > 0)
            labels, classes, vocabulary = with_vocabulary(
                self.vocabulary, language, labels, classes, kind
            )
            # A text whose labels were all deprecated, with no replacement, is unlabelled.
            is_labelled = is_negative | (labels.sum(axis=1) > 0)
            unlabelled += compress(texts, is_used & ~is_labelled)
            is_used &= is_labelled
        rows = np.flatnonzero(is_used)
        self.seed_ = as_seed(self.random_state)
        self.model_: Model = fit_auto(
            [texts[row] for row in rows],
            labels[rows],
            classes.tolist(),
            language=language,
            members=self.members,
            encoder=self.encoder and str(self.encoder),
            seed=self.seed_,
            threads=as_threads(self.n_jobs),
            beta=self.beta,
            vocabulary=vocabulary,
            unlabelled=Unlabelled(unlabelled),
            weights=None
            if weights is None or not len(rows)
            else weights[rows] / weights[rows].mean(),
            ties=ties.take(rows),
        )
        is_longer = len(self.model_.classes) > len(classes)
        self.classes_ = np.array(self.model_.classes, object) if is_longer else classes
        is_indexed = self.model_.has_only_guesses and not self.model_.rule.gives_one
        self.target_kind_ = "lists" if is_indexed or (kind == "matrix" and is_longer) else kind
        return self

    @property
    def notes_(self) -> list[str]:
        """What the model learned from besides the labelled texts, and why."""
        return self.model_.notes

    def _scores(self, X: Iterable[str]) -> Matrix:
        check_is_fitted(self)
        return self.model_.score_all(as_texts(X), threads=as_threads(self.n_jobs))

    def _check_calibrated(self) -> None:
        check_is_fitted(self)
        if not self.model_.scorer.calibrated:
            raise ModelError(
                "This model is one candidate of a study: it has no members and no probabilities."
            )

    def predict(self, X: Iterable[str]) -> Any:
        scores = self._scores(X)
        if self.target_kind_ == "labels":
            rule = replace(self.model_.rule, at_least_one=True, at_most_one=True)
            return self.classes_[rule(scores).argmax(axis=1)]
        given = csr_array(self.model_.rule(scores)).astype(int)
        if self.target_kind_ == "lists":
            return [self.classes_[given.indices[a:b]].tolist() for a, b in pairwise(given.indptr)]
        if self.target_kind_ == "sparse":
            return given
        return _as_array(given)

    def score(self, X: Iterable[str], y: Any, sample_weight: Any = None) -> float:
        """The share of texts whose labels are all right."""
        if getattr(self, "target_kind_", None) != "lists":
            return super().score(X, y, sample_weight)
        are_right = [set(given) == set(own) for given, own in zip(self.predict(X), y, strict=True)]
        return float(np.average(are_right, weights=sample_weight))

    def predict_proba(self, X: Iterable[str]) -> Floats:
        """Calibrated, with a column for each of `classes_`."""
        self._check_calibrated()
        scores = self._scores(X)
        probabilities = _as_array(scores)
        if is_sparse(scores) and self.model_.scorer.exclusive:
            probabilities += (1 - scores.sum(axis=1)).clip(0)[:, None] / scores.shape[1]
        return probabilities

    def suggest(self, X: Iterable[str], count: int = 10) -> list[list[tuple[Any, float]]]:
        """Each text's likeliest classes in order, with their scores."""
        best, classes = best_in_rows(self._scores(X), count), self.model_.classes
        entries = list(zip(best.indices.tolist(), best.data.tolist(), strict=True))
        ranked = (
            sorted(entries[a:b], key=lambda e: (-e[1], e[0])) for a, b in pairwise(best.indptr)
        )
        return [[(classes[column], score) for column, score in own] for own in ranked]

    def class_names(self, language: str | None = None) -> dict[Any, str]:
        """Each class's name in the vocabulary, in a language such as "fi" if one is given."""
        check_is_fitted(self)
        classes = self.model_.classes
        return dict(zip(classes, self.model_.names_in(language) or map(str, classes), strict=True))

    def class_words(self, X: Iterable[str], words: int = 8) -> dict[Any, list[str]]:
        """What each class is taken to mean: the telling words of the texts of X that get it."""
        check_is_fitted(self)
        found = class_words(self.model_, as_texts(X), words, threads=as_threads(self.n_jobs))
        return {each.label: each.words for each in found}

    def class_notations(self) -> dict[Any, str]:
        """The notation of each class that has one in the vocabulary."""
        check_is_fitted(self)
        pairs = zip(self.model_.classes, self.model_.notations or (), strict=False)
        return {label: notation for label, notation in pairs if notation}

    def decide(self, X: Iterable[str], precision: float) -> list[Decision]:
        """Each text's labels, and whether to accept them at this precision or review them."""
        check_is_fitted(self)
        if self.model_.has_only_guesses:
            warnings.warn(f"Every text goes to review. {NO_LABELS_TO_CHECK}", stacklevel=2)
        return decide(self.model_, as_texts(X), precision, as_threads(self.n_jobs))

    def count(
        self,
        X: Iterable[str],
        by: Any = None,
        dates: Any = None,
        per: str = "month",
        checked: Any = None,
    ) -> pd.DataFrame:
        """Each class's share of the texts, with its 95% interval, as in `conceptbag count`.

        by: a value for each text, or a table or dict of such columns, to make groups.
        dates: a date for each text, to count `per` day, week, month, quarter or year.
        checked: the true labels of a random sample of X, with None for the other texts. Or a pair
            of texts and their labels.
        """
        check_is_fitted(self)
        return shares_table(self.model_, X, by, dates, per, checked, as_threads(self.n_jobs))

    def class_members(self) -> dict[Any, dict[str, float]]:
        """What each class uses: its members' weights, which sum to one."""
        self._check_calibrated()
        uses: dict[Any, dict[str, float]] = {}
        for name, member, weight in self.model_.member_weights():
            uses.setdefault(name, {})[member] = weight
        return uses

    def explain(self, text: str, label: Any = None, words: int = 10) -> list[tuple[str, float]]:
        """The words that speak most for a class (the likeliest by default), with their log odds."""
        best = int(best_classes(self._scores([text]), 1)[0, 0])
        if label is not None and label not in self.model_.classes:
            raise InputError(f"The model has no class {label!r}.")
        column = best if label is None else self.model_.classes.index(label)
        return driving_words(self.model_, text, column, words, as_threads(self.n_jobs))

    def save(self, path: PathLike) -> None:
        check_is_fitted(self)
        params = self.get_params() | {
            "members": None if self.members is None else list(map(str, self.members)),
            "encoder": self.model_.scorer.encoder,
            "beta": float(self.beta),
            "vocabulary": _as_saved(self.vocabulary),
            "random_state": self.seed_,
            "n_jobs": self.n_jobs and int(self.n_jobs),
        }
        estimator = {
            "params": params,
            "target_kind": self.target_kind_,
            "dtype": self.classes_.dtype.str,
        }
        save_model(path, self.model_, estimator)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Also opens what `conceptbag train`, `conceptbag export` and the workflow save."""
        model, estimator = load_model(path)
        if estimator is None:
            scorer = model.scorer
            estimator = {
                "params": {"encoder": scorer.encoder, "language": scorer.language},
                "target_kind": "labels" if scorer.exclusive or model.rule.gives_one else "matrix",
                "dtype": object,
            }
        loaded = cls(**estimator["params"])
        loaded.model_, loaded.target_kind_ = model, estimator["target_kind"]
        loaded.seed_ = loaded.random_state
        loaded.classes_ = np.array(model.classes, estimator["dtype"])
        return loaded

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.classifier_tags.multi_label = True
        return tags


def _as_saved(vocabulary: Any) -> Any:
    if vocabulary is None or isinstance(vocabulary, str | os.PathLike):
        return vocabulary and str(vocabulary)
    return listed_classes(vocabulary)


def _as_array(matrix: Matrix) -> Any:
    if is_sparse(matrix):
        way_out = "Give fewer texts at a time, or use suggest."
        check_dense_size(matrix.shape[0], matrix.shape[1], way_out, matrix.dtype.itemsize)
    return dense(matrix)
