"""The fitted stacked model: from raw texts to probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Floats, Integers, Matrix
from conceptbag.artifacts import Artifact, Record
from conceptbag.auto.reading import ReadsTexts
from conceptbag.auto.stacking.stack import Stack
from conceptbag.auto.views import View, known_terms, term_frequencies
from conceptbag.learn.class_model import ClassModel, decide
from conceptbag.represent.features import FeatureMap
from conceptbag.text.tokenizer import Tokenizer


@dataclass(frozen=True)
class FittedMember(Artifact):
    """A member's linear model for all classes, and any map from its terms to its features."""

    model: ClassModel
    feature_map: Record | None = None

    def __call__(self, rows: Matrix) -> Floats:
        features = FeatureMap(**self.feature_map)(rows) if self.feature_map else rows
        return decide(self.model, features)


@dataclass(frozen=True)
class Ensemble(Artifact, ReadsTexts):
    calibrated: ClassVar[bool] = True

    tokenizer: Tokenizer
    views: dict[str, View]
    member_views: dict[str, list[str]]  # the names of each member's views; the encoder has none
    members: dict[str, FittedMember]
    stack: Stack
    encoder: str | None
    encoder_spec: Record | None

    @property
    def exclusive(self) -> bool:
        return self.stack.exclusive

    @property
    def dimensions(self) -> int:
        return sum(len(view.hashes) for view in self.views.values())

    def member_scores(
        self, texts: Sequence[str], embeddings: Floats | None = None
    ) -> tuple[Floats, Integers]:
        """The scores (members by texts by classes), and each text's number of known terms."""
        parts = self._parts(texts, self.views.values())
        rows: dict[tuple[str, ...], Matrix] = {}
        for names in set(map(tuple, self.member_views.values())):
            if names:
                rows[names] = term_frequencies([self.views[name] for name in names], parts)
            else:
                rows[names] = self.embed(texts) if embeddings is None else embeddings
        scores = [
            member(rows[tuple(self.member_views[name])]) for name, member in self.members.items()
        ]
        seen = (
            known_terms([self.views[name] for name in names], matrix)
            for names, matrix in rows.items()
            if names
        )
        return np.array(scores), sum(seen, np.zeros(len(texts), int))

    def score(
        self, texts: Sequence[str], embeddings: Floats | None = None
    ) -> tuple[Floats, Integers]:
        """Each class's probability, and how many of each text's terms the model knows."""
        scores, known = self.member_scores(texts, embeddings)
        return self.stack.probabilities(scores), known

    def evidence(
        self, texts: Sequence[str], labels: list[int], embeddings: Floats | None = None
    ) -> Floats:
        log_odds = self.stack.log_odds(self.member_scores(texts, embeddings)[0])
        return log_odds[:, labels] - log_odds.mean(axis=1, keepdims=True) * self.stack.exclusive

    def member_shares(self) -> dict[str, Floats]:
        weights = self.stack.weights + 1e-12
        return dict(zip(self.members, weights / weights.sum(axis=0), strict=True))

    def score_empty_row(self) -> Floats:
        scores = []
        for name, member in self.members.items():
            sizes = [len(self.views[view].hashes) for view in self.member_views[name]]
            columns = sum(sizes) if sizes else len(member.model["weights"])
            if member.model["weights"].shape[1:] != self.stack.biases.shape:
                raise ValueError("a member lacks a class, which numpy would fill in")
            scores.append(member(csr_array((1, columns), dtype=np.float32)))
        return self.stack.probabilities(np.array(scores))
