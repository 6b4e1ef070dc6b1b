"""Add the members that learn from unlabelled texts, with the share of the vote that they earn."""

from concurrent.futures import Executor
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from conceptbag.arrays.matrices import Booleans, Floats
from conceptbag.auto.pool.members import ENCODER, PoolMembers
from conceptbag.auto.pool.pool import Trial
from conceptbag.auto.stacking.ensemble import FittedMember
from conceptbag.auto.stacking.member_scores import MemberScores
from conceptbag.auto.stacking.stack import log_loss
from conceptbag.learn.class_model import ClassModel, decide, rescaling_model
from conceptbag.splitting.by_time import UsedAndHeldOut

_SHARES = np.linspace(0, 0.9, 10)
_LEAST_SHARE = 0.15
_LEAD_OF_NAMES = 15  # in log likelihood, of the whole vote over none of it
_BEYOND_CHANCE = 3  # in log likelihood: about one time in a hundred by luck
_LEAST_SPREAD = 0.05
_SPREAD_BY_NAMES = 0.45  # as sure as with no label, while no held-out text can show how sure to be


def with_pool(
    members: PoolMembers,
    usual: MemberScores,
    labels: Booleans,
    folds: UsedAndHeldOut,
    exclusive: bool,
    workers: Executor,
) -> tuple[MemberScores, dict[str, FittedMember], Trial]:
    """The held-out scores of all members, the pool's members fitted on all texts, and their trial.

    The pool's members get the mean and the spread of the `usual` members' scores.
    """
    models, scores = _fit_on_folds(members, labels, folds, workers)
    scores, fitted = scores[:, usual.rows], {}
    mean, has_names = usual.of_labelled_classes().mean(in_pool=False), members.names is not None
    is_unjudged = has_names and not (usual.labels & usual.known).any()
    spread = max(float(mean.std()), _SPREAD_BY_NAMES if is_unjudged else _LEAST_SPREAD)
    for own, (name, model) in zip(scores, models.items(), strict=True):
        labelled = own[:, : mean.shape[1]]
        factor = spread / max(float(labelled.std()), 0.3)
        shift = float(mean.mean() - factor * labelled.mean())
        own[:] = factor * own + shift
        weights, biases = model["weights"] * factor, model["biases"] * factor + shift
        fitted[name] = FittedMember(rescaling_model(weights, biases, model["squared_scales"]))
    names, scores = [*usual.members, *fitted], np.concatenate([usual.scores, scores])
    both = replace(usual, members=names, scores=scores)
    judged = both.of_labelled_classes()
    means = judged.mean(in_pool=False), judged.mean(in_pool=True)
    trust = float(members.trust_in_names(labels, np.ones(len(labels), bool)).mean())
    trial = try_pool(*means, judged.labels, judged.known, exclusive, trust)
    return replace(both, pool_share=trial.share), fitted, trial


def _fit_on_folds(
    members: PoolMembers, labels: Booleans, folds: UsedAndHeldOut, workers: Executor
) -> tuple[dict[str, ClassModel], Floats]:
    """The models fitted on all texts, and held-out scores (members by texts by classes)."""
    scores = np.zeros((len(members.views), *labels.shape), np.float32)

    def fit(used: Booleans, held_out: Booleans) -> dict[str, ClassModel]:
        models = members.fit(labels, used)
        for own, (name, model) in zip(scores, models.items(), strict=True):
            vectors = members.embeddings if name == ENCODER else None
            rows = vectors.labelled if vectors else members.frequencies
            own[held_out] = decide(model, rows[held_out])
        return {} if held_out.any() else models  # a fold's models would only take up memory

    every = np.ones(len(labels), bool)
    *_, models = workers.map(fit, *zip(*folds, (every, ~every), strict=True))
    return models, scores


def try_pool(
    without: Floats,
    pooled: Floats,
    labels: Booleans,
    known: Booleans,
    exclusive: bool,
    trust: float = 0,
) -> Trial:
    """Find the pool's share of the vote, from the usual members' mean scores and from its own.

    The share is a mean of all shares, each weighted by how likely it makes the labels. So a few
    labels leave it near the middle, and many move it to where they point. Members that do no
    better than chance get the least share at most, since they would only add noise. The more
    `trust` the classes' names have earned, the higher the share starts.
    """
    judged = (labels & known).sum(axis=1) > 0
    counted = np.broadcast_to(judged[:, None], known.shape) if exclusive else known
    losses = [
        _least_loss(without + share * (pooled - without), labels, counted, exclusive)
        for share in _SHARES
    ]
    share = float(softmax(trust * _LEAD_OF_NAMES * _SHARES - losses) @ _SHARES)
    chance, own = (_least_loss(each, labels, counted, exclusive) for each in (0 * pooled, pooled))
    if judged.any() and chance - own < min(_BEYOND_CHANCE, chance / 2):
        share = min(share, _LEAST_SHARE)
    right = [
        int(labels[judged, scores[judged].argmax(axis=1)].sum())
        for scores in (without, without + share * (pooled - without))
    ]
    return Trial(share * (share >= _LEAST_SHARE), int(judged.sum()), *right)


def _least_loss(scores: Floats, labels: Booleans, counted: Booleans, exclusive: bool) -> float:
    """The log loss of a logistic regression on the scores and the classes' sizes."""
    sizes = np.log(labels.mean(axis=0) + 1 / (len(labels) + 1))
    centred = (scores - scores.mean()) / max(scores.std(), 1e-6)
    terms = np.array(np.broadcast_arrays(centred, sizes - sizes.mean(), 1), np.float32)
    targets, counts = labels.astype(np.float32), counted.astype(np.float32)

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        log_odds = np.tensordot(weights.astype(np.float32), terms, 1)
        loss, errors = log_loss(log_odds, targets, counts, exclusive)
        gradient = np.tensordot(terms, errors, 2)
        return loss + 0.05 * float(weights @ weights), gradient + 0.1 * weights

    bounds = [(0, None), (None, None), (None, None)]
    return float(minimize(loss_and_gradient, [1, 0, 0], jac=True, bounds=bounds, tol=1e-6).fun)
