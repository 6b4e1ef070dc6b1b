"""The mix of classes that makes a group's scores likeliest, by EM (Saerens et al., 2002).

A model's probabilities take it that the classes are as common as in training. Each round adjusts
them to the present guess at the mix, and takes their mean as the next guess.
"""

import numpy as np

from conceptbag.arrays.matrices import Floats
from conceptbag.evaluate.shares.known_errors import UNCHECKED, KnownErrors, chance_of_no_class
from conceptbag.evaluate.shares.scored_groups import ScoredGroups

NEAR_ZERO = 1e-7

_MOST_ROUNDS = 60
_CLOSE_ENOUGH = 2e-5
_MOMENTUM = 0.6
_MOST_RISE = 10.0  # on a log scale
_TEXTS_AT_CENTRE = 0.2  # that a group is taken to have besides its own
# With several labels, no sum of one holds a class back, and EM can run away with a weak one.
_PULL_OF_ONE_LABEL, _LEAST_DOUBT_OF_SEVERAL = 0.03, 0.01
_FIRM_EXAMPLES = 4  # a class with no more than these is never let go


def likeliest_mix(scored: ScoredGroups, errors: KnownErrors, centre: Floats) -> Floats:
    """Groups by classes. A tiny group leans to the `centre`, and a weak class to the usual."""
    to_centre, usual = _TEXTS_AT_CENTRE / scored.sizes.clip(1)[:, None], errors.usual
    if errors.exclusive:
        firm, yielding = np.zeros(len(usual)), _PULL_OF_ONE_LABEL / errors.examples / errors.signal
    else:
        least = _LEAST_DOUBT_OF_SEVERAL * max(1, usual.sum() / 2)  # by the labels of a text
        firm, yielding = _FIRM_EXAMPLES / errors.examples**2, 1 / errors.examples + least
        firm, yielding = firm / errors.signal, yielding / errors.signal
    mix = last = np.broadcast_to(centre, scored.sums.shape)
    is_settled = np.zeros((len(mix), 1), bool)
    for _ in range(_MOST_ROUNDS):
        ahead = tidied(mix * (mix / last) ** _MOMENTUM, errors)
        rise = (ahead / usual).clip(1 + NEAR_ZERO)
        pull = firm + yielding * np.log(rise) / (rise - 1)  # it lets go of a class that is far up
        found = mean_chances(scored, errors, ahead) + to_centre * centre + pull * usual
        found = np.where(errors.obstacles == UNCHECKED, usual, found / (1 + to_centre + pull))
        mix, last = np.where(is_settled, mix, tidied(found, errors)), mix
        is_settled = np.abs(mix - last).max(axis=1, keepdims=True) < _CLOSE_ENOUGH
        if is_settled.all():
            break
    return mix


def mean_chances(scored: ScoredGroups, errors: KnownErrors, mix: Floats) -> Floats:
    """Groups by classes: the share that is expected among texts that were drawn from this mix."""
    return (scored.mean(adjusted(scored, errors, mix)) + scored.remainder).clip(0, 1)


def adjusted(scored: ScoredGroups, errors: KnownErrors, mix: Floats) -> Floats:
    """Each stored probability, for a text of a group with this mix of classes."""
    chances, usual = scored.chances.data.astype(float), errors.usual
    raised = chances * scored.spread(mix / usual)
    if errors.exclusive:
        return raised / scored.text_sums(raised)[scored.rows]
    return raised / (raised + (1 - chances) * _rise_without_class(scored, errors, mix, raised))


def _rise_without_class(
    scored: ScoredGroups, errors: KnownErrors, mix: Floats, raised: Floats
) -> Floats:
    """With several labels: how much more common texts like this one are if they lack the class.

    If labels were independent, that would follow from the class's own share. But a class loses to
    the text's other classes as far as they exclude it. And as far as it has risen only with its
    companions, its rise says nothing more about a text.
    """
    usual, rivalry, chances = errors.usual, errors.rivalry, scored.chances.data.astype(float)
    lacking = (1 - mix) / (1 - usual)
    rise_of_none = np.exp(np.log(lacking).sum(axis=1).clip(-_MOST_RISE, _MOST_RISE))
    none = chance_of_no_class(scored.chances) * (errors.no_class > 0)
    in_text = _ratio(
        (scored.text_sums(raised) + none * rise_of_none[scored.groups])[scored.rows] - raised,
        (scored.text_sums(chances) + none)[scored.rows] - chances,
    )
    of_others = _ratio(mix.sum(axis=1, keepdims=True) - mix, usual.sum() - usual)
    of_companions = (mix / usual @ errors.companions + of_others) / (errors.companions.sum(0) + 1)
    in_group = (lacking * of_companions / of_others) ** (1 - rivalry)
    return scored.spread(in_group) * in_text ** rivalry[scored.chances.indices]


def _ratio(new: Floats, old: Floats) -> Floats:
    return (new.clip(0) + NEAR_ZERO) / (old.clip(0) + NEAR_ZERO)


def tidied(mix: Floats, errors: KnownErrors) -> Floats:
    """Off 0 and 1, from which EM cannot move, and with a sum of one if a text has one class."""
    mix = mix.clip(NEAR_ZERO * errors.usual, 1 - NEAR_ZERO)
    return mix / mix.sum(axis=1, keepdims=True) if errors.exclusive else mix
