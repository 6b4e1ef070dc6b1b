"""Take back the part of a correction that is only noise (empirical Bayes).

EM magnifies the luck of a group's scores as much as it does a real change in the mix. So each share
is drawn towards what was to be expected, as far as the distance could be luck. The file is expected
to have the training texts' mix, and a group that or the mix of the larger group that it is in.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, softmax

from conceptbag.arrays.matrices import Floats
from conceptbag.evaluate.shares.intervals import angle, share_at
from conceptbag.evaluate.shares.known_errors import KnownErrors

# How far a group's shares may lie from those expected: standard deviations of their angles.
_SPREADS = (0.0, 0.015, 0.04, 0.1, 0.25, 0.5)
_BELIEFS = (0.78, 0.01, 0.02, 0.05, 0.07, 0.07)  # in each of them, before any text is seen
_BELIEF_IN_TRAINING_MIX = 0.3  # that a group has it, though its parent does not
_LONE_SPREAD = 0.3  # of a class that moves while the others do not
_LONE_CLASSES = 0.3  # expected in a group
_PART_OF_MODEL = 0.6  # of the variance that intervals allow for, which errs on the safe side
_ROUNDS = 30
_CLEAR_GAIN = 2.0  # in log-likelihood
_DECISIVENESS = 2  # above 1, the likeliest guess counts for more, as the median would have it


class _Guess(NamedTuple):
    log_likelihood: Floats  # for each group
    angles: Floats  # groups by classes


def shrunk_file(mix: Floats, errors: KnownErrors, variances: tuple[Floats, Floats]) -> Floats:
    """`variances` are those of the mix's angles, from luck and from the model's errors."""
    found, expected = angle(mix), angle(errors.usual)
    # The training texts' mix has its own luck.
    variance = variances[0] + _PART_OF_MODEL * variances[1] + 1 / (4 * errors.texts)
    guesses = [_guess(found, expected, expected, variance, spread) for spread in _SPREADS]
    return _weighed(guesses, np.array(_BELIEFS), rounds=0)


def shrunk_groups(
    mix: Floats, usual: Floats, parents: tuple[Floats, Floats], variances: tuple[Floats, Floats]
) -> Floats:
    """`parents` has the mix of the larger group that each is in, before and after shrinking."""
    found, (luck, of_model) = angle(mix), variances
    # The model's errors are shared with the parent, and so cancel in the distance from it.
    origin, target = map(angle, parents)
    guesses = [_guess(found, origin, target, luck, spread) for spread in _SPREADS]
    variance = luck + np.minimum(of_model, luck)
    guesses.append(_guess(found, angle(usual), angle(usual), variance, 0))
    return _weighed(guesses, np.array([*_BELIEFS, _BELIEF_IN_TRAINING_MIX]), _ROUNDS)


def _guess(found: Floats, origin: Floats, target: Floats, noise: Floats, spread: float) -> _Guess:
    """If the true angles lie so far apart: how likely the distances are, and the best estimates."""
    classes = found.shape[1]
    lone = min(_LONE_CLASSES / classes, 0.02) * (classes > 2) + 1e-300
    spreads = np.array([spread, max(spread, _LONE_SPREAD)])[:, None, None] ** 2
    variances = spreads + noise
    logs = -((found - origin) ** 2 / variances + np.log(variances)) / 2
    logs += np.log([1 - lone, lone])[:, None, None]
    trust = (softmax(_DECISIVENESS * logs, axis=0) * spreads / variances).sum(axis=0)
    # Shares that sum to one have one degree of freedom less.
    log_likelihood = np.logaddexp(*logs).sum(axis=1) * max(1, classes - 1) / classes
    return _Guess(log_likelihood, target + trust * (found - target))


def _weighed(guesses: list[_Guess], beliefs: Floats, rounds: int) -> Floats:
    """The mean of the guesses by their probabilities. Each round learns from all the groups."""
    logs, learned = np.array([guess.log_likelihood for guess in guesses]).T, beliefs
    for _ in range(rounds):
        learned = softmax(logs + np.log(learned), axis=1).sum(axis=0) + beliefs
    gain = (logsumexp(logs, axis=1, b=learned / learned.sum()) - logs[:, 0]).sum()
    if rounds and gain < _CLEAR_GAIN:  # the groups may well be all alike
        return share_at(guesses[0].angles)
    weights = softmax(_DECISIVENESS * (logs + np.log(learned)), axis=1)
    return share_at(np.einsum("gh,hgc->gc", weights, np.array([own.angles for own in guesses])))
