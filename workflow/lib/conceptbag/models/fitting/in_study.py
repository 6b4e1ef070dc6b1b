"""The automatic model in a study: fitted on a training part, and scored on a test part."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from conceptbag.arrays.matrices import Floats, Matrix, is_sparse, with_values
from conceptbag.auto.pool.selection import Unlabelled
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.learn.fold_scores import FoldScores
from conceptbag.learn.rules.skill import withholding
from conceptbag.models.fitting.auto import fit_auto
from conceptbag.models.model import Model
from conceptbag.models.origin import DataSource
from conceptbag.models.precision.deciding import marked_answers
from conceptbag.represent.steps import Fitted
from conceptbag.represent.stored import DocumentVectors, Embeddings, TrainingVectors
from conceptbag.splitting.documents import Documents
from conceptbag.splitting.parts import TrainingPart

_SUREST = 1e-12


def fit_auto_on_part(
    part: TrainingPart,
    files: Mapping[str, Sequence[str]],
    settings: Mapping[str, Any],
    threads: int,
) -> Model:
    """Fit the automatic model. `files` are the job's inputs, and `settings` its recipe's."""
    encoder = settings["auto.encoder"]
    fitted = Fitted(part, files)
    vectors = fitted[TrainingVectors(Embeddings.for_auto(encoder))] if encoder else None
    unlabelled = Documents.joined(part.unlabelled, part.test_texts)
    return fit_auto(
        part.documents.texts,
        part.labels,
        part.classes,
        unlabelled=Unlabelled(unlabelled.texts, _of(unlabelled, vectors)),
        vocabulary=next(map(Vocabulary.load, files["vocabulary"]), None),
        language=part.language,
        encoder=encoder,
        embeddings=_of(part.documents, vectors),
        encoder_spec=vectors.encoder_spec if vectors else None,
        source=DataSource(*part.whole_corpus) if part.whole_corpus else None,
        ties=part.ties,
        keep_related=settings["evaluation.keep_related"],
        beta=settings["evaluation.beta"],
        seed=part.seed,
        threads=threads,
    )


def texts_and_embeddings(
    documents: Documents, files: Mapping[str, Sequence[str]], encoder: str | None
) -> tuple[list[str], Floats | None]:
    """The texts with their stored embeddings, so that a model need not run its encoder."""
    vectors = Fitted(files=files)[Embeddings.for_auto(encoder)] if encoder else None
    return documents.texts, _of(documents, vectors)


def score_auto(model: Model, texts: list[str], embeddings: Floats | None) -> FoldScores:
    """The scores are log odds, so that the threshold zero is a probability of one half."""
    with threadpool_limits(1):
        probabilities, familiar = model.score_and_recognise(texts, embeddings)
    assert model.held_out
    return FoldScores(
        scores=_log_odds(probabilities),
        tuned_decisions=model.rule(probabilities),
        thresholds=withholding(_log_odds(model.rule.thresholds), np.isinf(model.rule.thresholds)),
        dimensions=model.scorer.dimensions,
        classes=model.classes,
        deciding={
            "held_out": model.held_out.record(),
            "rule": model.rule.record(),
            "familiar": marked_answers(model).familiar,
        },
        test_familiar=familiar,
    )


def _of(documents: Documents, vectors: DocumentVectors | None) -> Floats | None:
    return vectors.of(documents) if vectors else None


def _log_odds(probabilities: Matrix) -> Matrix:
    if is_sparse(probabilities):
        return with_values(probabilities, _log_odds(probabilities.data))
    clipped = np.clip(probabilities, _SUREST, 1 - _SUREST)
    return np.log(clipped / (1 - clipped)).astype(np.float32)
