"""Would more labels help? A candidate's figures by the share of the training part that it had."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import vstack

from conceptbag.arrays.labels import sparse_labels
from conceptbag.arrays.matrices import Matrix
from conceptbag.artifacts import load_record
from conceptbag.evaluate.advice.next_steps import nearest_half
from conceptbag.evaluate.held_out import HeldOutReader
from conceptbag.evaluate.stats.bootstrap import Drawing
from conceptbag.evaluate.stats.gains import Gain, control_false_discoveries
from conceptbag.evaluate.stats.hierarchy import Hierarchy
from conceptbag.evaluate.stats.sampling import Sampled, class_f1, document_ratios, f1_averages
from conceptbag.evaluate.study.scoring import StudyScores
from conceptbag.evaluate.study.tables import summarise

_GAIN_COLUMNS = ["gain", "gain_low", "gain_high", "verdict"]
_CLASS_COLUMNS = ["class", "documents", "share", "f1_before", "f1", *_GAIN_COLUMNS]


class _Point(NamedTuple):
    row: pd.DataFrame  # of the table
    decisions: Matrix  # tested documents by scored classes
    over_all_classes: Sampled  # its micro-F1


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
        figures = self._figures()
        for name, own in figures.items():
            table[[f"{name}_low", f"{name}_high"]] = [each.interval() for each in own]
        *smaller, whole = figures[self.reader.folds.leading_measure]
        return table.join(_gain_table([whole.over(each) for each in smaller]))

    def class_table(self, names: Mapping[str, str] | None = None) -> pd.DataFrame:
        """What each scored class gained from about half of the documents to all of them.

        The surest gain is first, so that a small class's luck does not lead.
        """
        folds, (*smaller, whole) = self.reader.folds, self._points
        if not (smaller and folds.scored_classes):
            return pd.DataFrame(columns=_CLASS_COLUMNS)
        half = nearest_half(pd.concat([point.row for point in smaller], ignore_index=True))
        systems, rows = [smaller[half.name].decisions, whole.decisions], []
        for before, after in class_f1(self._truth, systems, self._drawing):
            rows.append((before.value, after.value, after.over(before)))
        *values, gains = zip(*rows, strict=True)
        sizes = sparse_labels(folds.labels, folds.scored_classes).sum(axis=0)
        cells = (folds.scored_classes, sizes, half["share"], *values)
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
        folds = partial(self.reader.read, [self.candidate[:2]], files)
        decisions = vstack(
            [fold.scored(fold.decisions(threshold)) for fold in folds()], format="csr"
        )
        ratios = document_ratios(folds(), threshold, self._drawing)
        return _Point(row, decisions, ratios["micro_f1_all_classes"])

    def _figures(self) -> dict[str, list[Sampled]]:
        """For each measure with an interval, each point's."""
        found = {}
        if self.reader.folds.scored_classes:
            systems = [point.decisions for point in self._points]
            averages = f1_averages(self._truth, systems, self._drawing)
            found = {name: [own[name] for own in averages] for name in averages[0]}
        return found | {"micro_f1_all_classes": [point.over_all_classes for point in self._points]}

    @cached_property
    def _truth(self) -> Matrix:
        folds = self.reader.folds
        return sparse_labels(folds.labels, folds.scored_classes)[np.concatenate(self.reader.tested)]

    @cached_property
    def _drawing(self) -> Drawing:
        return self.reader.drawing(self.seed)


def _gain_table(gains: Sequence[Gain]) -> pd.DataFrame:
    rows = [(gain.value, gain.low, gain.high, str(gain.verdict)) for gain in gains]
    return pd.DataFrame(rows, columns=_GAIN_COLUMNS)
