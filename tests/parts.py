"""Training parts for tests, from texts or from ready features, with no workflow around them."""

from dataclasses import replace
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from conceptbag.learn.fold_models import fit_models, scores_tuned_on_test
from conceptbag.learn.fold_scores import score_models
from conceptbag.represent.features import Features
from conceptbag.represent.steps import Fitted
from conceptbag.settings.study import Preprocessing
from conceptbag.splitting.documents import Documents
from conceptbag.splitting.parting import Parting
from conceptbag.splitting.parts import TrainingPart
from conceptbag.text.terms import Sequences
from conceptbag.text.tokenizer import Tokenizer


def documents_of(texts):
    """Their stems are their words as they stand."""
    stems = Sequences.of(text.split() for text in texts)
    return Documents(np.arange(len(texts)), stems, lambda: list(texts))


def fitted_on(texts, labels=None, unlabelled=(), test_texts=(), results=None, **fields):
    sets = {"labelled": texts, "unlabelled": unlabelled, "test_texts": test_texts}
    fields = {"inner_fold": np.full(len(texts), -1)} | fields
    part = TrainingPart([], labels, read=lambda name: documents_of(sets[name]), **fields)
    return Fitted(part, results=results or {})


class Fold(NamedTuple):
    """Rows of features with their labels. The training rows are first."""

    rows: object
    labels: np.ndarray
    inner_fold: np.ndarray  # for each training row

    @property
    def train_labels(self):
        return self.labels[: len(self.inner_fold)]

    @property
    def test_labels(self):
        return self.labels[len(self.inner_fold) :]

    def _parted(self):
        training, classes = len(self.inner_fold), list(map(str, range(self.labels.shape[1])))
        part = TrainingPart(classes, self.train_labels, self.inner_fold)
        return Features(self.rows[:training], {}), part, self.rows[training:]

    def models(self, learner, **options):
        return fit_models(*self._parted()[:2], learner, **options)

    def scored(self, learner, **options):
        features, _, test = self._parted()
        return score_models(self.models(learner, **options), learner, features, test)

    def tuned_on_test(self, learner, **options):
        return scores_tuned_on_test(*self._parted(), self.test_labels, learner, **options)


def parts_of(tokens, folds, evaluation, seed=0, corpus=None):
    """Each fold's training part and test part. With no corpus, the texts are all unrelated."""
    texts = [f"text {row}" for row in tokens.rows]
    corpus = corpus or SimpleNamespace(full_texts=lambda: texts)
    tokens = replace(tokens, tokenizer=tokens.tokenizer or Tokenizer("none", []).record())
    parting = Parting(tokens, folds, evaluation, seed, [corpus])
    chosen = Preprocessing(min_documents=1)
    names = map(str, range(evaluation.fold_count))
    return [(parting.training_part(name, chosen), parting.test_part(name)) for name in names]
