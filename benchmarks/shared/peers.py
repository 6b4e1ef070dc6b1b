"""The scikit-learn models that several benchmarks measure conceptbag against."""

import time
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_union
from sklearn.svm import LinearSVC

from benchmarks.shared import harness


def thresholds(most_labels: int) -> Any:
    """The thresholds to try. With one label a text, only the best class is given."""
    return [np.inf] if most_labels == 1 else np.arange(-0.6, 0.3, 0.1)


def decisions(scores: Any, threshold: float) -> Any:
    return (scores > threshold) | (scores == scores.max(axis=1, keepdims=True))


def svm_scores(settings: dict[str, Any], training: Any, labels: Any, test: Any) -> Any:
    svm = OneVsRestClassifier(LinearSVC(tol=0.01, random_state=0, **settings))
    present, scores = labels.any(axis=0), np.full((test.shape[0], labels.shape[1]), -9.0)
    scores[:, present] = svm.fit(training, labels[:, present]).decision_function(test)
    return scores


def words_and_characters(training: list[str], test: list[str]) -> tuple[Any, Any]:
    both = make_union(
        TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2)),
        TfidfVectorizer(sublinear_tf=True, ngram_range=(2, 5), analyzer="char_wb", min_df=2),
    )
    return both.fit_transform(training), both.transform(test)


def svm_seconds(table: pd.DataFrame) -> float:
    """One fit of a LinearSVC for each class, on the tf-idf of a table's titles and texts."""
    labels, started = table["labels"].str.get_dummies(";"), time.perf_counter()
    rows = TfidfVectorizer(min_df=3, stop_words="english").fit_transform(
        table["title"] + " " + table["text"]
    )
    OneVsRestClassifier(LinearSVC(loss="hinge", tol=0.1), n_jobs=harness.CORES).fit(rows, labels)
    return time.perf_counter() - started
