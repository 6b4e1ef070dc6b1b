"""The best candidate against bag of words, over all classes and for each."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from conceptbag.evaluate.bootstrap import examples_by_class
from conceptbag.evaluate.failed_classes import FailedClass
from conceptbag.evaluate.gains import LEAST_EXAMPLES, Gain, Spread, control_false_discoveries
from conceptbag.evaluate.sampling import (
    OVER_ALL_CLASSES,
    Sampled,
    of_classes,
    over_all_classes,
    over_scored_classes,
)
from conceptbag.evaluate.scoring import CANDIDATE
from conceptbag.evaluate.study_results import Candidate, Results, Row

MEASURES = {"micro": "micro_f1", "macro": "macro_f1"}
# With this share of the labels in classes that are not scored, the others tell too little.
_LONG_TAIL_SHARE = 0.1


@dataclass(frozen=True)
class Answer:
    """The measures are MEASURES if a class is scored, and with a long tail OVER_ALL_CLASSES."""

    best: Row
    intervals: dict[str, tuple[float, float]]  # of the best's measures
    rival: Row | None
    gains: dict[str, Gain]  # over the rival
    failed: list[FailedClass]  # by the best


@dataclass(frozen=True)
class ClassComparison:
    words: Row
    other: Row
    gain: Gain  # of the other over words


def find_answer(results: Results, rival: Candidate | None = None) -> Answer:
    """Against the given candidate, if the summary has it; by default, against the other side."""
    summary = results.summary
    best = summary.iloc[0].to_dict()
    rivals, tries = _rivals(summary)
    if rival:
        rivals, tries = summary[(summary[CANDIDATE] == list(rival)).all(axis=1)], len(summary) - 1
    rows = [best, *rivals[:1].to_dict("records")]
    (own, *theirs), overlap = _sampled(results, rows), results.drawing.overlap
    intervals, gains = {}, {}
    for name, figure in own.items():
        spread = Spread.of(figure.value, figure.resampled, figure.examples, figure.by_fold, overlap)
        intervals[name] = (max(0.0, spread.low), spread.high)
        if theirs:
            gains[name] = figure.over(theirs[0][name], overlap, tries)
    failed = results.failed_classes(*map(Candidate.of, rows))
    return Answer(best, intervals, rows[1] if theirs else None, gains, failed)


def _sampled(results: Results, rows: list[Row]) -> list[dict[str, Sampled]]:
    candidates = list(map(Candidate.of, rows))
    found: list[dict[str, Sampled]] = [{} for _ in rows]
    if results.classes:
        scored = over_scored_classes(results, results.decisions_of(candidates))
        found = [{name: own[column] for name, column in MEASURES.items()} for own in scored]
    has_tail = results.folds.has_many_classes or rows[0]["unscored_label_share"] >= _LONG_TAIL_SHARE
    if has_tail and rows[0].keys() >= set(OVER_ALL_CLASSES):  # an earlier release's tables do not
        for own, candidate in zip(found, candidates, strict=True):
            own |= over_all_classes(results, candidate)
    return found


def _rivals(summary: pd.DataFrame) -> tuple[pd.DataFrame, int]:
    """Words against the rest; failing that, the other representations, or the other learners."""
    for side in ("is_words", "representation", "learner"):
        rivals = summary[summary[side] != summary[side].iloc[0]]
        if len(rivals):
            break
    # Only the two sides of words are set before the scores are seen.
    return rivals, len(summary) - (len(rivals) if side == "is_words" else 0)


def compare_classes(results: Results) -> dict[str, ClassComparison]:
    """Each class's best bag of words against its best other candidate, if the study has both."""
    scores, is_words = results.class_scores, results.summary["is_words"]
    if is_words.all() or not is_words.any() or not results.classes:
        return {}
    sides = [results.best_by_class(scores[scores["is_words"] == side]) for side in (True, False)]
    # Equal means can differ in the last bit.
    values = [round(other["f1"] - words["f1"], 9) for words, other in zip(*sides, strict=True)]
    gains = list(map(Gain.untested, values))
    examples = examples_by_class(results.truth, results.drawing.groups)
    tries = [int((is_words == side).sum()) for side in (False, True)]
    columns = np.flatnonzero(examples >= LEAST_EXAMPLES)
    chosen = ({column: Candidate.of(side[column]) for column in columns.tolist()} for side in sides)
    systems = [results.outputs_by_class(candidates).decisions for candidates in chosen]
    figures = of_classes(results, systems, columns, examples)
    for column, (words, other) in zip(columns, figures, strict=True):
        gains[column] = other.over(words, results.drawing.overlap, tries[values[column] <= 0])
    comparisons = map(ClassComparison, sides[0], sides[1], control_false_discoveries(gains))
    return dict(zip(results.classes, comparisons, strict=True))
