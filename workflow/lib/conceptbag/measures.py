"""Effectiveness measures (Täckström 2005, §5.3; Bekkerman et al. 2001)."""

from typing import Any, NamedTuple

import numpy as np

from conceptbag.matrices import Booleans, Floats, Matrix


def _ratio(part: Any, whole: Any) -> Any:
    """Zero where nothing was counted."""
    return part / np.where(whole > 0, whole, 1)


def f_measure(precision: Any, recall: Any, beta: float = 1.0) -> Any:
    """Eq. 5.12."""
    return _ratio((beta**2 + 1) * precision * recall, beta**2 * precision + recall)


class Confusion(NamedTuple):
    """Counts of decisions: numbers, or arrays with an entry for each class."""

    tp: Any
    fp: Any
    fn: Any
    tn: Any

    @classmethod
    def of(cls, truth: Matrix, decisions: Matrix) -> "Confusion":
        """Documents run along the first axis. Both are dense, or both are sparse."""
        tp = (truth * decisions).sum(axis=0)
        fp, fn = decisions.sum(axis=0) - tp, truth.sum(axis=0) - tp
        return cls(tp, fp, fn, truth.shape[0] - tp - fp - fn)

    def pooled(self) -> "Confusion":
        """The counts that micro-averages are taken from (eq. 5.8 and 5.9)."""
        return Confusion(*(np.sum(counts, axis=-1) for counts in self))

    @property
    def precision(self) -> Any:
        """Eq. 5.6."""
        return _ratio(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> Any:
        """Eq. 5.7."""
        return _ratio(self.tp, self.tp + self.fn)

    @property
    def breakeven(self) -> Any:
        return (self.precision + self.recall) / 2

    def f(self, beta: float = 1.0) -> Any:
        """Eq. 5.12, written in counts."""
        found = (beta**2 + 1) * self.tp
        return _ratio(found, found + beta**2 * self.fn + self.fp)


def crossing_point(truth: Booleans, scores: Floats) -> float:
    """Precision at the cut where it equals recall. Ties at the cut count by their share."""
    truth, scores = truth.ravel(), scores.ravel()
    positives = int(truth.sum())
    if not positives:
        return 0.0
    cut = np.partition(scores, -positives)[-positives]
    above = scores > cut
    hits = truth[above].sum() + (positives - above.sum()) * truth[scores == cut].mean()
    return float(hits / positives)


def max_win_accuracy(truth: Booleans, scores: Floats, judged: Any) -> float:
    """How often the top-scoring class is a true label, over the judged documents."""
    hits = truth[np.arange(len(truth)), scores.argmax(axis=1)]
    return float(_ratio(hits[judged].sum(), judged.sum()))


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


def summary_measures(
    truth: Booleans, scores: Floats, decisions: Booleans, is_scored: Booleans, beta: float = 1.0
) -> dict[str, float]:
    """One fold's figures over the scored classes, and the last three over all."""
    every_class = Confusion.of(truth, decisions)
    classes = Confusion(*(counts[is_scored] for counts in every_class))
    micro = classes.pooled()
    macro_precision, macro_recall = classes.precision.mean(), classes.recall.mean()
    measures = {
        "micro_f1": micro.f(),
        "macro_f1": classes.f().mean(),
        "breakeven": micro.breakeven,
        "accuracy": max_win_accuracy(truth, scores, truth[:, is_scored].any(axis=1)),
        "breakeven_crossing": crossing_point(truth[:, is_scored], scores[:, is_scored]),
        "micro_precision": micro.precision,
        "micro_recall": micro.recall,
        "macro_precision": macro_precision,
        "macro_recall": macro_recall,
        "macro_pr_f1": f_measure(macro_precision, macro_recall),
        "micro_f_beta": micro.f(beta),
        "macro_f_beta": classes.f(beta).mean(),
        "micro_f1_all_classes": every_class.pooled().f(),
        "accuracy_all_classes": max_win_accuracy(truth, scores, truth.any(axis=1)),
        "unscored_label_share": _ratio(truth[:, ~is_scored].sum(), truth.sum()),
    }
    return {name: float(value) for name, value in measures.items()}
