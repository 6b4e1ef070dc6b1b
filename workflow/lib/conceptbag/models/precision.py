"""How sure an answer must be to hold a precision, by held-out answers."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.special import betaincinv

from conceptbag.errors import ConfigError
from conceptbag.learn.decisions import DecisionRule
from conceptbag.learn.held_out_scores import LIKELIEST_KEPT, HeldOutScores
from conceptbag.matrices import Booleans, Floats, Integers, Matrix
from conceptbag.models.answers import Answers
from conceptbag.shortlists import best_in_rows, ranks, row_numbers, values_at

CONFIDENCE = 0.9  # that the precision holds


@dataclass(frozen=True)
class Cuts:
    """The least sureness that holds a precision. Infinite where none does."""

    label: float  # for a label to be given, where a text may have several
    labelled: float  # for a text to be accepted with its labels
    unlabelled: float  # for a text to be accepted as having none

    def accepts(self, answers: Answers) -> Booleans:
        return answers.sureness >= np.where(answers.has_label, self.labelled, self.unlabelled)


class Coverage(NamedTuple):
    precision: float  # the target
    accepted: float  # the share of texts
    realised_precision: float  # of their labels, with "no label" as one; NaN if there are none


@dataclass(frozen=True)
class MarkedAnswers:
    """Held-out answers, marked right or wrong."""

    answers: Answers
    is_right: Booleans  # for each given label
    lacks_labels: Booleans  # for each text, in truth
    weights: Floats  # of the texts: identical ones share a weight of one
    familiar: Booleans  # no other text is ever accepted
    units: Integers | None = None  # shared within a group, if there are groups

    @classmethod
    def of(
        cls,
        held_out: HeldOutScores,
        rule: DecisionRule,
        calibrated: bool,
        familiar: Booleans | None = None,
    ) -> Self:
        """Where `held_out` has no groups, identical texts are told by their scores."""
        # A class further down was kept only for being true, which would flatter it.
        scores = best_in_rows(held_out.scores, LIKELIEST_KEPT)
        answers = Answers.of(scores, rule, calibrated)
        groups = _same_rows(scores) if held_out.groups is None else held_out.groups
        return cls(
            answers,
            values_at(held_out.labels, answers.labels).astype(bool),
            held_out.labels.sum(axis=1) == 0,
            1 / np.bincount(groups)[groups],
            np.ones(len(groups), bool) if familiar is None else familiar,
            held_out.units,
        )

    @cached_property
    def worth(self) -> float:
        """What a text counts for, since a group's answers go wrong together.

        It is one over Kish's (1965) design effect.
        """
        if self.units is None:
            return 1.0
        right, given = self.counts()
        off = right - given * (self.weights @ right) / (self.weights @ given)
        by_group = np.sum(np.bincount(self.units, self.weights * off) ** 2)
        return min(1.0, float(self.weights @ off**2 / by_group)) if by_group else 1.0

    @property
    def distinct_texts(self) -> int:
        return round(self.weights.sum())

    def cuts(self, precision: float) -> Cuts:
        check_precision(precision)
        labels, has_label = self.answers.labels, self.answers.has_label
        rows, weights = row_numbers(labels), self.weights * self.familiar * self.worth
        # A text's labels are not independent, so it counts once, when its surest is given.
        is_surest = ranks(labels) == 0
        own = weights[rows]
        label = _lowest_cut(labels.data, own * self.is_right, own, own * is_surest, precision)
        right, given = self.counts()
        labelled, unlabelled = (
            _lowest_cut(self.answers.sureness, own * right, own * given, own, precision)
            for own in (weights * has_label, weights * ~has_label)
        )
        return Cuts(label, max(label, labelled), unlabelled)

    def coverage(self, precision: float, cuts: Cuts | None = None) -> Coverage:
        """What these texts come to under the cuts, which by default are their own."""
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
        return np.where(has_label, right, self.lacks_labels), np.diff(labels.indptr).clip(1.0)


def check_precision(precision: float) -> None:
    if not 0 < precision < 1:
        raise ConfigError(
            f"The precision is {precision:g}, and should be above 0 and below 1, such as 0.95."
        )


def texts_needed(precision: float) -> int:
    """The fewest held-out texts that can show a precision, if all are right."""
    return int(np.ceil(np.log(1 - CONFIDENCE) / np.log(precision)))


def _lowest_cut(
    sureness: Floats, right: Floats, given: Floats, texts: Floats, precision: float
) -> float:
    """The lowest at which Clopper and Pearson's (1934) lower bound reaches the precision."""
    counted = np.flatnonzero(given)
    order = counted[np.argsort(-sureness[counted], kind="stable")]
    sureness = sureness[order]
    ends = np.flatnonzero(sureness > np.append(sureness[1:], -np.inf))  # no cut parts a tie
    right, given, texts = (np.cumsum(each[order])[ends] for each in (right, given, texts))
    hopeful = np.flatnonzero(right > precision * given)
    share, trials = right[hopeful] / given[hopeful], texts[hopeful]
    bounds = betaincinv(share * trials, (1 - share) * trials + 1, 1 - CONFIDENCE)
    return float(sureness[ends[hopeful[bounds >= precision]]].min(initial=np.inf))


def _same_rows(scores: Matrix) -> Integers:
    """A number for each row, shared by those with the same scores."""
    numbers: dict[bytes, int] = {}
    spans = map(slice, scores.indptr[:-1], scores.indptr[1:])
    keys = (scores.indices[span].tobytes() + scores.data[span].tobytes() for span in spans)
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)
