"""The best candidate against bag of words, over all classes and for each."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from conceptbag.evaluate.bootstrap import Resampled, resample_f1
from conceptbag.evaluate.gains import Gain, control_false_discoveries, interval
from conceptbag.evaluate.study_results import Candidate, Results
from conceptbag.matrices import Booleans

Row = dict[str, Any]
MEASURES = {"micro": "micro_f1", "macro": "macro_f1"}


@dataclass(frozen=True)
class Answer:
    best: Row
    intervals: dict[str, tuple[float, float]]  # of the best's measures
    rival: Row | None
    gains: dict[str, Gain]  # over the rival
    tries: int  # the candidates on the best's side of the comparison


@dataclass(frozen=True)
class ClassComparison:
    words: Row
    other: Row
    gain: Gain  # of the other over words


def find_answer(results: Results) -> Answer:
    summary = results.summary
    best = summary.iloc[0].to_dict()
    rivals, tries = _rivals(summary)
    rows = [best, *rivals[:1].to_dict("records")]
    resampled = _resample(results, [results.outputs(Candidate.of(r)).decisions for r in rows])
    own, *theirs = map(_centred, resampled, rows)
    intervals = {name: interval(getattr(own, name)) for name in MEASURES}
    if not theirs:
        return Answer(best, intervals, None, {}, tries)
    examples = _distinct_texts(results, results.truth.sum(axis=1) > 0)
    gains = {
        name: Gain.judged(
            best[column] - rows[1][column],
            getattr(own, name) - getattr(theirs[0], name),
            tries,
            examples,
        )
        for name, column in MEASURES.items()
    }
    return Answer(best, intervals, rows[1], gains, tries)


def _centred(resampled: Resampled, row: Row) -> Resampled:
    """Resampling biases a small class's F1, and a mean over classes keeps that bias whole."""
    bias = np.nanmean(resampled.macro) - row["macro_f1"]
    return resampled._replace(macro=np.clip(resampled.macro - bias, 0, 1))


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
    if is_words.all() or not is_words.any():
        return {}
    sides = [results.best_by_class(scores[scores["is_words"] == side]) for side in (True, False)]
    decisions = [results.outputs_by_class(list(map(Candidate.of, s))).decisions for s in sides]
    by_words, by_others = _resample(results, decisions)
    differences = by_others.classes - by_words.classes
    gains = []
    for column, (words, other) in enumerate(zip(*sides, strict=True)):
        value = round(other["f1"] - words["f1"], 9)  # equal means can differ in the last bit
        tries = int((is_words == (value <= 0)).sum())
        examples = _distinct_texts(results, results.truth[:, column])
        gains.append(Gain.judged(value, differences[:, column], tries, examples))
    comparisons = map(ClassComparison, sides[0], sides[1], control_false_discoveries(gains))
    return dict(zip(results.classes, comparisons, strict=True))


def _resample(results: Results, systems: list[Booleans]) -> list[Resampled]:
    groups, fold_of = results.folds.groups[results.tested], results.folds.fold_of[results.tested]
    return resample_f1(results.truth, systems, groups, fold_of, results.study.seed)


def _distinct_texts(results: Results, chosen: Booleans) -> int:
    return len(np.unique(results.folds.groups[results.tested[chosen]]))
