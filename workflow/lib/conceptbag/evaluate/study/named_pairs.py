"""The comparisons that a study names beforehand, overall and for each class."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from conceptbag.arrays.matrices import batches
from conceptbag.evaluate.stats.bootstrap import RESAMPLES, examples_by_class
from conceptbag.evaluate.stats.gains import Gain, control_family
from conceptbag.evaluate.stats.sampling import Sampled, class_f1, document_ratios, f1_averages
from conceptbag.evaluate.study.results import Candidate, Results

COLUMNS = [
    "first",
    "second",
    "class",
    "documents",
    "measure",
    "first_value",
    "second_value",
    "difference",
    "low",
    "high",
    "p",
    "p_corrected",
    "verdict",
]

_OF_MANY_CLASSES = ("micro_f1_all_classes", "ndcg_at_5")
_MOST_AT_ONCE = 20  # pairs, whose candidates' decisions are held together

_Pair = tuple[Candidate, Candidate]
_Row = tuple[list[Any], Gain]  # the cells before the difference, and the difference


def comparison_table(results: Results) -> pd.DataFrame:
    """The overall rows come first, with no class. They are one family, and the classes' another."""
    pairs = [(Candidate(*first), Candidate(*second)) for first, second in results.study.pairs]
    overall: list[_Row] = []
    by_class: list[_Row] = []
    size = min(_MOST_AT_ONCE, next(batches(len(pairs), 8 * results.truth.nnz + RESAMPLES)).stop)
    for start in range(0, len(pairs), size):
        some = _Pairs(results, pairs[start : start + size])
        overall += some.overall()
        by_class += some.by_class()
    rows = [
        [*cells, gain.value, gain.low, gain.high, gain.p, corrected.p, str(corrected.verdict)]
        for family in (overall, by_class)
        for (cells, gain), corrected in zip(
            family, control_family([gain for _, gain in family]), strict=True
        )
    ]
    table = pd.DataFrame(rows, columns=COLUMNS)
    if results.names:
        table.insert(3, "name", [results.names.get(label, "") for label in table["class"]])
    return table


class _Pairs:
    def __init__(self, results: Results, pairs: Sequence[_Pair]) -> None:
        self._results, self._pairs = results, pairs
        self._candidates = list(dict.fromkeys(each for pair in pairs for each in pair))
        self._systems = results.decisions(self._candidates)

    def _of(self, pair: _Pair, figures: Sequence[Any]) -> list[Any]:
        return [figures[self._candidates.index(each)] for each in pair]

    def _row(self, pair: _Pair, about: list[Any], first: Sampled, second: Sampled) -> _Row:
        return [*map("/".join, pair), *about, first.value, second.value], first.over(second)

    def overall(self) -> Iterator[_Row]:
        results, documents = self._results, len(np.unique(self._results.tested))
        if results.folds.has_many_classes:
            whole = (
                document_ratios(results.held_out(each), each.threshold, results.drawing)
                for each in self._candidates
            )
            figures = [{name: own[name] for name in _OF_MANY_CLASSES} for own in whole]
        else:
            figures = f1_averages(results.truth, self._systems, results.drawing)
        for pair in self._pairs:
            first, second = self._of(pair, figures)
            for name in first:
                yield self._row(pair, ["", documents, name], first[name], second[name])

    def by_class(self) -> list[_Row]:
        results = self._results
        sizes = examples_by_class(results.truth, results.tested).tolist()
        classes = class_f1(results.truth, self._systems, results.drawing)
        rows: dict[_Pair, list[_Row]] = {pair: [] for pair in self._pairs}
        for name, size, figures in zip(results.classes, sizes, classes, strict=True):
            for pair, own in rows.items():
                own.append(self._row(pair, [name, size, "f1"], *self._of(pair, figures)))
        return [row for own in rows.values() for row in sorted(own, key=lambda row: -row[0][3])]
