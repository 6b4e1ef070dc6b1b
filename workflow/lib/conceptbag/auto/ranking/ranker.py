"""The fitted ranking model: from raw texts to a shortlist of probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.sparse import vstack
from scipy.special import expit

from conceptbag.arrays.matrices import Floats, Integers, Matrix, scale_rows, with_values
from conceptbag.arrays.shortlists import LISTED, best_in_rows
from conceptbag.artifacts import Artifact, Record
from conceptbag.auto.ranking.beam import Beam
from conceptbag.auto.ranking.classes import Classes
from conceptbag.auto.ranking.context import context_columns
from conceptbag.auto.ranking.evidence import gather_evidence
from conceptbag.auto.ranking.examples import Examples
from conceptbag.auto.ranking.finalists import Finalists
from conceptbag.auto.ranking.members import Case
from conceptbag.auto.ranking.self_trained import SelfTrained
from conceptbag.auto.ranking.spaces import Space
from conceptbag.auto.ranking.texts import Texts
from conceptbag.auto.reading import ReadsTexts
from conceptbag.learn.network import Network
from conceptbag.text.tokenizer import Tokenizer

TEXTS_AT_ONCE = 1000


def as_probabilities(log_odds: Matrix, exclusive: bool) -> Matrix:
    """The best classes' probabilities. Exclusive ones sum to at most 1, as some are unlisted."""
    listed = best_in_rows(log_odds, LISTED)
    listed = with_values(listed, expit(listed.data.astype(float)))
    return scale_rows(listed, 1 / np.maximum(listed.sum(axis=1), 1)) if exclusive else listed


@dataclass(frozen=True)
class Ranker(Artifact, ReadsTexts):
    calibrated: ClassVar[bool] = True

    tokenizer: Tokenizer
    spaces: list[Space]
    classes: Classes
    examples: Examples
    members: list[str]
    common: Integers  # the classes that the second network tells apart
    networks: list[Network]  # the first reads the members; the second also the context
    shares: dict[str, float]  # how much each member matters
    exclusive: bool
    encoder: str | None
    encoder_spec: Record | None
    self_trained: SelfTrained | None
    beam: Beam
    second_share: float = 1.0  # the second network's part in a finalist's log odds

    def __post_init__(self) -> None:
        if self.common.max(initial=0) >= len(self.examples.sizes):
            raise ValueError("the common classes are not among the classes")

    @property
    def dimensions(self) -> int:
        return sum(space.dimensions for space in self.spaces)

    def _read(self, texts: Sequence[str], embeddings: Floats | None) -> Texts:
        if self.encoder and embeddings is None:
            embeddings = self.embed(texts)
        parts = self._parts(texts, (view for space in self.spaces for view in space.views))
        rows = [space.rows(parts) for space in self.spaces]
        return Texts.of(parts, rows, self.classes.names, embeddings, self.self_trained)

    def _log_odds(self, texts: Texts, wanted: int | None = None) -> Matrix:
        examples, (first, second) = self.examples, self.networks
        case = Case(texts, examples, self.classes, self.beam.budget)
        evidence = gather_evidence(case, self.members, wanted)
        ranked = with_values(evidence.pairs, first(evidence.all_columns))
        finalists = Finalists.of(ranked, self.beam.least_log_odds)
        known = (self.classes, examples.follows, self.common, self.members)
        context = context_columns(finalists.ranked, *known)
        log_odds = second(finalists.columns(evidence.all_columns, context))
        return finalists.log_odds(log_odds, self.second_share)

    def score(
        self, texts: Sequence[str], embeddings: Floats | None = None
    ) -> tuple[Matrix, Integers]:
        """The likeliest classes' probabilities, and how many of each text's terms are known."""
        scores, known = [], []
        for start in range(0, len(texts), TEXTS_AT_ONCE):
            part = slice(start, start + TEXTS_AT_ONCE)
            read = self._read(texts[part], None if embeddings is None else embeddings[part])
            scores.append(as_probabilities(self._log_odds(read), self.exclusive))
            in_spaces = sum(map(Space.known_terms, self.spaces, read.rows))
            known.append(in_spaces + np.diff(read.name_terms["stems", ""].indptr))
        return vstack(scores, format="csr"), np.concatenate(known)

    def evidence(
        self, texts: Sequence[str], labels: list[int], embeddings: Floats | None = None
    ) -> Floats:
        read = self._read(texts, embeddings)
        listed = ((label, self._log_odds(read, label)) for label in labels)
        return np.column_stack([own.data[own.indices == label] for label, own in listed])

    def member_shares(self) -> dict[str, Floats]:
        """Each member's share of the vote, which is the same for all classes."""
        return {name: np.full(len(self.examples.sizes), own) for name, own in self.shares.items()}

    def score_empty_row(self) -> Matrix:
        vectors = self.classes.name_embeddings
        return self.score([""], None if vectors is None else 0 * vectors[:1])[0]
