"""A candidate's fitted classes, with the preprocessing that lets them score raw texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Floats, Integers, Matrix, is_sparse
from conceptbag.arrays.shortlists import with_values
from conceptbag.artifacts import Artifact, Record
from conceptbag.learn.class_model import ClassModel, class_scores
from conceptbag.represent.encoder import UsesEncoder
from conceptbag.represent.features import Features
from conceptbag.represent.text_map import TextMap


@dataclass(frozen=True)
class CandidateScorer(Artifact, UsesEncoder):
    calibrated: ClassVar[bool] = False
    exclusive: ClassVar[bool] = False

    text_map: Record | None  # None if the features come from the encoder
    encoder: str | None
    encoder_spec: Record | None
    columns: Integers | None  # with local selection: each class's features
    unit_after_selection: bool
    training_matrix: Matrix | None  # only a kernel model needs it
    models: list[ClassModel]  # one for each class, or one label tree for all

    @property
    def language(self) -> str:
        return self.text_map["tokenizer"]["stem_language"] if self.text_map else "none"

    @property
    def dimensions(self) -> int:
        return len(self.text_map["hashes"]) if self.text_map else 0

    def score(
        self, texts: Sequence[str], embeddings: Floats | None = None
    ) -> tuple[Matrix, Integers]:
        if self.text_map:
            counts = self._text_map.counts(texts)
            return self._decide(self._text_map.features(counts)), np.diff(counts.indptr)
        vectors = self.embed(texts) if embeddings is None else embeddings
        return self._decide(vectors), np.array([len(text.split()) for text in texts])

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
        if not self.text_map:  # only the encoder knows how long a row is
            tree = self.models[0].get("tree")
            return np.zeros(
                (1, len(tree["biases"]) - tree["branches"] if tree else len(self.models))
            )
        counts = csr_array((1, self.dimensions), dtype=np.float32)
        if self._text_map.idf is not None and self._text_map.idf.shape != (self.dimensions,):
            raise ValueError("the idf does not fit the vocabulary")
        return self._decide(self._text_map.features(counts))

    @cached_property
    def _text_map(self) -> TextMap:
        return TextMap(**self.text_map or {})

    @cached_property
    def _training_rows(self) -> list[tuple[list[int], Matrix]]:
        """Kept, so that a server does not select each class's columns for every request."""
        if self.training_matrix is None:
            return []
        return list(self._features(self.training_matrix).by_class(len(self.models)))

    def _features(self, matrix: Matrix) -> Features:
        return Features(matrix, {}, self.columns, self.unit_after_selection)

    def _decide(self, matrix: Matrix) -> Matrix:
        return class_scores(self.models, self._features(matrix), self._training_rows)
