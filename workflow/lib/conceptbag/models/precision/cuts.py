"""How sure an answer must be to hold a precision, by held-out answers.

New texts may have far more of a class that is rare in training. So a cut must hold the precision
twice: with the classes in the training texts' mix, and with all of them equally common.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix, with_values
from conceptbag.arrays.shortlists import best_in_rows, ranks, row_numbers, values_at
from conceptbag.errors import ConfigError
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.rules.held_out_scores import LIKELIEST_KEPT, HeldOutScores
from conceptbag.models.precision.answers import Answers
from conceptbag.models.precision.error_bounds import (
    confidence_for_each_cut,
    lower_bound,
    upper_bound,
)

# A rare class has few texts, so at the usual confidence hardly any cut would pass.
_CONFIDENCE_IF_EVEN = 0.8
_CLEARLY_UNDER = 0.975  # a class gets its own cut if its 95% interval is under the precision
_LEAST_TO_LIFT, _LEAST_SIZE = 5, 20  # held-out texts of a class


@dataclass(frozen=True)
class Cuts:
    """The least sureness that holds a precision. Infinite where none does."""

    labels: Floats  # for each class: for it to be given, where a text may have several
    labelled: float  # for a text to be accepted with its labels
    unlabelled: float  # for a text to be accepted as having none

    def hold(self, answers: Answers) -> Booleans:
        """For each given label."""
        return answers.labels.data >= self.labels[answers.labels.indices]

    def accepts(self, answers: Answers) -> Booleans:
        accepted = answers.sureness >= np.where(answers.has_label, self.labelled, self.unlabelled)
        accepted[row_numbers(answers.labels)[~self.hold(answers)]] = False
        return accepted


class Coverage(NamedTuple):
    precision: float  # the target
    accepted: float  # the share of texts
    realised_precision: float  # of their labels, with "no label" as one; NaN if there are none


@dataclass(frozen=True)
class MarkedAnswers:
    """Held-out answers, marked right or wrong."""

    answers: Answers
    truth: Matrix  # sparse, texts by classes
    lifts: Floats  # what a text of each class, or last of none, weighs in an even mix
    weights: Floats  # of the texts: identical ones share a weight of one
    familiar: Booleans  # no other text is ever accepted
    units: Integers  # shared by related texts, and within a group
    error_factor: float = 1.0  # the errors to expect for each of these answers' own

    @classmethod
    def of(
        cls,
        held_out: HeldOutScores,
        rule: DecisionRule,
        calibrated: bool,
        familiar: Booleans | None = None,
        lifts: Floats | None = None,
    ) -> Self:
        """Answers that are to be judged by another set's cuts take that set's `lifts`."""
        # A class further down was kept only for being true, which would flatter it.
        scores = best_in_rows(held_out.scores, LIKELIEST_KEPT)
        groups = held_out.copies
        weights = 1 / np.bincount(groups)[groups]
        lifts = _even_mix(held_out.labels, weights) if lifts is None else lifts
        return cls(
            Answers.of(scores, rule, calibrated, lifts),
            held_out.labels,
            lifts,
            weights,
            np.ones(len(groups), bool) if familiar is None else familiar,
            held_out.independent,
            rule.error_factor,
        )

    @cached_property
    def is_right(self) -> Booleans:
        """For each given label."""
        return values_at(self.truth, self.answers.labels).astype(bool)

    @cached_property
    def worth(self) -> float:
        """How much a text counts, at most 1, since a group's answers go wrong together.

        It is one over Kish's (1965) design effect.
        """
        if not len(self.units):
            return 1.0
        right, given = self.counts()
        off = self.weights * (right - given * (self.weights @ right) / (self.weights @ given))
        by_group = np.sum(np.bincount(self.units, off) ** 2)
        return min(1.0, float(off @ (off / self.weights) / by_group)) if by_group else 1.0

    @property
    def distinct_texts(self) -> int:
        return round(self.weights.sum())

    def cuts(self, precision: float, if_even: bool = True) -> Cuts:
        """The cuts that hold a precision. Without `if_even`, only in the training texts' mix."""
        check_precision(precision)
        precision /= precision + (1 - precision) / self.error_factor
        labels, has_label = self.answers.labels, self.answers.has_label
        rows, weights = row_numbers(labels), self.weights * self.familiar * self.worth
        lifts = self.text_lifts
        search = _CutSearch(precision, self._lift_of_an_error if if_even else None)
        # A text's labels are not independent, so it counts once, when its surest is given.
        own, wrong = weights[rows], weights[rows] * ~self.is_right
        label = search.lowest(labels.data, wrong, own, own * (ranks(labels) == 0), lifts[rows])
        right, given = self.counts()
        labelled, unlabelled = (
            search.lowest(self.answers.sureness, each * (given - right), each * given, each, lifts)
            for each in (weights * has_label, weights * ~has_label)
        )
        return Cuts(_by_class(labels, wrong, own, label, precision), labelled, unlabelled)

    @cached_property
    def text_lifts(self) -> Floats:
        """Each text's weight in an even mix. One with several classes weighs as its rarest."""
        lifts = np.where(np.diff(self.truth.indptr), 0, self.lifts[-1])
        np.maximum.at(lifts, row_numbers(self.truth), self.lifts[self.truth.indices])
        return lifts

    @property
    def _lift_of_an_error(self) -> float:
        """The weight of one more error, on a text of any class but the commonest."""
        is_present = np.append(self.truth.sum(axis=0) > 0, 0 in np.diff(self.truth.indptr))
        others = np.sort(self.lifts[is_present])[1:]
        return float(others.mean()) if len(others) else 1 / _LEAST_SIZE

    def coverage(self, precision: float, cuts: Cuts | None = None) -> Coverage:
        """How many of these texts the cuts accept, and how rightly. By default, their own cuts."""
        accepted = self.accepted(cuts or self.cuts(precision))
        right, given = (float(self.weights * accepted @ count) for count in self.counts())
        share = float(self.weights @ accepted / max(1, self.weights.sum()))
        return Coverage(precision, share, right / given if given else np.nan)

    def accepted(self, cuts: Cuts) -> Booleans:
        return cuts.accepts(self.answers) & self.familiar

    def counts(self) -> tuple[Floats, Floats]:
        """Each text's right answers, and all its answers. "No label" is one answer."""
        labels, has_label = self.answers.labels, self.answers.has_label
        right = np.bincount(row_numbers(labels), self.is_right, len(has_label))
        lacks_labels = np.diff(self.truth.indptr) == 0
        return np.where(has_label, right, lacks_labels), np.diff(labels.indptr).clip(1.0)


