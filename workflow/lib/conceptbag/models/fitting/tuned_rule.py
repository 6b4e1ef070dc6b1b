"""The automatic model's decision rule, from its held-out probabilities."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Booleans, Matrix
from conceptbag.corpora.raw.reader_input import listing
from conceptbag.corpora.tables.annotations import mark_of
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.rules.skill import lacks_skill, withholding
from conceptbag.learn.rules.thresholds import tune_on_probabilities

_ENOUGH_TO_CALIBRATE = 100  # held-out texts
_MOST_FOR_A_TAG = 0.4  # of the texts; between even answers, a weak guess beats a constant one


def tuned_rule(
    bounds: DecisionRule,
    classes: list[Any],
    beta: float,
    probabilities: Matrix,
    labels: Matrix,
    lacks: Booleans | None = None,
) -> DecisionRule:
    """The rule `bounds` with tuned thresholds. `lacks` spares a call of `lacks_skill`.

    A class that the texts do not predict is never given, and a yes with its no counts as one class.
    But where a text must have one of several classes, the likeliest is the best answer there is.
    """
    if beta < 1:  # which asks for precision, so a text may get no label
        bounds = replace(bounds, at_least_one=False)
    marks = list(map(mark_of, classes[:3]))
    is_yes_or_no = bounds.gives_one and marks in ([True, False], [False, True])
    if bounds.gives_one and not is_yes_or_no:
        return tune_on_probabilities(bounds, probabilities, labels, beta)
    lacks = lacks_skill(probabilities, labels) if lacks is None else lacks
    if is_yes_or_no:
        lacks = lacks & (labels.sum(axis=0) < _MOST_FOR_A_TAG * labels.shape[0])
        if lacks.any():
            return replace(bounds, thresholds=withholding(np.zeros(2), lacks), stakes=np.ones(2))
    bounds = replace(bounds, thresholds=withholding(bounds.thresholds, lacks))
    wanted = np.array(marks) if is_yes_or_no and beta > 1 else None
    rule = tune_on_probabilities(bounds, probabilities, labels, beta, wanted)
    is_rough = labels.shape[0] < _ENOUGH_TO_CALIBRATE and not rule.at_most_one
    return _as_many_as_true(rule, probabilities, labels, beta) if is_rough else rule


def _as_many_as_true(
    rule: DecisionRule, probabilities: Matrix, labels: Matrix, beta: float
) -> DecisionRule:
    """Raise the thresholds until the texts get no more labels than they have, times β².

    A few texts cannot calibrate the probabilities, but they do show how many labels a text has.
    """
    chances = csr_array(probabilities)
    leads = np.sort(chances.data / rule.thresholds[chances.indices])[::-1]
    most = round(max(1, beta**2) * labels.sum())
    return replace(rule, thresholds=rule.thresholds * leads[most:].max(initial=1))


def skill_notes(rule: DecisionRule, names: list[Any], lacks: Booleans) -> Iterator[str]:
    """A note for the user on the classes that the texts do not predict, if there are any."""
    is_withheld = np.isinf(rule.thresholds) & (rule.stakes is not None or not rule.gives_one)
    if is_withheld.any():
        listed = listing([str(names[at]) for at in np.flatnonzero(is_withheld)], "; ")
        yield f"Never given, since held-out texts show no skill in predicting them: {listed}."
    elif lacks.any():
        listed = listing([str(names[at]) for at in np.flatnonzero(lacks)], "; ")
        yield f"Given only by guessing, since held-out texts show no skill in them: {listed}."
