"""The automatic model as one more candidate of a study, on the same folds."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from conceptbag.artifacts import load_record
from conceptbag.auto.ensemble import Ensemble
from conceptbag.auto.inputs import in_batches
from conceptbag.auto.training import fit_ensemble
from conceptbag.corpora.corpus import read_corpus
from conceptbag.learn.fold_models import TRACE_COLUMNS, FoldModels
from conceptbag.matrices import Floats
from conceptbag.splits import Split
from conceptbag.text.tokens import read_corpus_rows

_SUREST = 1e-12


@dataclass(frozen=True)
class StudyTexts:
    """The raw texts, and any embeddings, of the rows of a study's tokens table."""

    texts: list[str]
    embeddings: Floats | None

    @classmethod
    def load(
        cls, corpus_file: str, tokens_file: str, embeddings_file: str | None = None
    ) -> "StudyTexts":
        texts, rows = read_corpus(corpus_file).full_texts(), read_corpus_rows(tokens_file)
        rows = rows[rows < len(texts)]  # the others come from a pre-building corpus
        embeddings = load_record(embeddings_file)["vectors"][rows] if embeddings_file else None
        return cls([texts[row] for row in rows], embeddings)

    def take(self, rows: Any) -> tuple[list[str], Floats | None]:
        return [
            self.texts[row] for row in rows
        ], None if self.embeddings is None else self.embeddings[rows]


def train_on_fold(documents: StudyTexts, split: Split, **settings: Any) -> Ensemble:
    texts, embeddings = documents.take(split.train)
    return fit_ensemble(
        texts, split.train_labels, split.classes, embeddings=embeddings, **settings
    )[0]


def evaluate_on_fold(documents: StudyTexts, split: Split, **settings: Any) -> FoldModels:
    """Scores are log odds, so that the threshold zero is a probability of one half."""
    model = train_on_fold(documents, split, **settings)
    parts = in_batches(split.test, lambda row: len(documents.texts[row]))
    with threadpool_limits(1):
        probabilities = np.vstack([model.score(*documents.take(rows))[0] for rows in parts])
    trace = np.empty((0, len(TRACE_COLUMNS)))
    features = sum(len(view.vocabulary) for view in model.views.values())
    return FoldModels(
        [],
        _log_odds(model.rule.thresholds),
        trace,
        _log_odds(probabilities),
        model.rule(probabilities),
        features,
    )


def _log_odds(probabilities: Floats) -> Floats:
    clipped = np.clip(probabilities, _SUREST, 1 - _SUREST)
    return np.log(clipped / (1 - clipped)).astype(np.float32)
