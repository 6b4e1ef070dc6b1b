"""A candidate's fitted classes, with the preprocessing that lets them score raw texts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Floats, Integers, Matrix, is_sparse, with_values
from conceptbag.artifacts import Artifact, Record
from conceptbag.learn.class_model import ClassModel, class_scores
from conceptbag.represent.encoder import UsesEncoder
from conceptbag.represent.features import Features, side_by_side
from conceptbag.represent.text_map import TextMap


@dataclass(frozen=True)
class CandidateScorer(Artifact, UsesEncoder):
    calibrated: ClassVar[bool] = False
    exclusive: ClassVar[bool] = False

    text_map: Record | None  # None if the features come from the encoder, or from `parts`
    encoder: str | None
    encoder_spec: Record | None
    columns: Integers | None  # with local selection: each class's features
    unit_after_selection: bool
    training_matrix: Matrix | None  # only a kernel model needs it
    models: list[ClassModel]  # one for each class, or one label tree for all
    # Of a union: each part's text map, or None for the encoder, and the later parts' weight.
    parts: list[Record | None] = field(default_factory=list)
    weight: float = 1.0

    @property
    def language(self) -> str:
        return next((own.tokenizer["stem_language"] for own in self._text_maps if own), "none")

    @property
    def dimensions(self) -> int:
        return sum(len(own.hashes) for own in self._text_maps if own)

    def score(
        self, texts: Sequence[str], embeddings: Floats | None = None
    ) -> tuple[Matrix, Integers]:
        parts, known = [], []
        for text_map in self._text_maps:
            if text_map:
                counts = text_map.counts(texts)
                parts.append(text_map.features(counts))
                known.append(np.diff(counts.indptr))
            else:
                parts.append(self.embed(texts) if embeddings is None else embeddings)
                known.append(np.array([len(text.split()) for text in texts]))
        return self._decide(parts), np.max(known, axis=0)

    def evidence(
        self, texts: Sequence[str], labels: list[int], embeddings: Floats | None = None
    ) -> Floats:
        scores = self.score(texts, embeddings)[0]
        if not is_sparse(scores):
            return scores[:, labels]
        least = scores.data.min(initial=0)  # stands in where the class is off the shortlist
        return least + with_values(scores, scores.data - least)[:, labels].toarray()

    def member_shares(self) -> dict[str, Floats]:
        return {}

    def score_empty_row(self) -> Floats:
        text_maps = list(filter(None, self._text_maps))
        if any(own.idf is not None and own.idf.shape != own.hashes.shape for own in text_maps):
            raise ValueError("the idf does not fit the vocabulary")
        if None in self._text_maps:  # only the encoder knows how long a row is
            tree = self.models[0].get("tree")
            return np.zeros(
                (1, len(tree["biases"]) - tree["branches"] if tree else len(self.models))
            )
        return self._decide(
            [own.features(csr_array((1, len(own.hashes)), dtype=np.float32)) for own in text_maps]
        )

    @cached_property
    def _text_maps(self) -> list[TextMap | None]:
        return [TextMap(**own) if own else None for own in self.parts or [self.text_map]]

    @cached_property
    def _training_rows(self) -> list[tuple[list[int], Matrix]]:
        """Kept, so that a server does not select each class's columns for every request."""
        if self.training_matrix is None:
            return []
        return list(self._features(self.training_matrix).by_class(len(self.models)))

    def _features(self, matrix: Matrix) -> Features:
        return Features(matrix, {}, self.columns, self.unit_after_selection)

    def _decide(self, parts: list[Matrix]) -> Matrix:
        matrix = side_by_side(parts, self.weight) if self.parts else parts[0]
        return class_scores(self.models, self._features(matrix), self._training_rows)
