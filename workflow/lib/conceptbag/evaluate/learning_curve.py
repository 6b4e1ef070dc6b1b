"""Would more labels help? A candidate's figures by the share of the training part that it had."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import vstack

from conceptbag.artifacts import load_record
from conceptbag.evaluate.bootstrap import (
    RESAMPLES,
    centred,
    examples_by_class,
    resample_f1,
    resample_ratios,
)
from conceptbag.evaluate.gains import LEAST_EXAMPLES, Gain, control_false_discoveries, interval
from conceptbag.evaluate.held_out import HeldOutReader
from conceptbag.evaluate.hierarchy import Hierarchy
from conceptbag.evaluate.next_steps import nearest_half
from conceptbag.evaluate.scoring import StudyScores
from conceptbag.evaluate.tables import summarise
from conceptbag.matrices import Floats, Integers, Matrix, batches
from conceptbag.measures import Confusion
from conceptbag.splits import sparse_labels

_GAIN_COLUMNS = ["gain", "gain_low", "gain_high", "verdict"]
_CLASS_COLUMNS = ["class", "documents", "share", "f1_before", "f1", *_GAIN_COLUMNS]


class _Point(NamedTuple):
    row: pd.DataFrame  # of the table
    decisions: Matrix  # tested documents by scored classes
    class_f1: Floats  # of the scored classes, as means over folds
    terms: Floats  # each document's part above and below the line, in micro-F1 over all classes


@dataclass(frozen=True)
class LearningCurve:
    """Every point meets the same resamples of the same test documents, so gains are paired."""

    reader: HeldOutReader
    candidate: tuple[str, str, str]
    model_files: Sequence[str]  # of the whole training parts
    point_files: Mapping[float, Sequence[str]]  # for each share, each fold's
    beta: float = 1.0
    seed: int = 0
    hierarchy: Hierarchy | None = None

    def table(self) -> pd.DataFrame:
        table = pd.concat([point.row for point in self._points], ignore_index=True)
        resampled = self._resampled(table)
        for name, own in resampled.items():
            table[[f"{name}_low", f"{name}_high"]] = list(map(interval, own))
        measure = self.reader.folds.leading_measure
        values, own = table[measure].to_numpy(), resampled[measure]
        examples = len(np.unique(self._drawing[0]))
        gains = [
            Gain.judged(values[-1] - value, own[-1] - drawn, 1, examples)
            for value, drawn in zip(values[:-1], own, strict=False)
        ]
        return table.join(_gain_table(gains))

    def class_table(self, names: Mapping[str, str] | None = None) -> pd.DataFrame:
        """What each scored class gained from about half of the documents to all of them.

        The surest gain is first, so that a small class's luck does not lead.
        """
        folds, (*smaller, whole) = self.reader.folds, self._points
        if not (smaller and folds.scored_classes):
            return pd.DataFrame(columns=_CLASS_COLUMNS)
        half = nearest_half(pd.concat([point.row for point in smaller], ignore_index=True))
        before = smaller[half.name]
        values = whole.class_f1 - before.class_f1
        gains = list(map(Gain.untested, values))
        examples = examples_by_class(self._truth, self._drawing[0])
        tested = np.flatnonzero(examples >= LEAST_EXAMPLES)
        for batch in batches(len(tested), 4 * RESAMPLES):
            columns = tested[batch]
            systems = [point.decisions[:, columns] for point in (before, whole)]
            first, second = resample_f1(self._truth[:, columns], systems, *self._drawing)
            for column, drawn in zip(columns, (second.classes - first.classes).T, strict=True):
                gains[column] = Gain.judged(values[column], drawn, 1, examples[column])
        sizes = sparse_labels(folds.labels, folds.scored_classes).sum(axis=0)
        cells = (folds.scored_classes, sizes, half["share"], before.class_f1, whole.class_f1)
        table = pd.DataFrame(dict(zip(_CLASS_COLUMNS, cells, strict=False)))
        table = table.join(_gain_table(control_false_discoveries(gains)))
        if names:
            table.insert(1, "name", [names.get(label, "") for label in table["class"]])
        return table.sort_values(["gain_low", "gain"], ascending=False, kind="stable")

    @cached_property
    def _points(self) -> list[_Point]:
        points = []
        for share, files in sorted(self.point_files.items()):
            sizes = [load_record(file, ["documents"])["documents"] for file in files]
            if all(sizes):
                points.append(self._point(share, files, sizes))
        sizes = list(map(len, self.reader.training))
        return [*points, self._point(1.0, self.model_files, sizes)]

    def _point(self, share: float, files: Sequence[str], sizes: Sequence[int]) -> _Point:
        threshold, statuses = self.candidate[2], self.reader.folds.statuses
        results = self.reader.read([self.candidate[:2]], files)
        scores = StudyScores(results, statuses, [threshold], self.beta, self.hierarchy)
        row = summarise(scores.by_fold())
        row.insert(3, "share", share)
        row.insert(4, "documents", round(np.mean(sizes)))
        decisions, class_f1, terms = [], [], []
        for result in self.reader.read([self.candidate[:2]], files):
            truth, given = result.truth.labels, result.decisions(threshold)
            decisions.append(result.scored(given))
            class_f1.append(Confusion.of(truth, given).f()[result.truth.is_scored])
            terms.append([2 * (truth * given).sum(axis=1), truth.sum(axis=1) + given.sum(axis=1)])
        return _Point(
            row, vstack(decisions, format="csr"), np.mean(class_f1, axis=0), np.hstack(terms)
        )

    def _resampled(self, table: pd.DataFrame) -> dict[str, Sequence[Floats]]:
        """For each measure with an interval, each point's resamples."""
        found: dict[str, Sequence[Floats]] = {}
        if self.reader.folds.scored_classes:
            systems = [point.decisions for point in self._points]
            drawn = resample_f1(self._truth, systems, *self._drawing, by_class=False)
            found["micro_f1"] = [each.micro for each in drawn]
            found["macro_f1"] = list(map(centred, (d.macro for d in drawn), table["macro_f1"]))
        parts, wholes = np.stack([point.terms for point in self._points], axis=2)
        return found | {
            "micro_f1_all_classes": list(resample_ratios(parts, wholes, *self._drawing))
        }

    @cached_property
    def _truth(self) -> Matrix:
        folds = self.reader.folds
        return sparse_labels(folds.labels, folds.scored_classes)[np.concatenate(self.reader.tested)]

    @property
    def _drawing(self) -> tuple[Integers, Integers, int]:
        return self.reader.drawing(self.seed)[:3]


def _gain_table(gains: Sequence[Gain]) -> pd.DataFrame:
    rows = [(gain.value, gain.low, gain.high, str(gain.verdict)) for gain in gains]
    return pd.DataFrame(rows, columns=_GAIN_COLUMNS)
