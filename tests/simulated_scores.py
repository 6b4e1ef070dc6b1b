"""Models whose texts are their own scores, drawn so that the true probabilities are known.

A text has a number for each class: noise of variance 1, plus `gap` if it is of the class.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, softmax

from conceptbag.corpora.document import Document
from conceptbag.evaluate.shares.checked_texts import CheckedText
from conceptbag.evaluate.shares.counting import count_shares
from conceptbag.evaluate.shares.groups import Grouping
from conceptbag.evaluate.shares.reading import CalibratedModel
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.rules.held_out_scores import HeldOutScores
from conceptbag.models.model import Model


@dataclass
class Simulated:
    """`gap` may have a value for each class. `blind` is a matrix that mixes the classes' gaps."""

    usual: tuple
    gap: object = 2.0
    exclusive: bool = True
    calibrated: bool = True
    blind: object = None
    encoder = None

    def __post_init__(self):
        self.rng = np.random.default_rng(0)
        self.means = np.eye(len(self.usual)) * self.gap if self.blind is None else self.blind
        self.table = np.zeros((0, len(self.usual)))

    def draw(self, mix, size, drift=0.0):
        """Texts, and their labels as texts by classes. `drift` is added to each one's numbers."""
        if self.exclusive:
            labels = self.rng.multinomial(1, mix, size) > 0
        else:
            labels = self.rng.random((size, len(mix))) < mix
        numbers = labels @ self.means + self.rng.normal(size=labels.shape) + drift
        self.table = np.vstack([self.table, numbers])
        return [str(row) for row in range(len(self.table) - size, len(self.table))], labels

    def score(self, texts, embeddings=None):
        numbers = self.table[list(map(int, texts))]
        logs = numbers @ self.means.T - (self.means**2).sum(axis=1) / 2
        if not self.calibrated:
            scores = logs / 5 - 1
        elif self.exclusive:
            scores = softmax(logs + np.log(self.usual), axis=1)
        else:
            scores = expit(logs + logit(self.usual))
        return scores, np.ones(len(texts), int)

    def model(self, held_out=2000):
        texts, labels = self.draw(self.usual, held_out)
        scores = HeldOutScores.of(np.arange(held_out), self.score(texts)[0], labels)
        classes = [f"c{number}" for number in range(len(self.usual))]
        return Model(classes, self, DecisionRule(np.zeros(len(classes))), scores)


def counted(model, groups, checked=()):
    """`groups` has the texts and labels of each. `checked` has places among all their texts."""
    named = [(text, number) for number, (texts, _) in enumerate(groups) for text in texts]
    rows = [(Document(str(at), "", text), [group]) for at, (text, group) in enumerate(named)]
    labels, classes = np.vstack([own for _, own in groups]), np.array(model.classes)
    documents = [Document(str(at), "", "", classes[labels[at]].tolist()) for at in checked]
    grouping = Grouping(["group"], None, len(classes), "The file")
    return count_shares(
        CalibratedModel.of(model),
        rows,
        grouping,
        [CheckedText(own, False, None) for own in documents],
    )


def true_shares(groups):
    return np.array([labels.mean(axis=0) for _, labels in groups])


def holds(estimate, truth):
    return (estimate.low <= truth) & (truth <= estimate.high)
