"""How good one model is and where it fails, from a study or from `conceptbag evaluate`.

Every figure comes from counts over all tested documents, so each agrees with the counts beside it.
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
from conceptbag.evaluate.estimate import weakest_classes
from conceptbag.evaluate.folds import SCORED
from conceptbag.evaluate.gains import Gain, Verdict
from conceptbag.evaluate.heat_map import MOST_CLASSES, shown_classes
from conceptbag.evaluate.held_out import placed
from conceptbag.evaluate.mistakes import Mistakes, class_mistakes, surest_mistakes
from conceptbag.evaluate.model_check import ModelCheck
from conceptbag.evaluate.study_results import Candidate, Results
from conceptbag.settings.study import AUTO

_WEAKEST = 3
_COUNTS, _SHARES = ["tp", "fp", "fn"], ["precision", "recall", "f1", "f1_low", "f1_high"]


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
    against_f1: float  # the rival's
    gain: Gain | None  # over the rival


@dataclass(frozen=True)
class Diagnosis:
    whole: Assessment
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


def diagnose_study(results: Results) -> Diagnosis:
    """A class's rival is its own best bag of words; for a bag of words, its best other."""
    results = results.first_repeat
    whole = Assessment([results.model_result], results.drawing.groups, results.study.seed)
    sizes = results.class_sizes
    statuses = [results.folds.statuses[name] for name in sizes]
    listed = pd.DataFrame({"class": list(sizes), "size": list(sizes.values()), "status": statuses})
    table = listed.merge(_with_rivals(results, whole).classes, "left", "class")
    # As in the study's tables, a class that is not scored has no figures, rather than zeros.
    unjudged = table.columns.intersection([*_SHARES, "against_f1", "gain"])
    table.loc[table["status"] != SCORED, unjudged] = np.nan
    weakest = _weakest(whole)
    mistakes = class_mistakes(results, list(dict.fromkeys([*shown_classes(results), *weakest])))
    kinds = {learner.name: learner.kind for learner in results.study.learners}
    has_log_odds = kinds.get(results.model.learner, AUTO) in (AUTO, "label-tree")
    if has_log_odds:
        mistakes = {name: list(map(_as_probabilities, own)) for name, own in mistakes.items()}
    figures = _figures(table.assign(documents=table["size"]))
    return Diagnosis(whole, figures, results.names, weakest, mistakes, has_log_odds)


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
    return Diagnosis(check.whole, _figures(table), check.names, weakest, mistakes, calibrated)


def _weakest(whole: Assessment) -> dict[str, str | None]:
    return dict(weakest_classes(whole, _WEAKEST)[["class", "taken_for"]].values)


def _class_rivals(results: Results) -> dict[str, Candidate]:
    """Empty unless the study has both a bag of words and something else."""
    scores = results.class_scores
    is_words = results.model.representation in results.word_representations
    others = scores[scores["is_words"] != is_words].drop_duplicates("class")
    return {row["class"]: Candidate.of(row) for row in others.to_dict("records")}


def _with_rivals(results: Results, whole: Assessment) -> Assessment:
    if not (rivals := _class_rivals(results)):
        return whole
    own = whole.results[0]
    given = results.outputs_by_class(dict(enumerate(map(rivals.__getitem__, results.classes))))
    columns, width = own.truth.columns_of(results.classes), len(own.truth.classes)
    theirs = replace(own, tuned_decisions=placed(given.decisions, columns, width))
    is_words = results.model.representation in results.word_representations
    own_side = int((results.summary["is_words"] == is_words).sum())
    # The automatic model was named before any score was seen.
    tries = (1 if results.study.auto else own_side, len(results.summary) - own_side)
    return replace(whole, results=[own, theirs], tries=tries)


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