def check_precision(precision: float) -> None:
    if not 0 < precision < 1:
        raise ConfigError(
            f"The precision is {precision:g}, and should be above 0 and below 1, such as 0.95."
        )


def _even_mix(truth: Matrix, weights: Floats) -> Floats:
    """A text's weight for each class, and last for none, that makes the classes equally common.

    A small class is lifted only part of the way, and a tiny one not at all, or a few stray texts
    would decide the cut. But beside a single larger class, the tiny ones are what matters.
    """
    sizes = np.append(weights @ truth, weights @ (np.diff(truth.indptr) == 0))
    usual = sizes @ sizes / max(1, sizes.sum())
    is_stray = (sizes < _LEAST_TO_LIFT) & (np.count_nonzero(sizes >= _LEAST_TO_LIFT) > 1)
    return 1 / np.where(is_stray, usual, sizes).clip(_LEAST_SIZE)


class _CutSearch(NamedTuple):
    precision: float
    unseen_lift: float | None  # of one more error; None if the even mix is not asked for

    def lowest(
        self, sureness: Floats, wrong: Floats, given: Floats, texts: Floats, lifts: Floats
    ) -> float:
        """The lowest cut above which the share of wrong answers is surely small enough.

        Each entry has a sureness, a number of wrong and of given answers, a number of texts that
        it counts as, and a weight in an even mix.
        """
        counted = np.flatnonzero(given)
        order = counted[np.argsort(-sureness[counted], kind="stable")]
        sureness = sureness[order]
        ends = np.flatnonzero(sureness > np.append(sureness[1:], -np.inf))  # no cut parts a tie

        def above(values: Floats) -> Floats:
            return np.cumsum(values[order])[ends]

        allowed = 1 - self.precision
        ends = ends[above(wrong) < allowed * above(given)]
        each = above(texts) / above(given)  # what an answer counts for
        confidence = confidence_for_each_cut(texts.sum(), self.precision)
        bounds = upper_bound(each * above(wrong), above(texts), confidence)
        if self.unseen_lift:
            sums = (each * above(own) for own in (lifts * wrong, lifts * given, lifts**2 * wrong))
            errors, answers, squares = sums
            if_even = upper_bound(errors, answers, _CONFIDENCE_IF_EVEN, squares, self.unseen_lift)
            bounds = np.maximum(bounds, if_even)
        return float(sureness[ends[bounds <= allowed]].min(initial=np.inf))


def _by_class(labels: Matrix, wrong: Floats, given: Floats, cut: float, precision: float) -> Floats:
    """The cut for each class: a higher one where the class's own answers are clearly too poor."""
    cuts, is_kept = np.full(labels.shape[1], cut), (labels.data >= cut) & (given > 0)
    errors, answers = (with_values(labels, own * is_kept).sum(axis=0) for own in (wrong, given))
    doubted = np.flatnonzero(errors > 1)
    is_under = lower_bound(errors[doubted], answers[doubted], _CLEARLY_UNDER) > 1 - precision
    for label in doubted[is_under].tolist():
        own = np.flatnonzero(is_kept & (labels.indices == label))
        levels, level_of = np.unique(-labels.data[own], return_inverse=True)
        errors, answers = (np.bincount(level_of, each[own]).cumsum() for each in (wrong, given))
        cuts[label] = (-levels[errors <= (1 - precision) * answers]).min(initial=np.inf)
    return cuts
