"""The fitted automatic model: from raw texts to probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from conceptbag.artifacts import Record
from conceptbag.auto.decisions import DecisionRule
from conceptbag.auto.scorer import Scorer
from conceptbag.auto.stacking import Stack
from conceptbag.auto.views import View, term_frequencies, text_parts
from conceptbag.matrices import Floats, Integers, Matrix
from conceptbag.represent.encoder import Encoder
from conceptbag.text.tokenizer import Tokenizer


@dataclass(frozen=True)
class Ensemble:
    classes: list[Any]
    tokenizer: Tokenizer
    views: dict[str, View]
    member_views: dict[str, list[str]]  # none for the encoder
    scorers: dict[str, Scorer]
    stack: Stack
    rule: DecisionRule
    encoder: str | None

    @cached_property
    def _encode(self) -> Encoder:
        return Encoder(str(self.encoder))

    def member_scores(
        self, texts: Sequence[str], embeddings: Floats | None = None
    ) -> tuple[Floats, Integers]:
        parts = text_parts(texts, self.tokenizer)
        rows: dict[tuple[str, ...], Matrix] = {}
        for names in set(map(tuple, self.member_views.values())):
            if names:
                rows[names] = term_frequencies([self.views[name] for name in names], parts)
            else:
                rows[names] = self._encode(texts) if embeddings is None else embeddings
        scores = [
            scorer(rows[tuple(self.member_views[name])]) for name, scorer in self.scorers.items()
        ]
        known = sum(
            (np.diff(matrix.indptr) for names, matrix in rows.items() if names),
            np.zeros(len(texts), int),
        )
        return np.array(scores), known

    def score(
        self, texts: Sequence[str], embeddings: Floats | None = None
    ) -> tuple[Floats, Integers]:
        """Each class's probability, and how many of each text's terms the model knows."""
        scores, known = self.member_scores(texts, embeddings)
        return self.stack.probabilities(scores), known

    def evidence(self, texts: Sequence[str]) -> Floats:
        """Like the scores, but on a scale that does not flatten out near certainty."""
        log_odds = self.stack.log_odds(self.member_scores(texts)[0])
        return log_odds - log_odds.mean(axis=1, keepdims=True) * self.stack.exclusive

    def member_weights(self) -> list[tuple[Any, str, float]]:
        """What each class uses: its members' weights, which sum to one."""
        weights = self.stack.weights + 1e-12
        shares = weights / weights.sum(axis=0)
        return [
            (name, member, round(float(shares[row, column]), 6))
            for column, name in enumerate(self.classes)
            for row, member in enumerate(self.scorers)
        ]

    def record(self) -> Record:
        return {
            "classes": self.classes,
            "tokenizer": self.tokenizer.record(),
            "views": {name: view.record() for name, view in self.views.items()},
            "member_views": self.member_views,
            "scorers": {name: scorer.record() for name, scorer in self.scorers.items()},
            "stack": self.stack.record(),
            "rule": self.rule.record(),
            "encoder": self.encoder,
        }

    @classmethod
    def from_record(cls, record: Record) -> "Ensemble":
        parts: Record = {
            "tokenizer": Tokenizer(**record["tokenizer"]),
            "views": {name: View(**view) for name, view in record["views"].items()},
            "scorers": {name: Scorer(**scorer) for name, scorer in record["scorers"].items()},
            "stack": Stack(**record["stack"]),
            "rule": DecisionRule(**record["rule"]),
        }
        return cls(**record | parts)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_encode"}
