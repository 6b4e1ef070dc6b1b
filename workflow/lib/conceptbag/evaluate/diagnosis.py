"""How good one model is and where it fails, from a study or from `conceptbag evaluate`.

Every figure comes from counts over all tested documents, so each agrees with the counts beside it.
A study's intervals and differences are those of its means over folds, as on the rest of its page.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from conceptbag.evaluate.assessment import Assessment
from conceptbag.evaluate.check_tables import class_table
from conceptbag.evaluate.errors.mistakes import Mistakes, class_mistakes, surest_mistakes
from conceptbag.evaluate.estimate import weakest_classes
from conceptbag.evaluate.model_check import ModelCheck
from conceptbag.evaluate.stats.gains import Gain, Verdict
from conceptbag.evaluate.stats.sampling import Interval, document_ratios, intervals
from conceptbag.evaluate.study.comparisons import ClassResult, model_by_class
from conceptbag.evaluate.study.heat_map import MOST_CLASSES, shown_classes
from conceptbag.evaluate.study.results import Results
from conceptbag.evaluate.study.verdicts import Verdicts
from conceptbag.settings.study import AUTO
from conceptbag.splitting.folds import SCORED

_WEAKEST = 3
_COUNTS, _SHARES = ["tp", "fp", "fn"], ["precision", "recall", "f1"]


class ClassFigures(NamedTuple):
    number: int  # by size; links use it in place of the label
    name: str  # the label, which with a vocabulary is an id
    documents: int
    status: str
    tp: int
    fp: int
    fn: int
    precision: float
    recall: float
    f1: float
    f1_low: float
    f1_high: float
    mean_f1: float  # over folds
    against_f1: float  # the rival's
    gain: Gain | None  # over the rival


@dataclass(frozen=True)
class Diagnosis:
    whole: Assessment
    intervals: dict[str, Interval]  # of its precision and recall, if enough texts were tested
    classes: dict[str, ClassFigures]  # the largest first
    names: Mapping[str, str]  # from a vocabulary
    weakest: dict[str, str | None]  # each with the class that it is most often taken for
    mistakes: dict[str, list[Mistakes]]  # of the largest classes and the weakest
    calibrated: bool  # whether the mistakes' scores are probabilities

    @property
    def largest_share(self) -> float:
        """The accuracy of always giving the commonest label."""
        return float(self.whole.class_counts["documents"].max() / len(self.whole.groups))

    @property
    def labels_a_text(self) -> float:
        return float(self.whole.class_counts["documents"].sum() / len(self.whole.groups))

    @cached_property
    def compared(self) -> list[ClassFigures]:
        """Those that have a rival: the greatest loss first, and those too small to test last."""
        gains = [(each.gain, each) for each in self.classes.values() if each.gain]
        gains.sort(key=lambda pair: (pair[0].verdict == Verdict.UNTESTED, pair[0].value))
        return [each for _, each in gains]

    def differing(self, sign: int) -> list[ClassFigures]:
        """The gains (1) or losses (-1) whose interval leaves out zero: the surest, then largest."""
        return [
            each
            for verdict in (Verdict.CLEAR, Verdict.DOUBTFUL)
            for each in self.compared[::-sign]
            if each.gain and each.gain.verdict == verdict and sign * each.gain.value > 0
        ]


def diagnose_study(results: Results, verdicts: Verdicts) -> Diagnosis:
    model, by_class = results.model, model_by_class(results, verdicts)
    spans = intervals(document_ratios(results.held_out(model), model.threshold, results.drawing))
    results = results.first_repeat
    whole = Assessment([results.model_result], results.drawing.groups, results.study.seed)
    sizes = results.class_sizes
    statuses = [results.folds.statuses[name] for name in sizes]
    listed = pd.DataFrame({"class": list(sizes), "size": list(sizes.values()), "status": statuses})
    table = listed.merge(whole.class_counts, "left", "class")
    judged = pd.DataFrame(by_class.values(), list(by_class), ClassResult._fields)
    table = table.join(judged, "class")
    # As in the study's tables, a class that is not scored has no figures, rather than zeros.
    table.loc[table["status"] != SCORED, _SHARES] = np.nan
    weakest = _weakest(whole)
    mistakes = class_mistakes(results, list(dict.fromkeys([*shown_classes(results), *weakest])))
    kinds = {learner.name: learner.kind for learner in results.study.learners}
    has_log_odds = kinds.get(results.model.learner, AUTO) in (AUTO, "label-tree")
    if has_log_odds:
        mistakes = {name: list(map(_as_probabilities, own)) for name, own in mistakes.items()}
    figures = _figures(table.assign(documents=table["size"]))
    return Diagnosis(whole, spans, figures, results.names, weakest, mistakes, has_log_odds)


def diagnose_check(check: ModelCheck) -> Diagnosis:
    table, first = class_table(check), check.models[0]
    if "gain" in check.whole.classes:
        table["gain"] = check.whole.classes["gain"].where(table["documents"] > 0)

    def quote(rows: Collection[int]) -> dict[int, tuple[str, str]]:
        return {row: (check.documents.ids[row], check.documents.texts[row]) for row in rows}

    weakest = _weakest(check.whole)
    shown = list(dict.fromkeys([*table["class"][:MOST_CLASSES], *weakest]))
    mistakes = surest_mistakes(first.result, shown, check.whole.groups, quote)
    calibrated = first.model.scorer.calibrated
    figures, spans = _figures(table.assign(mean_f1=table["f1"])), check.whole.intervals[0]
    return Diagnosis(check.whole, spans, figures, check.names, weakest, mistakes, calibrated)


def _weakest(whole: Assessment) -> dict[str, str | None]:
    return dict(weakest_classes(whole, _WEAKEST)[["class", "taken_for"]].values)


def _as_probabilities(mistakes: Mistakes) -> Mistakes:
    surest = [
        replace(each, score=float(expit(each.score))) if each.score > -np.inf else each
        for each in mistakes.surest
    ]
    return replace(mistakes, surest=surest)


def _figures(table: pd.DataFrame) -> dict[str, ClassFigures]:
    table = table.reindex(columns=["class", *ClassFigures._fields[2:]])
    table[_COUNTS] = table[_COUNTS].fillna(0).astype(int)
    table["gain"] = table["gain"].astype(object).where(table["gain"].notna(), None)
    rows = enumerate(table.itertuples(index=False, name=None), 1)
    return {row[0]: ClassFigures(number, *row) for number, row in rows}
