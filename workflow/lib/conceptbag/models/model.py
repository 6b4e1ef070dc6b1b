"""A model: a scorer from texts to scores, a rule from scores to labels, and held-out scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, Self

import numpy as np

from conceptbag.artifacts import Record
from conceptbag.auto.ensemble import Ensemble
from conceptbag.learn.decisions import DecisionRule
from conceptbag.learn.held_out_scores import HeldOutScores
from conceptbag.matrices import Floats, Integers
from conceptbag.models.batches import in_batches
from conceptbag.models.candidate import CandidateScorer


class Scorer(Protocol):
    """Takes raw texts to scores, which are texts by classes."""

    calibrated: ClassVar[bool]  # the scores are probabilities

    @property
    def exclusive(self) -> bool:
        """Whether a text's scores sum to one."""

    @property
    def language(self) -> str: ...

    @property
    def encoder(self) -> str | None: ...

    @property
    def dimensions(self) -> int: ...

    def score(
        self, texts: Sequence[str], embeddings: Floats | None = None
    ) -> tuple[Floats, Integers]:
        """The scores, and each text's number of known terms. `embeddings` spares the encoder."""

    def evidence(self, texts: Sequence[str]) -> Floats:
        """Like the scores, but on a scale that does not flatten out near certainty."""

    def member_shares(self) -> dict[str, Floats]:
        """Each member's share of each class's vote. Empty if there are no members."""

    def score_empty_row(self) -> Floats:
        """Scores for a text with no terms, which can be had only if all parts fit each other."""

    def record(self) -> Record: ...

    @classmethod
    def from_record(cls, record: Record) -> "Scorer": ...


_SCORERS: dict[str, type[Scorer]] = {"auto": Ensemble, "candidate": CandidateScorer}


@dataclass(frozen=True)
class Model:
    classes: list[Any]
    scorer: Scorer
    rule: DecisionRule
    held_out: HeldOutScores | None  # None in a model of format version 1

    def score(self, texts: Sequence[str]) -> tuple[Floats, Integers]:
        """One batch's scores, and how many of each text's terms the model knows."""
        return self.scorer.score(texts)

    def score_all(self, texts: Sequence[str], embeddings: Floats | None = None) -> Floats:
        """Any number of texts' scores, worked out a batch at a time."""
        scores = np.empty((len(texts), len(self.classes)))
        for rows in in_batches(range(len(texts)), lambda row: len(texts[row])):
            own = None if embeddings is None else embeddings[rows]
            scores[rows] = self.scorer.score([texts[row] for row in rows], own)[0]
        return scores

    def member_weights(self) -> list[tuple[Any, str, float]]:
        """Each class, member and weight. A class's weights sum to one."""
        shares = self.scorer.member_shares()
        return [
            (name, member, round(float(shares[member][column]), 6))
            for column, name in enumerate(self.classes)
            for member in shares
        ]

    def record(self) -> Record:
        return {
            "classes": self.classes,
            "kind": next(name for name, kind in _SCORERS.items() if type(self.scorer) is kind),
            "scorer": self.scorer.record(),
            "rule": self.rule.record(),
            "held_out": self.held_out and self.held_out.record(),
        }

    @classmethod
    def from_record(cls, record: Record) -> Self:
        return cls(
            record["classes"],
            _SCORERS[record["kind"]].from_record(record["scorer"]),
            DecisionRule(**record["rule"]),
            record["held_out"] and HeldOutScores(**record["held_out"]),
        )
