"""Label a stream of documents, a batch at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from conceptbag.corpora.document import Document
from conceptbag.models.batches import in_batches
from conceptbag.models.explanation import driving_words
from conceptbag.models.model import Model

Row = dict[str, Any]

_EXPLAINING_WORDS = 5


@dataclass
class Labeller:
    model: Model
    top_k: int = 0
    explain: bool = False
    unknown_texts: int = 0  # so far

    @property
    def columns(self) -> dict[str, Any]:
        """Each output column's name and type."""
        columns: dict[str, Any] = {
            "id": str,
            "labels": list[str],
            "scores": list[float],
            "known_terms": int,
        }
        for rank in range(1, min(self.top_k, len(self.model.classes)) + 1):
            columns |= {f"label_{rank}": str, f"score_{rank}": float}
        return columns | ({"words": list[str]} if self.explain else {})

    def label(self, documents: Iterable[Document]) -> Iterator[list[Row]]:
        return map(self._label_batch, in_batches(documents, lambda document: len(document.text)))

    def _label_batch(self, documents: list[Document]) -> list[Row]:
        names, texts = list(map(str, self.model.classes)), [d.full_text() for d in documents]
        scores, known = self.model.score(texts)
        self.unknown_texts += int((known == 0).sum())
        decisions, rankings = self.model.rule(scores), np.argsort(-scores, axis=1, kind="stable")
        rounded, rows = np.round(scores.astype(float), 4), []
        for number, (document, ranking) in enumerate(zip(documents, rankings, strict=True)):
            chosen = ranking[decisions[number, ranking]]
            values = [
                document.id,
                [names[c] for c in chosen],
                rounded[number, chosen].tolist(),
                int(known[number]),
            ]
            for label in ranking[: self.top_k]:
                values += [names[label], float(rounded[number, label])]
            if self.explain:
                first = chosen[0] if len(chosen) else ranking[0]
                words = driving_words(self.model, texts[number], first, _EXPLAINING_WORDS)
                values.append([word for word, _ in words])
            rows.append(values)
        columns = list(self.columns)
        return [dict(zip(columns, values, strict=True)) for values in rows]
