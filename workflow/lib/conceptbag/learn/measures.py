"""Effectiveness measures (Täckström 2005, §5.3; Bekkerman et al. 2001)."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix, batches, is_sparse
from conceptbag.arrays.shortlists import keeping, row_numbers, values_at

NO_CLASS = -1


def _ratio(part: Any, whole: Any) -> Any:
    """`part / whole`, and zero where nothing was counted."""
    return part / np.where(whole > 0, whole, 1)


def _column_sums(marks: Matrix) -> Any:
    """On a small sparse matrix, scipy's own sum takes many times as long."""
    if is_sparse(marks) and marks.format == "csr" and marks.ndim == 2 and marks.dtype == bool:
        return np.bincount(marks.indices[marks.data], minlength=marks.shape[1])
    return marks.sum(axis=0)


def f_measure(precision: Any, recall: Any, beta: float = 1.0) -> Any:
    """The weighted harmonic mean of precision and recall (eq. 5.12)."""
    return _ratio((beta**2 + 1) * precision * recall, beta**2 * precision + recall)


class Confusion(NamedTuple):
    """Counts of decisions: numbers, or arrays with an entry for each class."""

    tp: Any
    fp: Any
    fn: Any
    tn: Any

    @classmethod
    def of(cls, truth: Matrix, decisions: Matrix) -> "Confusion":
        """Count from two matrices of documents by classes, both dense or both sparse."""
        tp = _column_sums(truth * decisions)
        fp, fn = _column_sums(decisions) - tp, _column_sums(truth) - tp
        return cls(tp, fp, fn, truth.shape[0] - tp - fp - fn)

    def pooled(self) -> "Confusion":
        """The counts that micro-averages are taken from (eq. 5.8 and 5.9)."""
        return Confusion(*(np.sum(counts, axis=-1) for counts in self))

    @property
    def precision(self) -> Any:
        """The share of the given labels that are right (eq. 5.6)."""
        return _ratio(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> Any:
        """The share of the true labels that are given (eq. 5.7)."""
        return _ratio(self.tp, self.tp + self.fn)

    @property
    def breakeven(self) -> Any:
        return (self.precision + self.recall) / 2

    def f(self, beta: float = 1.0) -> Any:
        """The F-measure (eq. 5.12), worked out from the counts."""
        found = (beta**2 + 1) * self.tp
        return _ratio(found, found + beta**2 * self.fn + self.fp)


def crossing_point(truth: Booleans, scores: Floats) -> float:
    """Precision at the cut where it equals recall. Ties at the cut count by their share."""
    return _crossing(scores[truth.astype(bool)], scores.ravel(), int(truth.sum()), truth.size)


def _crossing(true_scores: Floats, scores: Floats, positives: int, cells: int) -> float:
    """`crossing_point` among `cells` pairs. Those that have no score tie for the last place."""
    if not positives:
        return 0.0
    if len(scores) < positives:
        above, hits = len(scores), len(true_scores)
        tied, tied_hits = cells - above, positives - hits
    else:
        cut = np.partition(scores, -positives)[-positives]
        above, hits = (int(np.count_nonzero(some > cut)) for some in (scores, true_scores))
        tied, tied_hits = (int(np.count_nonzero(some == cut)) for some in (scores, true_scores))
    return float((hits + (positives - above) * (tied_hits / max(1, tied))) / positives)


def best_classes(scores: Matrix, count: int) -> Integers:
    """Each document's best columns in order, and NO_CLASS once it has no more with a score.

    In a tie the first class is ahead. Minus infinity is no score.
    """
    best = np.full((scores.shape[0], count), NO_CLASS)
    for batch in [slice(None)] if is_sparse(scores) else batches(*scores.shape):
        # A few passes take far less time than sorting.
        passes = _shortlist_passes(scores) if is_sparse(scores) else _dense_passes(scores[batch])
        for place, (columns, values) in zip(range(count), passes, strict=False):
            best[batch, place] = np.where(values > -np.inf, columns, NO_CLASS)
    return best


def _dense_passes(scores: Floats) -> Iterator[tuple[Integers, Floats]]:
    """Each row's best column and its score, then the next best, and so on."""
    left, rows = scores * 1.0, np.arange(len(scores))
    while True:
        top = left.argmax(axis=1)
        yield top, left[rows, top]
        left[rows, top] = -np.inf


def _shortlist_passes(scores: Matrix) -> Iterator[tuple[Integers, Floats]]:
    left, rows, width = scores.data * 1.0, row_numbers(scores), scores.shape[1]
    while True:
        values, top = np.full(scores.shape[0], -np.inf, left.dtype), np.full(scores.shape[0], width)
        np.maximum.at(values, rows, left)
        tied = np.flatnonzero(left == values[rows])
        np.minimum.at(top, rows[tied], scores.indices[tied].astype(top.dtype))
        yield top, values
        left[tied[scores.indices[tied] == top[rows[tied]]]] = -np.inf


def is_hit(truth: Matrix, best: Integers) -> Booleans:
    """Whether each of the documents' `best_classes` is a true label."""
    rows, places = np.nonzero(best != NO_CLASS)
    hits = np.zeros(best.shape, bool)
    if len(rows):
        hits[rows, places] = truth[rows, best[rows, places]]
    return hits


def best_cut(truth: Booleans, scores: Floats, beta: float = 1.0) -> tuple[float, float]:
    """The threshold with the highest F-measure, midway between two scores, and that F-measure."""
    order = np.argsort(-scores)
    ranked = scores[order].astype(np.float64)
    ends = np.flatnonzero(ranked[:-1] > ranked[1:])
    if not len(ends):
        return 0.0, 0.0
    tp = np.cumsum(truth[order])[ends]
    f = Confusion(tp, ends + 1 - tp, truth.sum() - tp, 0).f(beta)
    end = ends[np.argmax(f)]
    return float((ranked[end] + ranked[end + 1]) / 2), float(f.max())


def decision_measures(every_class: Confusion, is_scored: Booleans, beta: float) -> dict[str, float]:
    """The figures that depend on the threshold. Most are NaN if no class is scored."""
    classes = Confusion(*(counts[is_scored] for counts in every_class))
    if not is_scored.any():
        classes = Confusion(*np.full((4, 1), np.nan))
    micro = classes.pooled()
    if (is_tested := classes.tp + classes.fn > 0).any():  # a later repeat's fold may lack a class
        classes = Confusion(*(counts[is_tested] for counts in classes))
    macro_precision, macro_recall = classes.precision.mean(), classes.recall.mean()
    labels = every_class.tp + every_class.fn
    measures = {
        "micro_f1": micro.f(),
        "macro_f1": classes.f().mean(),
        "breakeven": micro.breakeven,
        "micro_precision": micro.precision,
        "micro_recall": micro.recall,
        "macro_precision": macro_precision,
        "macro_recall": macro_recall,
        "macro_pr_f1": f_measure(macro_precision, macro_recall),
        "micro_f_beta": micro.f(beta),
        "macro_f_beta": classes.f(beta).mean(),
        "micro_f1_all_classes": every_class.pooled().f(),
        "unscored_label_share": _ratio(labels[~is_scored].sum(), labels.sum()),
    }
    return {name: float(value) for name, value in measures.items()}


def score_measures(
    truth: Matrix, scores: Matrix, top: Integers, is_scored: Booleans
) -> dict[str, float]:
    """The figures that no threshold changes. `top` is each document's best class."""
    hits, (rows, columns) = is_hit(truth, top[:, None]), truth.nonzero()
    counted = is_scored[columns]
    if is_sparse(scores):
        listed = keeping(scores, is_scored[scores.indices])
        ranked, true_scores = listed.data, listed.data[values_at(truth, listed).astype(bool)]
    else:
        ranked, true_scores = scores[:, is_scored].ravel(), scores[rows[counted], columns[counted]]
    judged, cells = np.unique(rows[counted]), len(top) * int(is_scored.sum())
    crossing = _crossing(true_scores, ranked, int(counted.sum()), cells)
    return {
        "accuracy": float(_ratio(hits[judged].sum(), len(judged))) if cells else np.nan,
        "breakeven_crossing": crossing if cells else np.nan,
        "accuracy_all_classes": float(_ratio(hits.sum(), len(np.unique(rows)))),
    }
