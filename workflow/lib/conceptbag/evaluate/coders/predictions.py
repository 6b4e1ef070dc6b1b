"""A model's held-out labels for the texts that have several coders, ties included.

Without the ties, two coders would always agree. No model was trained on a tie's labels, so the
finished model can label those.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Matrix
from conceptbag.corpora.coders.votes import Outcome
from conceptbag.corpora.corpus import Corpus
from conceptbag.evaluate.coders.agreement import Predictions
from conceptbag.evaluate.errors.documents import labels_in
from conceptbag.models.model import Model
from conceptbag.predict.scoring import score_labelled


def as_predictions(rows: Iterable[int], decisions: Matrix, classes: Sequence[str]) -> Predictions:
    """`rows` are the corpus's, one for each row of the sparse `decisions`."""
    marks = csr_array(decisions, dtype=bool, copy=True)
    marks.eliminate_zeros()
    return {row: labels_in(marks, at, classes) for at, row in enumerate(rows)}


def predicted(model: Model, corpus: Corpus, rows: Sequence[int], cores: int = 1) -> Predictions:
    if not rows:
        return {}
    texts = [f"{corpus.titles[row]}\n{corpus.texts[row]}" for row in rows]
    no_labels = csr_array((len(rows), len(model.classes)), dtype=bool)
    decisions = score_labelled(model, texts, no_labels, cores)[1]
    return as_predictions(rows, decisions, list(map(str, model.classes)))


def ties_beside(corpus: Corpus, held_out: Predictions) -> list[int]:
    """The ties of the held-out texts' split and time, and as large a share of them as of those."""
    shared = {row: own for row, own in enumerate(corpus.votes or ()) if own and len(own.coders) > 1}
    dates = [date or "" for date in corpus.dates or [None] * len(corpus)]
    splits = {corpus.splits[row] for row in held_out}
    start = min((dates[row] for row in held_out), default="")
    alike = [row for row in shared if corpus.splits[row] in splits and dates[row] >= start]
    ties = [row for row in alike if shared[row].outcome == Outcome.TIE]
    settled = [row in held_out for row in alike if corpus.labels[row] is not None]
    count = round(len(ties) * (np.mean(settled) if settled else 1))
    return [ties[at * len(ties) // count] for at in range(count)]


def of_trained_model(model: Model, corpus: Corpus, cores: int) -> Predictions:
    """For a model that was just trained on the corpus's labelled documents."""
    held_out = model.held_out
    if held_out is None or held_out.decisions is None:
        return {}
    rows = np.flatnonzero([own is not None for own in corpus.labels])[held_out.rows].tolist()
    found = as_predictions(rows, held_out.decisions, list(map(str, model.classes)))
    return {**found, **predicted(model, corpus, ties_beside(corpus, found), cores)}
