"""Score labelled texts on several cores, keeping only what a measure can ask for."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.sparse import csr_array, vstack

from conceptbag.arrays.matrices import Booleans, Matrix, is_sparse, with_values
from conceptbag.arrays.shortlists import LISTED, best_in_rows, union, values_at
from conceptbag.io.progress import progress
from conceptbag.models.batches import in_batches
from conceptbag.models.model import Model
from conceptbag.predict.parallel import map_in_order

# A text counts as this much longer, so that a test set of some thousands has a batch for each core.
_CHARACTERS_ADDED = 3000


def score_labelled(
    model: Model, texts: Sequence[str], labels: Matrix, cores: int = 1
) -> tuple[Matrix, Matrix, Booleans]:
    """A shortlist of scores, sparse decisions, and whether each text is familiar.

    `labels` is texts by the model's classes.
    """
    parts = list(in_batches(range(len(texts)), lambda row: len(texts[row]) + _CHARACTERS_ADDED))
    batches = (([texts[row] for row in rows], labels[rows]) for rows in parts)
    # An encoder's threads share one copy of it, as processes would not.
    processes = 1 if model.scorer.encoder else cores
    scored = map_in_order(partial(_score_batch, model, cores), batches, processes)
    outputs = progress(scored, "Scoring", len(parts), after=2)
    scores, decisions, familiar = zip(*outputs, strict=True)
    return vstack(scores, format="csr"), vstack(decisions, format="csr"), np.concatenate(familiar)


def _score_batch(
    model: Model, threads: int, batch: tuple[list[str], Matrix]
) -> tuple[Matrix, Matrix, Booleans]:
    texts, labels = batch
    scores, familiar = model.score_and_recognise(texts, threads=threads)
    decisions = csr_array(model.rule(scores), dtype=bool)
    if not is_sparse(scores):
        kept = union([best_in_rows(scores, LISTED), labels, decisions])
        scores = with_values(kept, values_at(scores, kept))
    return scores, decisions, familiar
