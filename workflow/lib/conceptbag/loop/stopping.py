"""Whether a search for one class may stop, by the test of Callaghan and Müller-Hansen (2020).

Were recall still below its target, so many texts of the class would be unread. The test asks how
likely it then is that the latest texts read held so few, had they been drawn at random. They were
the likeliest ones, which makes the test careful enough to be asked again and again. Where the
ranking shows no such skill, the test is made stricter instead.
"""

from bisect import bisect_left
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from scipy.stats import hypergeom

from conceptbag.arrays.matrices import Booleans
from conceptbag.loop.reading import Advice

_STRICTER = 10  # in a random order, asking after every text multiplies the errors by up to 6


class Target(NamedTuple):
    """A class to find, the share of its texts that must be found, and how sure that must be."""

    name: str
    recall: float = 0.95
    confidence: float = 0.95


class Search(NamedTuple):
    """How far a search has come."""

    latest: Booleans  # for the texts whose order of reading is known: whether each is of the class
    found: int  # among all that were read
    read: int
    skipped: int
    unread: int  # and not skipped

    def p_value(self, recall: float) -> float:
        """For "recall is below this". Each skipped text is taken to be one that was missed."""
        missed = int(self.found / Fraction(str(recall))) + 1 - self.found - self.skipped
        if missed > self.unread:
            return 0.0
        if missed <= 0 or not len(self.latest):
            return 1.0
        # Of the stretches that end now and hold so many of the class, the longest tells most.
        lengths = np.append(np.flatnonzero(self.latest[::-1]), len(self.latest))
        held = np.arange(len(lengths))
        return float(hypergeom.cdf(held, self.unread + lengths, missed + held, lengths).min())

    def may_stop(self, target: Target) -> bool:
        level = (1 - target.confidence) / (1 if self._finds_thin_out() else _STRICTER)
        return self.p_value(target.recall) < level

    def still_to_read(self, target: Target) -> int:
        """How many more texts it takes to stop, if none of them is of the class."""

        def suffices(more: int) -> bool:
            latest = np.append(self.latest, np.zeros(more, bool))
            return self._replace(
                latest=latest, read=self.read + more, unread=self.unread - more
            ).may_stop(target)

        return bisect_left(range(self.unread), True, key=suffices)

    def _finds_thin_out(self) -> bool:
        """Whether the later half of the reading found at most half as much as the rest."""
        later = self.latest[max(0, len(self.latest) - self.read // 2) :]
        held = int(later.sum())
        return 2 * held * (self.read - len(later)) <= (self.found - held) * len(later)


def stopping_advice(search: Search, target: Target) -> Advice:
    may_stop = search.may_stop(target)
    numbers = {
        "read": search.read,
        "found": search.found,
        "skipped": search.skipped,
        "unread": search.unread,
        "p_value": search.p_value(target.recall),
        "still_to_read": search.still_to_read(target),
    }
    total = search.read + search.skipped + search.unread
    so_far = f'Read {search.read:,} of {total:,}, and found {search.found:,} of "{target.name}".'
    return Advice([so_far, *_verdict(search, target)], may_stop, numbers)


def _verdict(search: Search, target: Target) -> Iterator[str]:
    recall, confidence = (f"{100 * share:g}%" for share in (target.recall, target.confidence))
    goal = f"at least {recall} of them are found, with {confidence} confidence"
    unskipped = search._replace(skipped=0)
    if not (search.unread or search.skipped):
        yield "You may stop: every text has been read."
    elif search.may_stop(target):
        yield f"You may stop: {goal}."
    elif search.skipped and unskipped.may_stop(target):
        yield (
            f"Do not stop yet: decide on the skipped texts first ({search.skipped:,}), since any "
            "of them may be of the class."
        )
    elif search.read and not len(search.latest):
        yield (
            "It cannot tell whether you may stop, since it does not know in which order these "
            "texts were read."
        )
    else:
        yield f"Do not stop yet: it is too early to say that {goal}."
        if search.found:
            more = unskipped.still_to_read(target)
            skips = f", and of the skipped ones ({search.skipped:,})," * bool(search.skipped)
            yield f"You may stop if none of the next {more:,}{skips} is of the class."
