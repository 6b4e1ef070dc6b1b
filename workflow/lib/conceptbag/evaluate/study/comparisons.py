"""A study's candidates against their rivals, over all classes and for each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from conceptbag.evaluate.errors.failed_classes import FailedClass
from conceptbag.evaluate.stats.gains import Gain, control_false_discoveries
from conceptbag.evaluate.stats.sampling import (
    OVER_ALL_CLASSES,
    Interval,
    Sampled,
    class_f1,
    document_ratios,
    f1_averages,
    intervals,
)
from conceptbag.evaluate.study.results import Candidate, Results, Row
from conceptbag.evaluate.study.scoring import CANDIDATE
from conceptbag.evaluate.study.verdicts import Verdicts

MEASURES = {"micro": "micro_f1", "macro": "macro_f1"}
# With this share of the labels in classes that are not scored, the others tell too little.
_LONG_TAIL_SHARE = 0.1


@dataclass(frozen=True)
class Answer:
    """The measures are MEASURES if a class is scored, and with a long tail OVER_ALL_CLASSES."""

    best: Row
    measures: list[str]
    intervals: dict[str, Interval]  # of the best's measures, if enough texts were tested
    rival: Row | None
    gains: dict[str, Gain]  # over the rival
    failed: list[FailedClass]  # by the best


@dataclass(frozen=True)
class ClassComparison:
    words: Row
    other: Row
    gain: Gain  # of the other over words


class ClassResult(NamedTuple):
    """A candidate's F1 in one class, as a mean over folds."""

    mean_f1: float
    f1_low: float
    f1_high: float
    against_f1: float  # the rival's
    gain: Gain | None  # over the rival


def find_answer(results: Results, verdicts: Verdicts, rival: Candidate | None = None) -> Answer:
    """Against the given candidate, if the summary has it; by default, against the other side."""
    summary = results.summary
    best = summary.iloc[0].to_dict()
    rivals, tries = _rivals(summary)
    if rival:
        rivals, tries = summary[(summary[CANDIDATE] == list(rival)).all(axis=1)], len(summary) - 1
    rows = [best, *rivals[:1].to_dict("records")]
    own, *theirs = _sampled(results, rows)
    gains = {
        name: verdicts.settled(own[name].over(figure, tries), MEASURES.get(name, name))
        for other in theirs
        for name, figure in other.items()
    }
    failed = results.failed_classes(*map(Candidate.of, rows))
    return Answer(best, list(own), intervals(own), rows[1] if theirs else None, gains, failed)


def _sampled(results: Results, rows: list[Row]) -> list[dict[str, Sampled]]:
    candidates, drawing = list(map(Candidate.of, rows)), results.drawing
    found: list[dict[str, Sampled]] = [{} for _ in rows]
    if results.classes:
        scored = f1_averages(results.truth, results.decisions(candidates), drawing)
        found = [{name: own[column] for name, column in MEASURES.items()} for own in scored]
    if results.folds.has_many_classes or rows[0]["unscored_label_share"] >= _LONG_TAIL_SHARE:
        for own, candidate in zip(found, candidates, strict=True):
            ratios = document_ratios(results.held_out(candidate), candidate.threshold, drawing)
            own |= {name: ratios[name] for name in OVER_ALL_CLASSES}
    return found


def _rivals(summary: pd.DataFrame) -> tuple[pd.DataFrame, int]:
    """Words against the rest; failing that, the other representations, or the other learners."""
    for side in ("is_words", "representation", "learner"):
        rivals = summary[summary[side] != summary[side].iloc[0]]
        if len(rivals):
            break
    # Only the two sides of words are set before the scores are seen.
    return rivals, len(summary) - (len(rivals) if side == "is_words" else 0)


def model_by_class(results: Results, verdicts: Verdicts) -> dict[str, ClassResult]:
    """A class's rival is its own best bag of words; for a bag of words, its best other."""
    is_words = results.model.representation in results.word_representations
    sides, model = _best_of_each_side(results), [results.model] * len(results.classes)
    if not sides:
        return _by_class(results, [model], (1, 1), verdicts)
    own_side = int((results.summary["is_words"] == is_words).sum())
    # The automatic model was named before any score was seen.
    tries = (1 if results.study.auto else own_side, len(results.summary) - own_side)
    rivals = list(map(Candidate.of, sides[not is_words]))
    return _by_class(results, [model, rivals], tries, verdicts)


def compare_classes(results: Results, verdicts: Verdicts) -> dict[str, ClassComparison]:
    """Each class's best other candidate against its best bag of words, if the study has both."""
    if not (sides := _best_of_each_side(results)):
        return {}
    words, others = sides[True], sides[False]
    of_words = int(results.summary["is_words"].sum())
    candidates = [list(map(Candidate.of, side)) for side in (others, words)]
    found = _by_class(results, candidates, (len(results.summary) - of_words, of_words), verdicts)
    return {
        name: ClassComparison(words[column], others[column], own.gain)
        for column, (name, own) in enumerate(found.items())
        if own.gain
    }


def _best_of_each_side(results: Results) -> Mapping[bool, list[Row]]:
    """Each class's best row, by whether it is a bag of words. Empty unless there are both."""
    scores = results.class_scores
    if scores["is_words"].nunique() < 2:
        return {}
    return {
        side: results.best_by_class(scores[scores["is_words"] == side]) for side in (True, False)
    }


def _by_class(
    results: Results,
    candidates: Sequence[Sequence[Candidate]],
    tries: tuple[int, int],
    verdicts: Verdicts,
) -> dict[str, ClassResult]:
    """`candidates` has one for each scored class, and perhaps as many rivals."""
    if not results.classes:
        return {}
    systems = list(map(results.decisions_by_class, candidates))
    rows, gains = [], []
    for own, *theirs in class_f1(results.truth, systems, results.drawing):
        rows.append(ClassResult(own.value, *own.interval(), float("nan"), None))
        for rival in theirs:
            rows[-1] = rows[-1]._replace(against_f1=rival.value)
            gains.append(own.over(rival, tries[own.value < rival.value]))
    for column, gain in enumerate(control_false_discoveries(gains)):
        gain = verdicts.settled(gain, "f1", results.classes[column])
        rows[column] = rows[column]._replace(gain=gain)
    return dict(zip(results.classes, rows, strict=True))
