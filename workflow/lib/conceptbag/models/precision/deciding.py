"""Accept a text's labels at a chosen precision, or send the text to review."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from conceptbag.arrays.matrices import Matrix, is_sparse
from conceptbag.arrays.shortlists import marking
from conceptbag.errors import ModelError
from conceptbag.learn.rules.held_out_scores import LEAST_HELD_OUT
from conceptbag.models.batches import in_batches
from conceptbag.models.model import NO_LABELS_TO_CHECK, Model, Scored
from conceptbag.models.precision.answers import Answers
from conceptbag.models.precision.cuts import Coverage, MarkedAnswers, check_precision
from conceptbag.models.precision.error_bounds import lower_bound, texts_needed, upper_bound

ACCEPT, REVIEW = "accept", "review"
UNSURE, UNFAMILIAR, UNCHECKED = "unsure", "unfamiliar", "unchecked"

_LOWER_TARGETS = (0.99, 0.98, 0.95, 0.9, 0.85, 0.8, 0.7, 0.6, 0.5)
_SURER = 0.5  # in log odds of being accepted


class Decided(NamedTuple):
    labels: Matrix  # 0/1, texts by classes; dense if the scores are
    reasons: list[str | None]  # for review; None for a text that is accepted


class Decision(NamedTuple):
    labels: list[object]  # out of the model's classes
    decision: str
    reason: str | None


class Decider:
    """Holds a model's cuts for one precision, and applies them to batches of scores."""

    def __init__(self, model: Model, precision: float) -> None:
        check_precision(precision)
        self.model, self._marked = model, marked_answers(model)
        self.cuts = self._marked.cuts(precision)
        self.expected = self._marked.coverage(precision, self.cuts)

    def decide(self, scored: Scored) -> Decided:
        model = self.model
        answers = Answers.of(scored.scores, model.rule, model.scorer.calibrated, self._marked.lifts)
        unfamiliar = model.is_unfamiliar(scored)
        reasons = np.full(len(unfamiliar), UNSURE, object)
        reasons[self.cuts.accepts(answers)] = None
        reasons[np.isneginf(answers.sureness) | model.has_only_guesses] = UNCHECKED
        reasons[unfamiliar] = UNFAMILIAR
        # A text's only label stays even if it is doubtful, for the reviewer to start from.
        labels = marking(answers.labels, self.cuts.hold(answers) | model.rule.at_most_one)
        return Decided(labels if is_sparse(scored.scores) else labels.toarray(), reasons.tolist())

    def notes(self) -> list[str]:
        """Sentences for the user on how many texts will be accepted."""
        if self.model.has_only_guesses:
            return [f"Every text goes to review. {NO_LABELS_TO_CHECK}"]
        if self.model.rule.unchecked is not None:
            return [
                *self._outlook(),
                "Those texts lack the classes that have only a name. A text that gets such a class "
                "goes to review, and the cut allows for the ones that are missed. To accept more, "
                "label texts of those classes.",
            ]
        if self.model.familiarity:
            return self._outlook()
        return [
            *self._outlook(),
            "This model has no profiles of its classes, and calls a text unfamiliar only if it "
            "knows none of its terms. To tell off-topic texts, train it again.",
        ]

    def _outlook(self) -> list[str]:
        precision, accepted, _ = self.expected
        texts = self._marked.distinct_texts
        basis = f"by the model's {texts:,} distinct held-out texts"
        if accepted:
            share = f"about {accepted:.0%}" if accepted >= 0.01 else "under 1%"
            return [
                f"At a precision of {precision:g}, {share} of texts will be accepted, {basis}. "
                "For texts like those, in any mix of classes up to an even one, expect from "
                "{:.0%} to {:.0%}.".format(*self.likely_shares())
            ]
        notes = [f"A precision of {precision:g} cannot be had, {basis}. Every text goes to review."]
        if not self.model.rule.at_most_one and np.isfinite(self.cuts.labels).any():
            notes = [
                f"Some labels hold a precision of {precision:g}, and only those are given. Too few "
                f"texts have no doubtful label besides, {basis}. Every text goes to review."
            ]
        if texts < (needed := texts_needed(precision)):
            notes.append(f"To show that precision takes at least {needed:,} labelled texts.")
        elif self._marked.accepted(self._marked.cuts(precision, if_even=False)).any():
            notes.append(
                "It would hold only while the small classes stay as rare as in training, by taking "
                "their texts for others. Label more of those classes, or merge them."
            )
        lower = (self._marked.coverage(each) for each in _LOWER_TARGETS if each < precision)
        useful = (each for each in lower if each.accepted >= 0.01)
        if texts >= LEAST_HELD_OUT and (found := next(useful, None)):
            notes.append(f"At {found.precision:g}, about {found.accepted:.0%} would be accepted.")
        return notes

    def likely_shares(self) -> tuple[float, float]:
        """The range of the share of texts accepted, from the training texts' mix to an even one.

        The saved model learned from more texts than those that gave the held-out answers. So it is
        surer, and the range reaches further up than down.
        """
        marked = self._marked
        mixes = np.array([np.ones(len(marked.weights)), marked.text_lifts])
        totals = mixes @ marked.weights
        texts = marked.worth * totals**2 / (mixes**2 @ marked.weights)  # Kish's effective number
        accepted = texts * (mixes @ (marked.weights * marked.accepted(self.cuts))) / totals
        low, high = (bound(accepted, texts, 0.975) for bound in (lower_bound, upper_bound))
        return float(low.min()), float(expit(logit(high.max()) + _SURER))


def marked_answers(model: Model) -> MarkedAnswers:
    if model.held_out is None:
        raise ModelError(
            "This model was saved without held-out scores, which deciding at a precision needs. "
            "Train it again."
        )
    own = model.familiarity
    familiar = own.held_out >= own.cut if own else None
    return MarkedAnswers.of(model.held_out, model.rule, model.scorer.calibrated, familiar)


def coverage(model: Model, precisions: Sequence[float]) -> list[Coverage]:
    """What each target accepts of the model's held-out texts, and how much of that is right."""
    return list(map(marked_answers(model).coverage, precisions))


def decide(
    model: Model, texts: Sequence[str], precision: float, threads: int = 1
) -> list[Decision]:
    """As `predict --precision` does, for any number of texts. Labels are in the classes' order."""
    decider, decisions = Decider(model, precision), []
    for batch in in_batches(texts):
        labels, reasons = decider.decide(model.score_batch(batch, threads=threads))
        rows, columns = labels.nonzero()
        given = np.split(columns, np.searchsorted(rows, np.arange(1, len(batch))))
        for own, reason in zip(given, reasons, strict=True):
            classes = [model.classes[column] for column in sorted(own)]
            decisions.append(Decision(classes, REVIEW if reason else ACCEPT, reason))
    return decisions
