"""The pairs of classes that are mixed up."""

import numpy as np
import pandas as pd

from conceptbag.evaluate.held_out import HeldOut
from conceptbag.matrices import Integers


def confusion_table(result: HeldOut, threshold: str = "tuned") -> pd.DataFrame:
    """`true`, `predicted` and `documents`, the commonest first.

    A document counts for each pair of a label that was missed and one that was wrongly given.
    """
    missed, wrong = (marks.astype(np.int32) for marks in result.errors(threshold))
    pairs, classes = (missed.T @ wrong).tocoo(), np.array(result.truth.classes, object)
    order = np.lexsort((pairs.col, pairs.row, -pairs.data))
    true, predicted = classes[pairs.row[order]], classes[pairs.col[order]]
    return pd.DataFrame({"true": true, "predicted": predicted, "documents": pairs.data[order]})


def confused_rows(result: HeldOut, pairs: pd.DataFrame, threshold: str = "tuned") -> list[Integers]:
    """For some rows of `confusion_table`, their documents, with the surest mistake first."""
    missed, wrong = result.errors(threshold)
    true, predicted = (result.truth.columns_of(pairs[key].tolist()) for key in pairs.columns[:2])
    marks, found = (missed[:, true] * wrong[:, predicted]).tocsc(), []
    for place, column in enumerate(predicted):
        rows = marks.indices[marks.indptr[place] : marks.indptr[place + 1]]
        scores = result.scores[rows, np.full(len(rows), column)]
        found.append(rows[np.argsort(-scores, kind="stable")])
    return found
