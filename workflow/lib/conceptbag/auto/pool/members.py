"""The members that learn from unlabelled texts, by self-training.

A teacher guesses the pool's labels, from the classes' names and from the labelled texts. The
members learn those guesses, guess again together, and so on for a few rounds. A name is worth some
examples, so labels outweigh it as they come, and sooner where they contradict it.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import vstack
from scipy.special import softmax

from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix
from conceptbag.auto.pool.names import PoolNames
from conceptbag.auto.pool.space import PoolSpace
from conceptbag.auto.pool.teaching import (
    BothSets,
    Linear,
    centroids,
    discriminant,
    naive_bayes,
    of_unit_spread,
    on_concepts,
)
from conceptbag.learn.class_model import ClassModel, rescaling_model

CONCEPTS, WORDS, ENCODER = "pool concepts", "self-trained words", "self-trained encoder"
SHARES = {CONCEPTS: 0.4, WORDS: 1, ENCODER: 2.5}  # of the vote that they have together

_NO_EXAMPLE = -3  # standard deviations
_ROUNDS, _ROUNDS_FROM_NAMES = 4, 8
_SHARPNESS = 4  # from scores of unit spread to log odds
_TEACHERS_SAY = 0.25  # in every round, which keeps the members from drifting
_GUESS_WEIGHT, _GUESS_WEIGHT_WITH_NO_NAMES = 0.1, 0.06  # beside a given label
_NAME_WORTH = 16  # in examples, if it is right about every one of them
_NAME_AS_EXAMPLE = 0.7  # beside a given label
# How far the next guesses favour a class that has many. Words let a small class grow into a large
# one's texts, and an encoder lets a large class take its neighbours'.
_FOR_SIZE, _FOR_SIZE_WITH_ENCODER = 0.15, -0.2


class _Lesson(NamedTuple):
    """What one fit learns from. The examples are the labelled texts, and then the names."""

    terms: BothSets
    vectors: BothSets | None
    labels: Floats  # examples by classes


@dataclass(frozen=True)
class PoolMembers:
    space: PoolSpace
    frequencies: Matrix  # of the labelled texts
    embeddings: BothSets | None
    names: PoolNames | None

    @property
    def views(self) -> dict[str, list[str]]:
        """The names of each member's views. The encoder has none."""
        views = dict.fromkeys((CONCEPTS, WORDS), list(self.space.views))
        return views | ({ENCODER: []} if self.embeddings else {})

    def fit(self, labels: Booleans, used: Booleans) -> dict[str, ClassModel]:
        """Each member's model, fitted on the pool, the names and the `used` labelled texts.

        Their scores for the pool have a mean of 0 and a standard deviation of 1.
        """
        # The texts with no label make one more class. One with no example or name is left out.
        with_none = np.column_stack([labels, ~labels.any(axis=1)])[used]
        sizes = with_none.sum(axis=0)
        worth = np.append(_NAME_WORTH * self.trust_in_names(labels, used), 0)
        taught = np.flatnonzero(sizes + worth)
        lesson = self._lesson(with_none[:, taught], used, taught)
        teacher = self._from_labels(lesson) if used.any() else np.zeros(1, np.float32)
        is_guessed = np.ones(len(taught), bool)
        if self.names:
            is_found = np.append(self.names.is_found, False)
            says = (worth * ((sizes == 0) | is_found) / (worth + sizes + 1e-9))[taught]
            by_name = self.names.scores[len(labels) :].take(taught, axis=1, mode="clip")
            teacher = teacher + says.astype(np.float32) * (by_name - teacher)
            is_guessed = ((sizes > 0) | is_found)[taught]
        rounds = _ROUNDS if labels.any(axis=0).all() else _ROUNDS_FROM_NAMES
        models = self._self_trained(lesson, _standardised(teacher), is_guessed, rounds)

        def member(name: str, model: Linear) -> ClassModel:
            scale = np.ones(len(model.weights), np.float32) if name == ENCODER else self.space.scale
            weights = np.zeros((len(scale), with_none.shape[1]), np.float32)
            biases = np.full(with_none.shape[1], _NO_EXAMPLE, np.float32)
            weights[:, taught], biases[taught] = model.weights * scale[:, None], model.biases
            return rescaling_model(weights[:, :-1].copy(), biases[:-1], scale[:, None] ** 2)

        return {name: member(name, model) for name, model in models.items()}

    def trust_in_names(self, labels: Booleans, used: Booleans) -> Floats:
        """For each class, from 0 to 1: the square of how often names alone get its examples right.

        A class with few examples is judged mostly by those of all classes.
        """
        if not self.names:
            return np.zeros(labels.shape[1])
        own, best = labels[used], self.names.scores[: len(labels)][used].argmax(axis=1)
        is_right = own[np.arange(len(own)), best].astype(float)
        usual = (is_right.sum() + 1) / (own.any(axis=1).sum() + 2)
        return ((is_right @ own + 2 * usual) / (own.sum(axis=0) + 2)) ** 2 * self.names.is_named

    def _lesson(self, labels: Booleans, used: Booleans, taught: Integers) -> _Lesson:
        rows, targets = self.space.scaled(self.frequencies[used]), labels.astype(np.float32)
        vectors = self.embeddings and BothSets(self.embeddings.labelled[used], self.embeddings.pool)
        if names := self.names:
            named = np.flatnonzero(names.is_named)
            rows = vstack([rows, names.rows[named]], format="csr")
            targets = np.vstack(
                [targets, np.float32(_NAME_AS_EXAMPLE) * (named[:, None] == taught)]
            )
            if vectors and names.embeddings is not None:
                labelled = np.vstack([vectors.labelled, names.embeddings[named]])
                vectors = BothSets(labelled, vectors.pool)
        return _Lesson(BothSets(rows, self.space.rows), vectors, targets)

    def _from_labels(self, lesson: _Lesson) -> Floats:
        """Scores for the pool, from models of the examples alone."""
        terms, vectors, labels = lesson
        none = np.zeros((terms.pool.shape[0], labels.shape[1]), np.float32)
        scores = terms.standardised(on_concepts(terms, self.space.topics.concepts, labels))[1]
        scores = scores + terms.standardised(naive_bayes(terms, labels, none))[1] / 2
        if vectors:
            by_encoder = vectors.standardised(discriminant(vectors, labels, none))[1]
            scores = of_unit_spread(scores) + SHARES[ENCODER] * by_encoder
        return of_unit_spread(scores)

    def _self_trained(
        self, lesson: _Lesson, teacher: Floats, is_guessed: Booleans, rounds: int
    ) -> dict[str, Linear]:
        """`teacher` has scores for the pool. Only the classes in `is_guessed` get guesses."""
        (terms, vectors, labels), topics = lesson, self.space.topics
        students = {
            CONCEPTS: (centroids, BothSets(topics.of(terms.labelled), topics.pool)),
            WORDS: (naive_bayes, terms),
        }
        students |= {ENCODER: (discriminant, vectors)} if vectors else {}
        for_size, scores, models = _FOR_SIZE_WITH_ENCODER if vectors else _FOR_SIZE, teacher, {}
        weight = _GUESS_WEIGHT if self.names else _GUESS_WEIGHT_WITH_NO_NAMES
        for _ in range(rounds):
            log_odds = _SHARPNESS * (scores + _TEACHERS_SAY * (teacher - scores))
            guesses = softmax(log_odds, axis=1) * is_guessed
            sizes = np.log(guesses.mean(axis=0) + 0.1 / len(is_guessed))
            guesses *= weight * guesses.max(axis=1, keepdims=True) ** 2
            votes = np.zeros_like(teacher)
            for name, (student, both) in students.items():
                models[name], own = both.standardised(student(both, labels, guesses))
                votes += SHARES[name] * own
            scores = _standardised(of_unit_spread(votes) + for_size * sizes)
        by_terms = Linear(topics.term_weights(models[CONCEPTS].weights), models[CONCEPTS].biases)
        return models | {CONCEPTS: terms.standardised(by_terms)[0]}


def _standardised(scores: Floats) -> Floats:
    return of_unit_spread(scores - scores.mean(axis=1, keepdims=True))
