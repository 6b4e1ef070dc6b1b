"""The members that learn from unlabelled texts. Each teaches the next."""

from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from conceptbag.arrays.matrices import Booleans, Floats, Matrix
from conceptbag.auto.pool.space import PoolSpace
from conceptbag.auto.pool.teaching import (
    Features,
    Linear,
    discriminant,
    naive_bayes,
    on_concepts,
    self_trained,
)
from conceptbag.auto.stacking.ensemble import FittedMember
from conceptbag.learn.class_model import rescaling_model
from conceptbag.splitting.by_time import UsedAndHeldOut

CONCEPTS, WORDS, ENCODER = "pool concepts", "self-trained words", "self-trained encoder"
POOL_SHARES = {CONCEPTS: 1, WORDS: 3, ENCODER: 8}  # of what the pool's members earn together
_LEAST_SPREAD = 0.05
_NO_EXAMPLE = -3  # standard deviations


@dataclass(frozen=True)
class PoolMembers:
    space: PoolSpace
    frequencies: Matrix  # of the labelled texts
    embeddings: Features | None

    @property
    def views(self) -> dict[str, list[str]]:
        views = dict.fromkeys((CONCEPTS, WORDS), list(self.space.views))
        return views | ({ENCODER: []} if self.embeddings else {})

    def fit_all(
        self, labels: Booleans, folds: UsedAndHeldOut, usual: Floats, workers: Executor
    ) -> tuple[dict[str, FittedMember], Floats]:
        """Each fitted on all texts, and their scores for the texts that the inner folds hold out.

        The scores get the mean and the spread of the `usual` members' scores.
        """
        scores = np.zeros((len(self.views), *labels.shape), np.float32)

        def fit(used: Booleans, held_out: Booleans) -> dict[str, FittedMember]:
            fitted = self.fit(labels, used)
            for own, (name, member) in zip(scores, fitted.items(), strict=True):
                vectors = self.embeddings if name == ENCODER else None
                own[held_out] = member(
                    (vectors.labelled if vectors else self.frequencies)[held_out]
                )
            return {} if held_out.any() else fitted

        every = np.ones(len(labels), bool)
        *_, fitted = workers.map(fit, *zip(*folds, (every, ~every), strict=True))
        scores = scores[:, np.any([held_out for _, held_out in folds], axis=0)]
        for own, name in zip(scores, fitted, strict=True):
            factor = max(float(usual.std()), _LEAST_SPREAD) / max(float(own.std()), 0.3)
            shift = float(usual.mean() - factor * own.mean())
            own[:] = factor * own + shift
            fitted[name] = _stretched(fitted[name], factor, shift)
        return fitted, scores

    def fit(self, labels: Booleans, used: Booleans) -> dict[str, FittedMember]:
        """Their scores have a mean of 0 and a spread of 1."""
        # The texts with no label make one more class, and a class with no example is left out.
        with_none = np.column_stack([labels, ~labels.any(axis=1)])[used]
        taught = np.flatnonzero(with_none.any(axis=0))
        targets = with_none[:, taught].astype(np.float32)
        terms = Features(self.space.scaled(self.frequencies[used]), self.space.rows)
        models = {}
        models[CONCEPTS], scores = terms.standardised(
            on_concepts(terms, self.space.concepts, targets)
        )
        models[WORDS], scores = self_trained(naive_bayes, terms, targets, scores, 0.5)
        if self.embeddings:
            vectors = Features(self.embeddings.labelled[used], self.embeddings.pool)
            models[ENCODER], _ = self_trained(discriminant, vectors, targets, scores, 2.5)

        def member(name: str, model: Linear) -> FittedMember:
            scale = np.ones(len(model.weights), np.float32) if name == ENCODER else self.space.scale
            weights = np.zeros((len(scale), with_none.shape[1]), np.float32)
            biases = np.full(with_none.shape[1], _NO_EXAMPLE, np.float32)
            weights[:, taught], biases[taught] = model.weights * scale[:, None], model.biases
            return FittedMember(
                rescaling_model(weights[:, :-1].copy(), biases[:-1], scale[:, None] ** 2)
            )

        return {name: member(name, model) for name, model in models.items()}


def _stretched(member: FittedMember, factor: float, shift: float) -> FittedMember:
    weights, biases = member.model["weights"] * factor, member.model["biases"] * factor + shift
    return FittedMember(rescaling_model(weights, biases, member.model["squared_scales"]))
