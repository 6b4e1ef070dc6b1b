"""One candidate of a study, bundled with its preprocessing so that it labels raw texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from conceptbag.artifacts import Artifact, Record
from conceptbag.auto.decisions import DecisionRule
from conceptbag.auto.text_map import TextMap
from conceptbag.learn.class_model import ClassModel, decide
from conceptbag.learn.fold_models import FoldModels
from conceptbag.matrices import Floats, Integers, Matrix
from conceptbag.represent.encoder import Encoder
from conceptbag.represent.features import Features
from conceptbag.splits import Split


@dataclass(frozen=True)
class Candidate(Artifact):
    """Its decisions are those that the study scored: each class by its own threshold."""

    classes: list[Any]
    text_map: Record | None
    encoder: str | None
    columns: Integers | None
    unit_after_selection: bool
    training_matrix: Matrix | None  # only a kernel model needs it
    models: list[ClassModel]
    thresholds: Floats

    @classmethod
    def bundle(
        cls,
        source: TextMap | str,
        features: Features,
        fitted: FoldModels,
        split: Split,
        tuned: bool,
    ) -> "Candidate":
        """`source` takes texts to the features, or names the encoder that does."""
        if isinstance(source, str):
            text_map, encoder = (
                None,
                str(Path(source).resolve()) if Path(source).is_dir() else source,
            )
        else:
            text_map, encoder = source.record(), None
        has_kernel = any(model["form"] == "kernel" for model in fitted.models)
        return cls(
            split.classes, text_map, encoder, features.columns, features.unit_after_selection,
            features.matrix if has_kernel else None, fitted.models, fitted.thresholds * tuned,
        )  # fmt: skip

    @classmethod
    def from_record(cls, record: Record) -> "Candidate":
        return cls(**record)

    @property
    def rule(self) -> DecisionRule:
        return DecisionRule(self.thresholds, at_least_one=False, at_most_one=False)

    @cached_property
    def _source(self) -> TextMap | Encoder:
        return TextMap(**self.text_map) if self.text_map else Encoder(str(self.encoder))

    def _by_class(self, matrix: Matrix) -> list[Matrix]:
        blocks = Features(matrix, {}, self.columns, self.unit_after_selection).by_class(
            len(self.classes)
        )
        return [rows for labels, rows in blocks for _ in labels]

    @cached_property
    def _training_rows(self) -> list[Matrix]:
        return (
            [None] * len(self.classes)
            if self.training_matrix is None
            else self._by_class(self.training_matrix)
        )

    def score(self, texts: Sequence[str]) -> tuple[Floats, Integers]:
        """Each class's score, which is no probability, and each text's count of known terms."""
        if isinstance(self._source, TextMap):
            counts = self._source.counts(texts)
            matrix, known = self._source.features(counts), np.diff(counts.indptr)
        else:
            matrix, known = self._source(texts), np.array([len(text.split()) for text in texts])
        classes = zip(self.models, self._by_class(matrix), self._training_rows, strict=True)
        return np.column_stack([decide(*arguments) for arguments in classes]), known

    def evidence(self, texts: Sequence[str]) -> Floats:
        return self.score(texts)[0]

    def __getstate__(self) -> Record:
        return self.record()
