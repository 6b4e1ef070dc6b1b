"""The groups whose texts are unlike the model's training texts, so that its errors are unknown."""

from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from conceptbag.arrays.matrices import Booleans, Floats, Integers
from conceptbag.models.model import Model
from conceptbag.models.precision.familiarity import USUAL_SHARE

_MOSTLY = 0.5  # of a group's texts
_SURE = 0.99
_FEW_TEXTS = 10  # that a class is taken to have at the usual rate, besides its own
_MARGIN = 1.5  # on the rate that is expected, and on what goes beyond it


class Strangeness(NamedTuple):
    """Each has a value for each group."""

    share: Floats  # of its texts that are unfamiliar
    excess: Floats  # the share that is beyond doubt more than usual, and may be of any class

    @property
    def is_too_great(self) -> Booleans:
        return (self.excess > 0) & (self.share >= _MOSTLY)


def strangeness(model: Model, unfamiliar: Integers, sizes: Floats, mix: Floats) -> Strangeness:
    """`unfamiliar` and `sizes` count each group's texts, and `mix` is groups by classes."""
    usual = np.full(len(sizes), 2 * USUAL_SHARE)
    if model.familiarity and model.held_out and (texts := len(model.held_out.rows)):
        # Some classes' texts are more often called unfamiliar, and a group may be full of them.
        labels, own = model.held_out.labels.astype(float), model.familiarity
        counts = (own.held_out < own.cut) @ labels + _FEW_TEXTS * USUAL_SHARE
        rates = counts / (labels.sum(axis=0) + _FEW_TEXTS)
        expected = mix @ rates / mix.sum(axis=1).clip(1e-9)
        usual = np.maximum(usual, _MARGIN * expected + np.sqrt(USUAL_SHARE / texts))
    least = betaincinv(unfamiliar.clip(1e-9), sizes - unfamiliar + 1, 1 - _SURE)
    return Strangeness(unfamiliar / sizes.clip(1), _MARGIN * (least - usual).clip(0))
