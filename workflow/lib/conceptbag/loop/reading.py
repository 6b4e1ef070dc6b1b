"""What a person has read so far, and what the loop answers."""

from collections.abc import Sequence
from typing import NamedTuple


class Reading(NamedTuple):
    """A row is a text's place among the loop's texts."""

    labels: Sequence[Sequence[str] | None]  # for each row; None if it is still to be read
    # The rows that the loop offered, as they were read. Other labels count as made before them.
    order: Sequence[int] = ()
    skipped: Sequence[int] = ()  # rows that were offered and got no label


class Pick(NamedTuple):
    row: int
    is_random: bool  # or else it was chosen


class Suggestion(NamedTuple):
    classes: list[str]
    words: list[str]  # of the text, in lower case, which speak most for the likeliest class
    likeliest: Sequence[str] = ()  # more classes than are given, in order, to choose among


class Advice(NamedTuple):
    """On whether to stop labelling."""

    sentences: list[str]
    may_stop: bool  # true only in a search for one class
    numbers: dict[str, float]
