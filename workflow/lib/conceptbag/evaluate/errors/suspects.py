"""Labels that may be wrong: those that the scores doubt, and those that contradict each other."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from conceptbag.arrays.matrices import Booleans, Floats, Matrix
from conceptbag.arrays.shortlists import keeping, row_numbers
from conceptbag.evaluate.errors.documents import Documents, labels_in
from conceptbag.evaluate.held_out import HeldOut
from conceptbag.models.origin import text_hashes

LEAST_HITS = 5  # to know how the model usually does with a class
_RELIABLE = 0.8  # the precision of a class's surest answers, for a wrong one to blame the label


def suspect_table(
    result: HeldOut,
    documents: Documents,
    is_known: Booleans,
    calibrated: bool,
    is_found: Booleans | None = None,
) -> pd.DataFrame:
    """A row for each document whose labels are not the model's, with the most doubted first.

    `score` is the model's faith in what the document says of the class `doubted`: the score of a
    label that it has, or the opposite of the score of one that it lacks. That finds far more wrong
    labels than the margin to the best class does. `given` and `suggested` hold lists.

    `is_known` marks the classes that the model has learnt; it cannot doubt any other.
    `is_found` narrows that to the classes whose being missed says something.
    `calibrated` says that the scores are probabilities, and not margins or log odds.
    """
    truth, classes = result.truth.labels, result.truth.classes
    decisions, (missed, wrong) = result.tuned_decisions, result.errors("tuned")
    labels, known = truth.sum(axis=1), truth @ is_known.astype(np.int32)
    can_doubt = is_known if is_found is None else is_known & is_found
    missed, is_strong = keeping(missed, can_doubt[missed.indices]), _are_strong(result, wrong)
    against = (1 if calibrated else 0) - result.scores_at(wrong)
    tie_break = _row_minima(wrong, against)
    # With one label a text, a wrong label and a lacking one are the same fault.
    may_lack = (labels == 0) | ((known > 0) & (labels.max() > 1))
    is_lacking = may_lack[row_numbers(wrong)]
    wrong = keeping(wrong, is_lacking)
    support = np.maximum(result.scores_at(missed), 0 if calibrated else -np.inf)

    rows = np.concatenate([row_numbers(missed), row_numbers(wrong)])
    columns = np.concatenate([missed.indices, wrong.indices])
    scores = np.concatenate([support, against[is_lacking]])
    order = np.lexsort((rows, tie_break[rows], scores))
    order = order[np.sort(np.unique(rows[order], return_index=True)[1])]
    rows = rows[order]
    return pd.DataFrame(
        {
            "id": [documents.ids[row] for row in rows],
            "given": [labels_in(truth, row, classes) for row in rows],
            "suggested": [labels_in(decisions, row, classes) for row in rows],
            "score": np.where(np.isinf(scores), np.nan, scores.astype(float))[order],
            "text": [documents.texts[row].strip() for row in rows],
            "doubted": [classes[column] for column in columns[order]],
            "strong": is_strong[rows],
        }
    )


def _are_strong(result: HeldOut, wrong: Matrix) -> Booleans:
    """Whether a document lacks a class that scores as high as where it is rightly found.

    This follows confident learning (Northcutt, Jiang and Chuang 2021), with a stricter mean.
    """
    hits, width = result.truth.labels * result.tuned_decisions, wrong.shape[1]
    counts = np.bincount(hits.indices, minlength=width)
    usual = np.bincount(hits.indices, result.scores_at(hits), width) / counts.clip(1)
    sure_hits, sure_errors = (
        keeping(marks, result.scores_at(marks) >= usual[marks.indices]) for marks in (hits, wrong)
    )
    right, errors = sure_hits.sum(axis=0), sure_errors.sum(axis=0)
    is_reliable = (counts >= LEAST_HITS) & (right >= _RELIABLE * (right + errors))
    return sure_errors @ is_reliable.astype(np.int32) > 0


def _row_minima(entries: Matrix, values: Floats) -> Floats:
    least = np.full(entries.shape[0], np.inf)
    np.minimum.at(least, row_numbers(entries), values)
    return least


def conflicting_rows(texts: Sequence[str], labels: Sequence[Sequence[str]]) -> list[list[int]]:
    """The rows of each text that comes with different labels, the most repeated first.

    Texts are the same if only their letter case and spacing differ.
    """
    hashes = text_hashes(texts)
    _, group_of, sizes = np.unique(hashes, return_inverse=True, return_counts=True)
    copies = defaultdict(list)
    for row in np.flatnonzero(sizes[group_of] > 1).tolist():
        copies[group_of[row]].append(row)
    differing = (rows for rows in copies.values() if len({frozenset(labels[r]) for r in rows}) > 1)
    return sorted(differing, key=len, reverse=True)
