"""Where a fold's parts meet again: a fitted model's scores for the test documents."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from conceptbag.arrays.matrices import Booleans, Floats, Matrix, is_sparse
from conceptbag.artifacts import Artifact, Record, load_record
from conceptbag.io.storage import PathLike
from conceptbag.learn.class_model import class_scores
from conceptbag.learn.fold_models import TRACE_COLUMNS, FoldModels
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.trainer import learner_module
from conceptbag.represent.features import Features
from conceptbag.settings.learner import Learner


@dataclass(frozen=True)
class FoldScores(Artifact):
    """All that the tables need of one model. A file of scores has one for each learner."""

    scores: Matrix  # test documents by classes: dense, or a shortlist
    tuned_decisions: Matrix  # sparse if the scores are
    thresholds: Floats  # infinite for a class that is never given
    dimensions: int  # the features that one class sees
    classes: list[str] | None = None  # of the columns, unless they are the training part's
    trace: Floats = field(default_factory=lambda: np.empty((0, len(TRACE_COLUMNS))))
    grid: list[str] | None = None  # as in `FoldModels`
    # The training documents' `held_out` scores, by which to decide at a precision. The automatic
    # model adds its `rule`, and which of those documents are `familiar`.
    deciding: Record | None = None
    test_familiar: Booleans | None = None

    def entries(self, learner: str) -> Record:
        """Its part of a file's record."""
        return {f"{learner}/{key}": value for key, value in self.record().items()}


def load_scores(path: PathLike, learner: str, keys: Sequence[str]) -> Record:
    """Some fields of one learner's `FoldScores`."""
    stored = load_record(path, [f"{learner}/{key}" for key in keys])
    return dict(zip(keys, stored.values(), strict=True))


def score_models(
    fitted: FoldModels, learner: Learner, training: Features, matrix: Matrix
) -> FoldScores:
    """`matrix` has the features of the documents to score."""
    models = fitted.models
    if learner.kind == "sklearn":
        models = [learner_module(learner).unpickled(model, learner) for model in models]
    scores = class_scores(models, training.with_matrix(matrix), training.by_class(len(models)))
    if is_sparse(scores):
        decisions = DecisionRule(fitted.thresholds)(scores)
    else:
        scores = scores.astype(np.float32)
        decisions = scores > fitted.thresholds
    return FoldScores(
        scores=scores,
        tuned_decisions=decisions,
        thresholds=fitted.thresholds,
        dimensions=training.dimensions,
        trace=fitted.trace,
        grid=fitted.grid,
        deciding={"held_out": fitted.held_out},
    )
