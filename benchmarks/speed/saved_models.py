"""The automatic model and its scikit-learn peer, saved once for the benchmarks that use them."""

from pathlib import Path

import joblib
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.shared import harness
from benchmarks.shared.labelled import Labelled
from conceptbag import AutoClassifier


def save_models(training: Labelled, folder: Path) -> tuple[Path, Path]:
    """Each text has one label. Models that the folder has already are kept."""
    ours, peer = folder / "model", folder / "pipeline.joblib"
    labels = [label for (label,) in training.labels]
    if not ours.exists():
        AutoClassifier(n_jobs=harness.CORES).fit(training.texts, labels).save(ours)
    if not peer.exists():
        words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
        pipeline = make_pipeline(words, LinearSVC()).fit(training.texts, labels)
        # Or scipy would copy the transposed weights for every call.
        pipeline[-1].coef_ = np.asfortranarray(pipeline[-1].coef_)
        joblib.dump(pipeline, peer)
    return ours, peer
