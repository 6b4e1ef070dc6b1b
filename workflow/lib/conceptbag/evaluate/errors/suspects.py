"""Labels that may be wrong: those that the scores doubt, and those that contradict each other."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from conceptbag.arrays.matrices import Booleans, Floats, Matrix
from conceptbag.arrays.shortlists import keeping, row_numbers
from conceptbag.evaluate.errors.documents import NamedTexts, labels_in
from conceptbag.evaluate.errors.sheets import LabelCells
from conceptbag.evaluate.held_out import HeldOut
from conceptbag.learn.measures import Confusion
from conceptbag.models.origin import text_hashes

_LEAST_HITS = 5  # to know how the model usually does with a class
_LEAST_RECALL = 0.5
_RELIABLE = 0.8  # the precision of a class's surest answers, for a wrong one to blame the label


def suspect_sheet(
    result: HeldOut, documents: NamedTexts, calibrated: bool, cells: LabelCells
) -> pd.DataFrame:
    """suspect_labels.csv. Its empty column `labels` makes it a file of corrections."""
    is_found = None
    if result.truth.labels.sum(axis=1).max() > 1:
        # Most labels of a long tail are missed, which says nothing against any one of them.
        counts = Confusion.of(result.truth.labels, result.tuned_decisions)
        is_found = (counts.recall >= _LEAST_RECALL) & (counts.tp >= _LEAST_HITS)
    table = suspect_table(result, documents, calibrated, is_found)
    table.insert(table.columns.get_loc("text") + 1, "labels", "")
    return table.assign(
        **cells.columns("given", table["given"]),
        **cells.columns("suggested", table["suggested"]),
        score=[float(f"{score:.4g}") for score in table["score"]],
    )


def suspect_table(
    result: HeldOut, documents: NamedTexts, calibrated: bool, is_found: Booleans | None = None
) -> pd.DataFrame:
    """A row for each document whose labels are not the model's, with the most doubted first.

    `score` is the model's faith in what the document says of the class `doubted`: the score of a
    label that it has, or the opposite of the score of one that it lacks. That finds far more wrong
    labels than the margin to the best class does. `given` and `suggested` hold lists.

    The model can doubt only a class that it had examples of, and that `is_found` marks, if given.
    `calibrated` says that the scores are probabilities, and not margins or log odds.
    """
    truth, classes, is_known = result.truth.labels, result.truth.classes, result.truth.examples > 0
    decisions, (missed, wrong) = result.tuned_decisions, result.errors()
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
    is_reliable = (counts >= _LEAST_HITS) & (right >= _RELIABLE * (right + errors))
    return sure_errors @ is_reliable.astype(np.int32) > 0


def _row_minima(entries: Matrix, values: Floats) -> Floats:
    least = np.full(entries.shape[0], np.inf)
    np.minimum.at(least, row_numbers(entries), values)
    return least


def conflict_sheet(documents: NamedTexts, cells: LabelCells) -> pd.DataFrame:
    """conflicting_labels.csv, which is a file of corrections too."""
    ids, texts, labels, _ = documents
    rows = [
        (number, ids[row], cells.joined(labels[row]), texts[row].strip(), "")
        for number, copies in enumerate(conflicting_rows(texts, labels), 1)
        for row in copies
    ]
    return pd.DataFrame(rows, columns=["group", "id", "given", "text", "labels"])


def conflicting_rows(texts: Sequence[str], labels: Sequence[Sequence[str]]) -> list[list[int]]:
    """The rows of each text that comes with different labels, the most repeated first.

    Texts are the same if only their letter case and spacing differ. Empty texts are left out.
    """
    hashes = text_hashes(texts)
    _, group_of, sizes = np.unique(hashes, return_inverse=True, return_counts=True)
    copies = defaultdict(list)
    for row in np.flatnonzero(sizes[group_of] > 1).tolist():
        if texts[row].strip():
            copies[group_of[row]].append(row)
    differing = (rows for rows in copies.values() if len({frozenset(labels[r]) for r in rows}) > 1)
    return sorted(differing, key=len, reverse=True)
