"""From held-out predictions to each candidate's figures, by fold, by class and by band."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from conceptbag.arrays.matrices import Floats, Integers, Matrix, batches
from conceptbag.evaluate.held_out import HeldOut
from conceptbag.evaluate.stats.hierarchy import Hierarchy, hierarchical_f1
from conceptbag.evaluate.stats.ranking_measures import mean_measures
from conceptbag.evaluate.study.by_examples import band_sums, band_table
from conceptbag.io.storage import PathLike, atomic_path
from conceptbag.learn.measures import Confusion, decision_measures, is_hit, score_measures
from conceptbag.splitting.folds import SCORED

CANDIDATE = ["representation", "learner", "threshold"]
_FOLD_COLUMNS = [
    *CANDIDATE,
    "fold",
    "micro_f1",
    "macro_f1",
    "breakeven",
    "accuracy",
    "breakeven_crossing",
    "micro_precision",
    "micro_recall",
    "macro_precision",
    "macro_recall",
    "macro_pr_f1",
    "micro_f_beta",
    "macro_f_beta",
    "features",
    "micro_f1_all_classes",
    "accuracy_all_classes",
    "unscored_label_share",
]
_CELLS_A_ROW = 40  # what a row of a class's scores takes in memory


class StudyScores:
    """Keeps only counts, so one candidate's predictions are in memory at a time."""

    def __init__(
        self,
        results: Iterable[HeldOut],
        statuses: Mapping[str, str],
        thresholds: Sequence[str],
        beta: float,
        hierarchy: Hierarchy | None = None,
    ) -> None:
        self._statuses, self._thresholds, self._beta = statuses, thresholds, beta
        self._hierarchy = hierarchy
        self._lineages: dict[int, tuple[list[str], Matrix]] = {}
        self._fold_rows: list[dict[str, Any]] = []
        self._counts: list[Integers] = []  # for each fold row, the scored classes' Confusion
        self._bands: dict[tuple[str, ...], list[Floats]] = defaultdict(list)
        for result in results:
            self._add(result)

    def _add(self, result: HeldOut) -> None:
        truth, best = result.truth, result.best
        by_scores = score_measures(truth.labels, result.scores, best[:, 0], truth.is_scored)
        by_scores |= {"features": result.dimensions} | mean_measures(truth.labels, best)
        in_top = np.bincount(best[is_hit(truth.labels, best)], minlength=len(truth.classes))
        for threshold in self._thresholds:
            key = (result.representation, result.learner, threshold)
            decisions = result.decisions(threshold)
            counts = Confusion.of(truth.labels, decisions)
            row = dict(zip(CANDIDATE, key, strict=True)) | {"fold": result.fold} | by_scores
            row |= decision_measures(counts, truth.is_scored, self._beta)
            if self._hierarchy:
                lineages = self._lineages_of(truth.classes, self._hierarchy)
                row["hierarchical_f1"] = hierarchical_f1(truth.labels, decisions, lineages)
            self._fold_rows.append(dict.fromkeys(_FOLD_COLUMNS) | row)
            self._counts.append(np.array(counts, np.int32)[:, truth.is_scored])
            self._bands[key].append(band_sums(truth.examples, counts, in_top))

    def _lineages_of(self, classes: list[str], hierarchy: Hierarchy) -> Matrix:
        """Most candidates have the same classes."""
        known = self._lineages.get(len(classes))
        if known is None or known[0] != classes:
            known = self._lineages[len(classes)] = (classes, hierarchy.lineages(classes))
        return known[1]

    def by_fold(self) -> pd.DataFrame:
        return pd.DataFrame(self._fold_rows)

    def by_examples(self, repeats: int = 1) -> pd.DataFrame:
        return band_table(self._bands, CANDIDATE, repeats)

    def by_class(self, only_scored: bool = False) -> Iterator[pd.DataFrame]:
        """A row for each candidate, fold and class, in parts of a size that is easy to hold."""
        classes = pd.DataFrame(self._statuses.items(), columns=["class", "status"])
        classes = classes[classes["status"] == SCORED] if only_scored else classes
        is_scored, keys = (classes["status"] == SCORED).to_numpy(), self.by_fold()
        for part in batches(len(keys), _CELLS_A_ROW * len(classes)):
            # A class that cannot be scored has empty cells, never zeros.
            cells = np.full((4, part.stop - part.start, len(classes)), np.nan)
            cells[:, :, is_scored] = np.stack(self._counts[part], axis=1)
            counts = Confusion(*cells.reshape(4, -1))
            measures = {"precision": counts.precision, "recall": counts.recall, "f1": counts.f()}
            rows = keys[part][[*CANDIDATE, "fold"]].merge(classes, "cross")
            rows = rows.assign(**counts._asdict(), **measures, f_beta=counts.f(self._beta))
            rows.loc[counts.tp + counts.fn == 0, [*measures, "f_beta"]] = np.nan
            rows["status"] = rows.pop("status")
            yield rows.astype(dict.fromkeys(Confusion._fields, "Int64"))

    def save_by_class(self, path: PathLike) -> None:
        parts = (pa.Table.from_pandas(part, preserve_index=False) for part in self.by_class())
        first = next(parts)
        with atomic_path(path) as scratch, pq.ParquetWriter(scratch, first.schema) as writer:
            writer.write_table(first)
            for part in parts:
                writer.write_table(part)
