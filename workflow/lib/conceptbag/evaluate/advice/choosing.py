"""The order in which unlabelled texts are best labelled.

A text is worth more the less sure the model is of it, the more such texts resemble it, the less
it resembles one ahead of it in the list, and the fewer examples its class has.
"""

import numpy as np
from scipy.special import expit

from conceptbag.arrays.matrices import Floats, Integers, Matrix, batches, with_values
from conceptbag.arrays.shortlists import best_in_rows, row_numbers
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.rules.held_out_scores import LIKELIEST_KEPT
from conceptbag.models.precision.answers import best_two
from conceptbag.represent.weighting import smooth_idf, tf_idf
from conceptbag.text.terms import Sequences, document_frequencies

_LEAST_SURE = 5000  # texts are compared with each other
_NEIGHBOURS, _LEAST_COMPANY = 20, 0.1
_RARITY = 0.25  # a class with 16 times the examples counts half
_MARGIN_TO_LOG_ODDS = 4


def useful_order(
    scores: Matrix,
    rule: DecisionRule,
    calibrated: bool,
    terms: Sequences,
    examples: Integers,
    count: int,
) -> Integers:
    """Up to `count` rows, of which any first few are a good batch. `examples` is by class."""
    doubt, leaning = _doubt(best_in_rows(scores, LIKELIEST_KEPT), rule, calibrated, examples)
    rows = np.argsort(-doubt, kind="stable")[: max(count, _LEAST_SURE)]
    # By rank, so that margins and probabilities are treated alike.
    unsure, leaning = 1 - np.arange(len(rows)) / len(doubt), leaning[rows]
    likeness = _cosines(terms, rows)
    worth = unsure * np.sqrt(_LEAST_COMPANY + _company(likeness, unsure))
    nearest, sizes, chosen = np.zeros(len(rows)), examples + 1.0, []
    for _ in range(min(count, len(rows))):
        best = np.argmax(worth * (1 - nearest) / sizes[leaning] ** _RARITY)
        chosen.append(best)
        sizes[leaning[best]] += 1
        nearest = np.maximum(nearest, likeness[best].clip(max=1))
        nearest[best] = np.inf
    return rows[chosen]


def _doubt(
    scores: Matrix, rule: DecisionRule, calibrated: bool, examples: Integers
) -> tuple[Floats, Integers]:
    """For each text, how unsure the model is, and the class that its label may add to."""
    if rule.gives_one:
        first, second = best_two(scores).T
        return second - first, _best_classes(scores)
    chances = scores.data
    if not calibrated:
        chances = expit(_MARGIN_TO_LOG_ODDS * (chances - rule.thresholds[scores.indices]))
    variances = chances * (1 - chances)
    weighted = with_values(scores, variances / (examples[scores.indices] + 1) ** _RARITY)
    return with_values(scores, variances).sum(axis=1), _best_classes(weighted)


def _best_classes(scores: Matrix) -> Integers:
    best, classes = best_in_rows(scores, 1), np.zeros(scores.shape[0], int)
    classes[row_numbers(best)] = best.indices
    return classes


def _cosines(terms: Sequences, rows: Integers) -> Floats:
    """Of some texts' tf-idf, without the terms that only one text has."""
    counts = terms.word_counts()
    idf = smooth_idf(counts) * (document_frequencies(counts) > 1)
    vectors = tf_idf(counts[rows], idf)
    columns, cosines = vectors.T.tocsr(), np.empty((len(rows), len(rows)), np.float32)
    for part in batches(len(rows), 4 * len(rows)):
        cosines[part] = (vectors[part] @ columns).toarray()
    np.fill_diagonal(cosines, 0)
    return cosines


def _company(likeness: Floats, unsure: Floats) -> Floats:
    """How much doubt there is among each text's nearest neighbours."""
    count, company = min(_NEIGHBOURS, len(unsure)), np.empty(len(unsure))
    for part in batches(len(unsure), 4 * len(unsure)):
        nearest = np.argpartition(-likeness[part], count - 1)[:, :count]
        company[part] = (np.take_along_axis(likeness[part], nearest, 1) * unsure[nearest]).sum(1)
    return company
