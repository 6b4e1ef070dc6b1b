"""How well a setting does on held-out documents, under the decision rules that a study uses."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from conceptbag.arrays.matrices import Booleans, Floats
from conceptbag.learn.rules.cuts import tuned_cut


class Merit(NamedTuple):
    value: float
    influences: Floats  # each document's part in its error; they sum to zero


class Tally:
    """Counts the labels that each document gets at one setting, a class at a time."""

    def __init__(self, documents: int, rules: Sequence[str], beta: float) -> None:
        self._rules, self._beta = rules, beta
        self._labels = np.zeros(documents, np.int16)
        self._top_score = np.full(documents, -np.inf, np.float32)
        self._top_is_right = np.zeros(documents, bool)
        cuts = {rule.removesuffix("-or-top") for rule in rules} - {"top"}
        self._given_and_right = {cut: np.zeros((2, documents), np.int16) for cut in cuts}

    def add(self, truth: Booleans, scores: Floats) -> None:
        self._labels += truth
        np.copyto(self._top_is_right, truth, where=scores > self._top_score)
        np.maximum(self._top_score, scores, out=self._top_score)
        for cut, (given, right) in self._given_and_right.items():
            passed = scores > (tuned_cut(truth, scores, self._beta) if cut == "tuned" else 0)
            given += passed
            right += passed & truth

    def merit(self) -> Merit:
        """The rules' mean micro F-measure. With one label a document, top's is the accuracy."""
        values, influences = zip(*map(self._f_measure, self._rules), strict=True)
        return Merit(float(np.mean(values)), np.mean(influences, axis=0))

    def _f_measure(self, rule: str) -> Merit:
        nothing = np.zeros((2, len(self._labels)))
        given, right = self._given_and_right.get(rule.removesuffix("-or-top"), nothing)
        if rule.endswith("top"):
            given, right = np.maximum(given, 1), np.where(given, right, self._top_is_right)
        found, sizes = (1.0 + self._beta**2) * right, float(self._beta**2) * self._labels + given
        total = sizes.sum() or 1.0
        f = found.sum() / total
        return Merit(f, (found - f * sizes) / total)


def clear_best(merits: Sequence[Merit], default: int, standard_errors: float) -> int:
    """The place of the best setting that clearly beats the default, or else the default's."""
    usual = merits[default]
    better = [
        place
        for place, own in enumerate(merits)
        if own.value - usual.value
        > standard_errors * np.linalg.norm(own.influences - usual.influences)
    ]
    return max(better, key=lambda place: merits[place].value, default=default)
