"""The pairs of classes that are mixed up."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Floats, Integers, Matrix
from conceptbag.evaluate.errors.documents import NamedTexts, opening
from conceptbag.evaluate.held_out import HeldOut
from conceptbag.evaluate.stats.gains import LEAST_EXAMPLES

_LEAST_MIXED = 0.2  # of the smaller class's documents, for a pair to be looked into
_MOST_SEPARATION, _ONE_SIDED_95 = 0.8, 1.645
_QUOTED_PAIRS, _EXAMPLES, _CHARACTERS = 100, 2, 240


def confusion_table(result: HeldOut) -> pd.DataFrame:
    """`true`, `predicted` and `documents`, the commonest first.

    A document counts for each pair of a label that was missed and one that was wrongly given.
    """
    missed, wrong = (marks.astype(np.int32) for marks in result.errors())
    pairs, classes = (missed.T @ wrong).tocoo(), np.array(result.truth.classes, object)
    order = np.lexsort((pairs.col, pairs.row, -pairs.data))
    true, predicted = classes[pairs.row[order]], classes[pairs.col[order]]
    return pd.DataFrame({"true": true, "predicted": predicted, "documents": pairs.data[order]})


def confused_rows(result: HeldOut, pairs: pd.DataFrame) -> list[Integers]:
    """For some rows of `confusion_table`, their documents, with the surest mistake first."""
    if not len(pairs):
        return []
    missed, wrong = result.errors()
    true, predicted = (result.truth.columns_of(pairs[key].tolist()) for key in pairs.columns[:2])
    marks, found = (missed[:, true] * wrong[:, predicted]).tocsc(), []
    for place, column in enumerate(predicted):
        rows = marks.indices[marks.indptr[place] : marks.indptr[place + 1]]
        scores = result.scores[rows, np.full(len(rows), column)]
        found.append(rows[np.argsort(-scores, kind="stable")])
    return found


def pair_table(result: HeldOut) -> pd.DataFrame:
    """`confusion_table`, and for each pair whether its two classes may be one."""
    table, truth = confusion_table(result), result.truth
    true, predicted = (truth.columns_of(table[key].tolist()) for key in ("true", "predicted"))
    documents, sizes = table["documents"].to_numpy(), truth.labels.sum(axis=0)
    counts = csr_array((documents, (true, predicted)), shape=(len(sizes), len(sizes)))
    reverse = counts[predicted, true] if len(table) else documents
    smaller = np.minimum(sizes[true], sizes[predicted])
    is_judged = (smaller >= LEAST_EXAMPLES) & (documents + reverse >= _LEAST_MIXED * smaller)
    separation, alike = np.full(len(table), np.nan), np.zeros(len(table), bool)
    labels, given = truth.labels.tocsc(), result.tuned_decisions.tocsc()
    for row in np.flatnonzero(is_judged):
        pair = [true[row], predicted[row]]
        separation[row], alike[row] = _likeness(result, pair, labels[:, pair], given[:, pair])
    missed, wrong = (marks.sum(axis=0) for marks in result.errors())
    return table.assign(
        share=documents / sizes[true],
        reverse=reverse,
        by_chance=(missed[true] * wrong[predicted] / labels.shape[0]).round(2),
        separation=separation,
        alike=alike,
    )


def quoted_pairs(result: HeldOut, documents: NamedTexts, names: Mapping[str, str]) -> pd.DataFrame:
    """confusions.csv: `pair_table`, with the surest mistakes of the first and the alike pairs."""
    table = pair_table(result)
    quoted = np.flatnonzero(table["alike"] | (table.index < _QUOTED_PAIRS))
    examples = np.full((len(table), _EXAMPLES, 2), "", object)
    for place, rows in zip(quoted, confused_rows(result, table.iloc[quoted]), strict=True):
        for number, row in enumerate(rows[:_EXAMPLES]):
            examples[place, number] = documents.ids[row], opening(documents.texts[row], _CHARACTERS)
    for key in ("true", "predicted") if names else ():
        table[f"{key}_name"] = [names.get(label, "") for label in table[key]]
    for number, (ids, texts) in enumerate(examples.transpose(1, 2, 0), 1):
        table[f"example_{number}_id"], table[f"example_{number}"] = ids, texts
    return table


def _likeness(
    result: HeldOut, pair: list[int], labels: Matrix, given: Matrix
) -> tuple[float, bool]:
    """The chance that the scores put a document of one class and one of the other in order.

    Unlike a count of mistakes, that area under the ROC curve does not blame a class for being
    small. Two classes are alike if it is low, although the model finds the two taken together.
    """
    first, second = np.split(labels.indices, labels.indptr[1:2])
    sides = np.setdiff1d(first, second), np.setdiff1d(second, first)
    if min(map(len, sides)) < LEAST_EXAMPLES:
        return np.nan, False
    own, other = (_leads(result, rows, pair) for rows in sides)
    below, up_to = (np.searchsorted(np.sort(other), own, side) for side in ("left", "right"))
    area = float((below + up_to).mean() / 2 / len(other))
    error = np.sqrt((len(own) + len(other) + 1) / (12 * len(own) * len(other)))
    members, found = np.unique(labels.indices), np.unique(given.indices)
    by_chance = len(found) / labels.shape[0]
    is_found = np.isin(members, found).mean() >= (1 + by_chance) / 2
    return area, bool(is_found and area + _ONE_SIDED_95 * error < _MOST_SEPARATION)


def _leads(result: HeldOut, rows: Integers, pair: list[int]) -> Floats:
    """The first class's score less the second's. Zero where neither has one."""
    listed = csr_array(result.scores[rows][:, pair]).tocoo()
    scores = np.full((2, len(rows)), -np.inf)
    scores[listed.col, listed.row] = listed.data
    own, other = scores
    return np.subtract(own, other, out=np.zeros(len(rows)), where=own != other)
