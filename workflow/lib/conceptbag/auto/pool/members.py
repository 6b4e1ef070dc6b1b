"""The members that learn from unlabelled texts. Each teaches the next."""

from dataclasses import dataclass

import numpy as np

from conceptbag.arrays.matrices import Booleans, Matrix
from conceptbag.auto.pool.space import PoolSpace
from conceptbag.auto.pool.teaching import (
    BothSets,
    Linear,
    discriminant,
    naive_bayes,
    on_concepts,
    self_trained,
)
from conceptbag.learn.class_model import ClassModel, rescaling_model

CONCEPTS, WORDS, ENCODER = "pool concepts", "self-trained words", "self-trained encoder"
_NO_EXAMPLE = -3  # standard deviations


@dataclass(frozen=True)
class PoolMembers:
    space: PoolSpace
    frequencies: Matrix  # of the labelled texts
    embeddings: BothSets | None

    @property
    def views(self) -> dict[str, list[str]]:
        """The names of each member's views. The encoder has none."""
        views = dict.fromkeys((CONCEPTS, WORDS), list(self.space.views))
        return views | ({ENCODER: []} if self.embeddings else {})

    def fit(self, labels: Booleans, used: Booleans) -> dict[str, ClassModel]:
        """Each member's model, fitted on the pool and the `used` labelled texts.

        Their scores for the pool have a mean of 0 and a standard deviation of 1.
        """
        # The texts with no label make one more class, and a class with no example is left out.
        with_none = np.column_stack([labels, ~labels.any(axis=1)])[used]
        taught = np.flatnonzero(with_none.any(axis=0))
        targets = with_none[:, taught].astype(np.float32)
        terms = BothSets(self.space.scaled(self.frequencies[used]), self.space.rows)
        models = {}
        teacher = on_concepts(terms, self.space.concepts, targets)
        models[CONCEPTS], scores = terms.standardised(teacher)
        models[WORDS], scores = self_trained(naive_bayes, terms, targets, scores, 0.5)
        if self.embeddings:
            vectors = BothSets(self.embeddings.labelled[used], self.embeddings.pool)
            models[ENCODER], _ = self_trained(discriminant, vectors, targets, scores, 2.5)

        def member(name: str, model: Linear) -> ClassModel:
            scale = np.ones(len(model.weights), np.float32) if name == ENCODER else self.space.scale
            weights = np.zeros((len(scale), with_none.shape[1]), np.float32)
            biases = np.full(with_none.shape[1], _NO_EXAMPLE, np.float32)
            weights[:, taught], biases[taught] = model.weights * scale[:, None], model.biases
            return rescaling_model(weights[:, :-1].copy(), biases[:-1], scale[:, None] ** 2)

        return {name: member(name, model) for name, model in models.items()}
