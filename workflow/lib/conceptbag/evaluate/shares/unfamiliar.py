"""The groups whose texts are unlike the model's training texts, so that its errors are unknown.

A group shows more than one text can. A model of film reviews calls few medical abstracts
unfamiliar, but nearly all of them rank low, and are full of words that it has never met.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from conceptbag.arrays.matrices import Booleans, Floats, row_sizes
from conceptbag.arrays.shortlists import row_numbers
from conceptbag.models.model import Model, Scored
from conceptbag.models.precision.familiarity import USUAL_SHARE, Familiarity
from conceptbag.models.precision.profiles import Profiles, TextTerms

_MOSTLY = 0.5  # of a group's texts
_SURE, _SURE_Z = 0.99, 2.33
_FEW_TEXTS = 10  # that a class is taken to have like the average one, besides its own
_MARGIN = 1.5  # on the rate that is expected, and on what goes beyond it
_TOLERATED_FALL = 0.35  # of a group's mean rank, as a part of what is expected
_FAR_MORE_NEW_WORDS, _LEAST_NEW_SHARE = 5, 0.15  # than a training text has; and of a text's words
_CHARACTERS_A_WORD = 3  # or more


class Strangeness(NamedTuple):
    """Each has a value for each group."""

    excess: Floats  # the share of its texts that is beyond doubt unusual, and may be of any class
    is_too_great: Booleans


def signs_of(model: Model, scored: Scored) -> Floats:
    """Texts by two signs: 1 if the text is unfamiliar, and its rank in familiarity."""
    own, texts = model.familiarity, scored.texts
    if not own:
        return np.column_stack([model.is_unfamiliar(scored), np.ones(len(texts))])
    measure = own.measure(texts, scored.read_scores, scored.embeddings)
    is_unfamiliar = measure < own.cut
    if not model.scorer.encoder:  # which knows words that the training texts lack
        is_unfamiliar |= (scored.known == 0) | _is_full_of_new_words(own.profiles, texts)
    return np.column_stack([is_unfamiliar, _ranks(own, measure)])


def strangeness(model: Model, signs: Floats, sizes: Floats, mix: Floats) -> Strangeness:
    """`signs` has each group's sums of `signs_of`, and `mix` is groups by classes."""
    (unfamiliar, ranks), texts = signs.T, sizes.clip(1)
    usual, usual_rank = np.full(len(sizes), 2 * USUAL_SHARE), np.full(len(sizes), 0.5)
    if (own := model.familiarity) and model.held_out and len(own.held_out):
        labels, mix = model.held_out.labels.astype(float), mix + 1e-12

        def expected(values: Floats | Booleans) -> Floats:
            """Some classes' texts are less familiar, and a group may be full of them."""
            sums = values @ labels + _FEW_TEXTS * values.mean()
            return mix @ (sums / (labels.sum(axis=0) + _FEW_TEXTS)) / mix.sum(axis=1)

        luck = np.sqrt(USUAL_SHARE / len(own.held_out))
        usual = np.maximum(usual, _MARGIN * expected(own.held_out < own.cut) + luck)
        usual_rank = expected(_ranks(own, own.held_out)).clip(max=0.5)
    least = betaincinv(unfamiliar.clip(1e-9), sizes - unfamiliar + 1, 1 - _SURE)
    fall = 1 - (ranks / texts + _SURE_Z / np.sqrt(12 * texts)) / usual_rank
    excess = np.maximum(_MARGIN * (least - usual), fall - _TOLERATED_FALL).clip(0, 1)
    return Strangeness(excess, (excess > 0) & (np.maximum(unfamiliar / texts, fall) >= _MOSTLY))


def _ranks(familiarity: Familiarity, measure: Floats) -> Floats:
    """From 0 to 1 among the held-out texts. A tie counts for the text."""
    held_out = np.sort(familiarity.held_out)
    return (np.searchsorted(held_out, measure, "right") + 1) / (len(held_out) + 1)


def _is_full_of_new_words(profiles: Profiles, texts: list[str]) -> Booleans:
    """A usual text has as many new words as a training text has words that no other has."""
    most = _FAR_MORE_NEW_WORDS * ((profiles.frequencies == 1).sum() / max(1, profiles.texts) + 1)
    is_full = np.array([len(text) > _CHARACTERS_A_WORD * most for text in texts])
    if not (is_full.any() and len(profiles.hashes)):
        return np.zeros(len(texts), bool)
    terms = TextTerms.of([texts[row] for row in np.flatnonzero(is_full)], profiles.mask)
    places = profiles.hashes.searchsorted(terms.words).clip(max=len(profiles.hashes) - 1)
    is_new = np.isin(terms.present.indices, terms.words[profiles.hashes[places] != terms.words])
    new = np.bincount(row_numbers(terms.present), is_new, is_full.sum())
    words = row_sizes(terms.present) / 2  # the other terms are pairs
    is_full[is_full] = new > np.maximum(most, _LEAST_NEW_SHARE * words)
    return is_full
