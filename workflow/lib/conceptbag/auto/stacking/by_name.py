"""Stacks for classes that have a name and no example, which only the pool's members can give."""

from dataclasses import replace

import numpy as np

from conceptbag.arrays.matrices import Floats
from conceptbag.auto.pool.members import SHARES, PoolMembers
from conceptbag.auto.stacking.ensemble import Ensemble, FittedMember
from conceptbag.auto.stacking.stack import Stack
from conceptbag.auto.training_set import TrainingSet

_SLOPE = 2.0  # from scores of unit spread to log odds, where no label can calibrate them
_FREELY_TAKEN = 4  # held-out texts of other classes; a class that takes so many has its odds halved


def pool_ensemble(members: PoolMembers, training: TrainingSet) -> Ensemble:
    """The pool's members alone, with their usual shares. It gives each text one class."""
    labels = training.labels.toarray()
    models, classes = members.fit(labels, np.ones(len(labels), bool)), labels.shape[1]
    shares = np.array([SHARES[name] for name in models]) / sum(map(SHARES.__getitem__, models))
    weights = np.outer(_SLOPE * shares, np.ones(classes))
    return Ensemble(
        views=members.space.views,
        member_views=members.views,
        members={name: FittedMember(model) for name, model in models.items()},
        stack=Stack(True, shares, weights, np.zeros(classes), 0.0, np.zeros((classes, classes))),
        **training.scorer_fields(),
    )


def widened(stack: Stack, pool_shares: Floats, scores: Floats) -> Stack:
    """A stack of the classes that have examples, with the others after them.

    A new class gets an average class's bias and total weight, all of it on the pool's members.
    `scores` are the held-out ones, of all classes. None of their texts is of a new class, so one
    that would take many of them is held back.
    """
    old, new = len(stack.biases), scores.shape[2] - len(stack.biases)
    weights = np.outer(stack.weights.sum(axis=0).mean() * pool_shares, np.ones(new))
    interactions = np.zeros((old + new, old + new))
    interactions[:old, :old] = stack.interactions
    interactions[:old, old:] = stack.interactions.mean(axis=1, keepdims=True)
    wide = replace(
        stack,
        weights=np.hstack([stack.weights, weights]),
        biases=np.append(stack.biases, np.full(new, stack.biases.mean())),
        interactions=interactions,
    )
    taken = wide.probabilities(scores).sum(axis=0) * (np.arange(old + new) >= old)
    return replace(wide, biases=wide.biases - np.log1p(taken / _FREELY_TAKEN))
