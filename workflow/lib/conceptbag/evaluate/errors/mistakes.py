"""For each class, the mistakes that a model was surest of, with their text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from conceptbag.arrays.matrices import Matrix, with_values
from conceptbag.evaluate.errors.documents import labels_in
from conceptbag.evaluate.evaluation import Evaluation

_SHOWN = 3


class Mistake(NamedTuple):
    id: str
    text: str
    labels: list[str]
    score: float  # minus infinity if the class was not on the document's shortlist


def surest_mistakes(
    evaluation: Evaluation, classes: Sequence[str]
) -> dict[str, tuple[list[Mistake], list[Mistake]]]:
    """For each class, a few documents that were wrongly given it, and a few that it missed."""
    result, (ids, texts, *_) = evaluation.results[0], evaluation.documents
    missed, wrong = (with_values(m, result.scores_at(m)).tocsc() for m in result.errors())
    truth = result.truth

    def surest(errors: Matrix, column: int, sign: int) -> list[Mistake]:
        entries = np.arange(*errors.indptr[column : column + 2])
        entries = entries[np.argsort(-sign * errors.data[entries], kind="stable")]
        # Of copies and related texts, only one is shown.
        firsts = np.unique(evaluation.groups[errors.indices[entries]], return_index=True)[1]
        shown = entries[np.sort(firsts)[:_SHOWN]]
        return [
            Mistake(ids[row], texts[row], labels_in(truth.labels, row, truth.classes), score)
            for row, score in zip(errors.indices[shown], errors.data[shown], strict=True)
        ]

    columns = zip(classes, truth.columns_of(classes), strict=True)
    return {name: (surest(wrong, at, 1), surest(missed, at, -1)) for name, at in columns}
