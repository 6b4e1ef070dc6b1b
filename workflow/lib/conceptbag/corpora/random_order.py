"""The order in which texts are picked at random, and how to know those picks again.

Each text draws a number between 0 and 1 from its own hash, and random picks take the lowest
draws first. So the labelled texts up to some draw are a simple random sample, and far more low
draws than chance allows show that the other labelled texts were chosen. Nothing has to be stored,
and it does not matter how the labels came back.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from conceptbag.arrays.matrices import Booleans, Floats, Integers
from conceptbag.corpora.corpus import Corpus
from conceptbag.corpora.corrections.spellings import text_key
from conceptbag.corpora.ties import CHOSEN, REVIEWED

RANDOM_EVERY = 6  # one pick in so many is random

_BEYOND_CHANCE = 13  # in log likelihood: under once in 10,000 corpora by luck
_HARMLESS_SHARE = 0.1  # of the labels; so few chosen texts hardly move an estimate


def draws_of(texts: Iterable[str]) -> Floats:
    """Each text's number between 0 and 1. Spacing and letter case do not change it."""
    return np.frombuffer(b"".join(text_key(text)[:4] for text in texts), ">u4") / 2**32


def picked_texts(corpus: Corpus) -> list[int]:
    """For each document, how it came by its label, as `Ties.reviewed` says it."""
    rows = np.flatnonzero([split != "test" for split in corpus.splits])
    is_reviewed = np.array(corpus.reviewed or np.zeros(len(corpus)), bool)
    is_labelled = np.array([own is not None for own in corpus.labels], bool)
    draws = draws_of(corpus.titles[row] + corpus.texts[row] for row in rows)
    marks = REVIEWED * is_reviewed
    marks[rows] = how_picked(draws, is_labelled[rows], is_reviewed[rows])
    if corpus.dates:  # only a picked document may lack its date
        marks[is_reviewed & (marks == 0) & [not date for date in corpus.dates]] = CHOSEN
    return marks.tolist()


def how_picked(draws: Floats, is_labelled: Booleans, is_reviewed: Booleans) -> Integers:
    """REVIEWED, CHOSEN, or 0 for a text that is unlabelled or of a random sample."""
    is_own = is_labelled & ~is_reviewed
    end = _end_of_sample(draws[is_own], draws[~is_labelled])
    if end is not None:  # picks were copied into the corpus's own file, among any other labels
        beyond_chance = (draws[is_own] <= end).sum() - end * is_own.sum()
        if (RANDOM_EVERY - 1) * beyond_chance > _HARMLESS_SHARE * is_own.sum():
            is_reviewed = is_labelled
    end = _end_of_sample(draws[is_reviewed], draws[~is_labelled])
    return REVIEWED * is_reviewed if end is None else CHOSEN * (is_reviewed & (draws > end))


def _end_of_sample(labelled: Floats, unlabelled: Floats) -> float | None:
    """The draw up to which texts are labelled far more often than after it, if there is one.

    The likeliest change point is found, so a few skipped texts or new rows do not end the sample.
    """
    from scipy.special import rel_entr  # slow to import

    def evidence(part: Floats, whole: Floats | int, usual: Floats | float) -> Any:
        """The log likelihood ratio of `part` in `whole`, against the `usual` share."""
        return rel_entr(part, whole * usual) + rel_entr(whole - part, whole * (1 - usual))

    ends, others = np.unique(labelled), np.setdiff1d(unlabelled, labelled)
    if not len(ends):
        return None
    count, total, inside = len(ends), len(ends) + len(others), np.arange(1.0, len(ends) + 1)
    reached, share = inside + others.searchsorted(ends), count / total
    among_all = evidence(inside, reached, share) + evidence(count - inside, total - reached, share)
    # A file of the labelled texts alone still has too many low draws.
    alone = evidence(inside, count, ends.clip(2**-32))
    best = np.maximum(among_all * (inside > share * reached), alone * (inside > count * ends))
    return float(ends[best.argmax()]) if best.max() > _BEYOND_CHANCE else None
