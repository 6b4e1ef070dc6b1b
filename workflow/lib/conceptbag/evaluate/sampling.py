"""A study's candidates as their figures vary: from fold to fold, and over the resamples."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from conceptbag.evaluate.bootstrap import (
    RESAMPLES,
    centred,
    f1_by_fold,
    ratios_by_fold,
    resample_f1,
    resample_ratios,
)
from conceptbag.evaluate.gains import Gain
from conceptbag.evaluate.held_out import HeldOut
from conceptbag.evaluate.ranking_measures import RANKING_MEASURES, document_measures
from conceptbag.evaluate.study_results import Candidate, Results
from conceptbag.matrices import Floats, Integers, Matrix, batches

OVER_ALL_CLASSES = ("micro_f1_all_classes", *RANKING_MEASURES)


class Sampled(NamedTuple):
    """One figure. Any two of a study met the same folds and resamples."""

    by_fold: Floats
    resampled: Floats
    examples: int  # the different texts, or groups, that it rests on

    @property
    def value(self) -> float:
        return float(np.nanmean(self.by_fold))

    def over(self, other: "Sampled", overlap: float, tries: int = 1) -> Gain:
        value = round(self.value - other.value, 9)  # equal means can differ in the last bit
        by_fold, resampled = self.by_fold - other.by_fold, self.resampled - other.resampled
        return Gain.judged(value, resampled, tries, self.examples, by_fold, overlap)


def over_scored_classes(results: Results, systems: Sequence[Matrix]) -> list[dict[str, Sampled]]:
    """Micro- and macro-F1 of each system's decisions."""
    truth, drawing, found = results.truth, results.drawing, []
    examples = len(np.unique(drawing.groups[truth.nonzero()[0]]))
    drawn = resample_f1(truth, systems, *drawing[:3], by_class=False)
    for system, own in zip(systems, drawn, strict=True):
        folds = f1_by_fold(truth, system, drawing.fold_of)
        macro = centred(own.macro, float(np.nanmean(folds.macro)))
        found.append(
            {
                "micro_f1": Sampled(folds.micro, own.micro, examples),
                "macro_f1": Sampled(folds.macro, macro, examples),
            }
        )
    return found


def over_all_classes(results: Results, candidate: Candidate) -> dict[str, Sampled]:
    folds, drawing = results.held_out(candidate), results.drawing
    terms = np.concatenate([document_terms(fold, candidate.threshold) for fold in folds], axis=1)
    examples = len(np.unique(drawing.groups[terms[1, :, -1] > 0]))
    by_fold = ratios_by_fold(terms[0], terms[1], drawing.fold_of)
    drawn = resample_ratios(terms[0], terms[1], *drawing[:3])
    return {
        name: Sampled(*own, examples)
        for name, own in zip(OVER_ALL_CLASSES, zip(by_fold, drawn, strict=True), strict=True)
    }


def of_classes(
    results: Results, systems: Sequence[Matrix], columns: Integers, examples: Integers
) -> Iterator[list[Sampled]]:
    """For each of these scored classes, each system's F1. `examples` has one for every class."""
    drawing = results.drawing
    for batch in batches(len(columns), 2 * len(systems) * RESAMPLES):
        truth, *own = (matrix[:, columns[batch]] for matrix in (results.truth, *systems))
        folds = [f1_by_fold(truth, system, drawing.fold_of).classes for system in own]
        drawn = [each.classes for each in resample_f1(truth, own, *drawing[:3])]
        for place, count in enumerate(examples[columns[batch]].tolist()):
            yield [
                Sampled(a[:, place], b[:, place], count) for a, b in zip(folds, drawn, strict=True)
            ]


def document_terms(fold: HeldOut, threshold: str) -> Floats:
    """What each tested document adds above and below the line, in each of OVER_ALL_CLASSES."""
    truth, given = fold.truth.labels, fold.decisions(threshold)
    labels, ranked = truth.sum(axis=1), document_measures(truth, fold.best).values()
    parts = np.column_stack([2 * (truth * given).sum(axis=1), *ranked])
    wholes = np.column_stack([labels + given.sum(axis=1), *[labels > 0] * len(ranked)])
    return np.stack([parts, wholes])
