"""Label a stream of documents, a batch at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from conceptbag.corpora.document import Document
from conceptbag.models.batches import in_batches
from conceptbag.models.explanation import driving_words
from conceptbag.models.model import Model
from conceptbag.models.parallel import map_in_order

Row = dict[str, Any]

_EXPLAINING_WORDS = 5
_EXPLAINING_COST = 100  # times that of labelling, so its batches are smaller


@dataclass
class Labeller:
    model: Model
    top_k: int = 0
    explain: bool = False
    cores: int = 1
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
        cost = _EXPLAINING_COST if self.explain else 1
        batches = in_batches(documents, lambda document: cost * len(document.text))
        for rows in map_in_order(self._label_batch, batches, self.cores):
            self.unknown_texts += sum(not row["known_terms"] for row in rows)
            yield rows

    def _label_batch(self, documents: list[Document]) -> list[Row]:
        names, texts = list(map(str, self.model.classes)), [d.full_text() for d in documents]
        scores, known = self.model.score(texts)
        rankings = np.argsort(-scores, axis=1, kind="stable")
        given = np.take_along_axis(self.model.rule(scores), rankings, axis=1)
        # Only so many ranks of each text are shown.
        shown = max(1, self.top_k, np.flatnonzero(given.any(axis=0)).max(initial=0) + 1)
        rankings, given = rankings[:, :shown], given[:, :shown]
        rounded = np.take_along_axis(scores, rankings, axis=1).astype(float).round(4)
        by_text = zip(rankings.tolist(), rounded.tolist(), given.tolist(), strict=True)
        columns, rows = list(self.columns), []
        for number, (ranking, own, is_given) in enumerate(by_text):
            chosen = list(compress(ranking, is_given))
            labels = [names[label] for label in chosen]
            values = [
                documents[number].id,
                labels,
                list(compress(own, is_given)),
                int(known[number]),
            ]
            for label, score in zip(ranking[: self.top_k], own, strict=False):
                values += [names[label], score]
            if self.explain:
                first = (chosen or ranking)[0]
                words = driving_words(self.model, texts[number], first, _EXPLAINING_WORDS)
                values.append([word for word, _ in words])
            rows.append(dict(zip(columns, values, strict=True)))
        return rows
