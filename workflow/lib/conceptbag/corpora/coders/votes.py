"""What each coder said of a text, and the labels that have their majority."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from itertools import chain
from typing import NamedTuple


class Outcome(StrEnum):
    """How a text got its labels. Those that most need a person's decision come first."""

    TIE = "tie"  # so it has none
    TIED_LABEL = "tied label"  # it has the majority's labels, and not one that half gave
    MAJORITY = "majority"
    AGREED = "agreed"
    CORRECTED = "corrected"


class Votes(NamedTuple):
    coders: Sequence[str]
    labels: Sequence[Sequence[str]]  # each coder's, sorted
    outcome: str  # an `Outcome`


def majority(answers: Sequence[Sequence[str]], by_class: bool) -> tuple[list[str] | None, Outcome]:
    """The commonest answer, or `by_class` each label that more than half of the answers have."""
    (commonest, most), *others = Counter(map(tuple, answers)).most_common(2)
    if not others:
        return list(commonest), Outcome.AGREED
    if not by_class:
        return (list(commonest), Outcome.MAJORITY) if most > others[0][1] else (None, Outcome.TIE)
    half, counts = len(answers) / 2, Counter(chain.from_iterable(answers))
    labels = sorted(label for label, count in counts.items() if count > half)
    # Coders who all give different labels have not said that the text is in no class.
    if not labels and (commonest or most <= half):
        return None, Outcome.TIE
    return labels, Outcome.TIED_LABEL if half in counts.values() else Outcome.MAJORITY
