"""The best candidate against bag of words, over all classes and for each."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from conceptbag.evaluate.bootstrap import (
    RESAMPLES,
    centred,
    examples_by_class,
    resample_f1,
    resample_ratios,
)
from conceptbag.evaluate.gains import LEAST_EXAMPLES, Gain, control_false_discoveries, interval
from conceptbag.evaluate.held_out import HeldOut
from conceptbag.evaluate.ranking_measures import RANKING_MEASURES, document_measures
from conceptbag.evaluate.scoring import CANDIDATE
from conceptbag.evaluate.study_results import Candidate, Results
from conceptbag.matrices import Booleans, Floats, Integers, batches

Row = dict[str, Any]
MEASURES = {"micro": "micro_f1", "macro": "macro_f1"}
OVER_ALL_CLASSES = ("micro_f1_all_classes", *RANKING_MEASURES)
# With this share of the labels in classes that are not scored, the others tell too little.
_LONG_TAIL_SHARE = 0.1


@dataclass(frozen=True)
class Answer:
    """The measures are MEASURES if a class is scored, and with a long tail OVER_ALL_CLASSES."""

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


def find_answer(results: Results, rival: Candidate | None = None) -> Answer:
    """Against the given candidate, if the summary has it; by default, against the other side."""
    summary = results.summary
    best = summary.iloc[0].to_dict()
    rivals, tries = _rivals(summary)
    if rival:
        rivals, tries = summary[(summary[CANDIDATE] == list(rival)).all(axis=1)], len(summary) - 1
    rows = [best, *rivals[:1].to_dict("records")]
    intervals, gains = {}, {}
    for name, (resampled, examples) in _resampled_measures(results, rows).items():
        own, *theirs = resampled
        intervals[name] = interval(own)
        if theirs:
            column = MEASURES.get(name, name)
            value = best[column] - rows[1][column]
            gains[name] = Gain.judged(value, own - theirs[0], tries, examples)
    return Answer(best, intervals, rows[1] if len(rows) > 1 else None, gains, tries)


def _resampled_measures(results: Results, rows: list[Row]) -> dict[str, tuple[list[Floats], int]]:
    """For each measure, each row's resamples, and how many different examples were tested."""
    found, folds = {}, results.folds
    if results.classes:
        systems = [results.outputs(Candidate.of(row)).decisions for row in rows]
        resampled = resample_f1(results.truth, systems, *_drawing(results), by_class=False)
        examples = _distinct_texts(results, results.truth.nonzero()[0])
        macro = [centred(r.macro, row["macro_f1"]) for r, row in zip(resampled, rows, strict=True)]
        found = {"micro": ([r.micro for r in resampled], examples), "macro": (macro, examples)}
    has_tail = folds.has_many_classes or rows[0]["unscored_label_share"] >= _LONG_TAIL_SHARE
    if has_tail and rows[0].keys() >= set(OVER_ALL_CLASSES):  # an earlier release's tables do not
        terms = np.concatenate([_document_terms(results, Candidate.of(r)) for r in rows], axis=2)
        ratios = resample_ratios(terms[0], terms[1], *_drawing(results))
        examples = _distinct_texts(results, np.flatnonzero(terms[1, :, -1]))
        for place, name in enumerate(OVER_ALL_CLASSES):
            found[name] = (list(ratios[place :: len(OVER_ALL_CLASSES)]), examples)
    return found


def _document_terms(results: Results, candidate: Candidate) -> Floats:
    folds = results.held_out(candidate)
    return np.concatenate([document_terms(fold, candidate.threshold) for fold in folds], axis=1)


def document_terms(fold: HeldOut, threshold: str) -> Floats:
    """What each tested document adds above and below the line, in each of OVER_ALL_CLASSES."""
    truth, given = fold.truth.labels, fold.decisions(threshold)
    labels, ranked = truth.sum(axis=1), document_measures(truth, fold.best).values()
    parts = np.column_stack([2 * (truth * given).sum(axis=1), *ranked])
    wholes = np.column_stack([labels + given.sum(axis=1), *[labels > 0] * len(ranked)])
    return np.stack([parts, wholes])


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
    examples = examples_by_class(results.truth, results.folds.groups[results.tested])
    tries = [int((is_words == side).sum()) for side in (False, True)]
    for column, differences in _differences(results, sides, examples >= LEAST_EXAMPLES):
        value = values[column]
        gains[column] = Gain.judged(value, differences, tries[value <= 0], examples[column])
    comparisons = map(ClassComparison, sides[0], sides[1], control_false_discoveries(gains))
    return dict(zip(results.classes, comparisons, strict=True))


def _differences(
    results: Results, sides: list[list[Row]], wanted: Booleans
) -> Iterator[tuple[int, Floats]]:
    """For each wanted class, the second side's F1 less the first's in each resample."""
    columns = np.flatnonzero(wanted).tolist()
    chosen = ({column: Candidate.of(side[column]) for column in columns} for side in sides)
    systems = [results.outputs_by_class(candidates).decisions for candidates in chosen]
    for batch in batches(len(columns), 2 * len(sides) * RESAMPLES):
        truth, *decisions = (matrix[:, columns[batch]] for matrix in (results.truth, *systems))
        first, second = resample_f1(truth, decisions, *_drawing(results))
        yield from zip(columns[batch], (second.classes - first.classes).T, strict=True)


def _drawing(results: Results) -> tuple[Integers, Integers, int]:
    """The groups, folds and seed that the resamples are drawn by."""
    folds, tested = results.folds, results.tested
    return folds.groups[tested], folds.fold_of[tested], results.study.seed


def _distinct_texts(results: Results, rows: Integers) -> int:
    return len(np.unique(results.folds.groups[results.tested[rows]]))
