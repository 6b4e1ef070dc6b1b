"""The classes that a good total can hide: those hardly ever found, and those lost to a rival."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from conceptbag.learn.measures import Confusion

_LEAST_MISSED = 2  # one miss says nothing of a class
_HARDLY, _OF_THE_RIVALS = 0.2, 0.25


class FailedClass(NamedTuple):
    label: str
    documents: int
    found: int
    found_by_rival: int | None  # None unless the class was lost to it


def failed_classes(
    classes: Sequence[str], own: Confusion, rival: Confusion | None = None
) -> list[FailedClass]:
    """The lost ones first, and then those with the most misses, however few their examples."""
    theirs = rival or own
    is_lost = (own.tp <= _OF_THE_RIVALS * theirs.tp) & (theirs.tp - own.tp >= _LEAST_MISSED)
    is_lost &= own.f() < theirs.f()  # a rival that gives the class to everything has not found it
    columns = np.flatnonzero(is_lost | ((own.recall <= _HARDLY) & (own.fn >= _LEAST_MISSED)))
    return [
        FailedClass(
            classes[at],
            int(own.tp[at] + own.fn[at]),
            int(own.tp[at]),
            int(theirs.tp[at]) if is_lost[at] else None,
        )
        for at in columns[np.lexsort((-own.fn[columns], ~is_lost[columns]))]
    ]
