"""Label a stream of documents, a batch at a time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from conceptbag.arrays.matrices import Matrix, is_sparse
from conceptbag.arrays.shortlists import LISTED, best_in_rows, ranks, row_numbers, values_at
from conceptbag.corpora.document import Document
from conceptbag.models.batches import in_batches
from conceptbag.models.model import Model, Scored
from conceptbag.models.precision.deciding import ACCEPT, REVIEW, UNFAMILIAR, Decider
from conceptbag.predict.explanation import driving_words
from conceptbag.predict.label_counts import LabelCounts
from conceptbag.predict.parallel import map_in_order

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
    precision: float | None = None  # adds the columns decision and reason

    def __post_init__(self) -> None:
        self.decider = None if self.precision is None else Decider(self.model, self.precision)
        self.counts = LabelCounts()  # of `label`, so far

    @cached_property
    def _shown(self) -> int:
        """A shortlist has no more classes to show."""
        is_listed = is_sparse(self.model.scorer.score_empty_row())
        return min(self.top_k, len(self.model.classes), LISTED if is_listed else self.top_k)

    @cached_property
    def columns(self) -> dict[str, Any]:
        """Each output column's name and type."""
        has_names = bool(self.model.names)
        columns: dict[str, Any] = {"id": str, "labels": list[str]}
        columns |= {"names": list[str]} if has_names else {}
        columns |= {"scores": list[float], "known_terms": int}
        columns |= {"decision": str, "reason": str} if self.decider else {}
        for rank in range(1, self._shown + 1):
            columns |= {f"label_{rank}": str} | ({f"name_{rank}": str} if has_names else {})
            columns[f"score_{rank}"] = float
        return columns | ({"words": list[str]} if self.explain else {}) | {"unfamiliar": bool}

    def label(
        self, documents: Iterable[Document], has_paused: Callable[[], bool] = bool
    ) -> Iterator[list[Row]]:
        """Whenever the documents' source has paused, all that it gave are answered."""
        cost = _EXPLAINING_COST if self.explain else 1
        batches = in_batches(documents, lambda document: cost * len(document.text), has_paused)
        # An encoder is most of the work. Its threads share one copy of it, as processes would not.
        processes = 1 if self.model.scorer.encoder else self.cores
        for rows in map_in_order(self.label_batch, batches, processes):
            self.counts.texts += len(rows)
            self.counts.reasons.update(row["reason"] for row in rows if self.decider)
            self.counts.unfamiliar += sum(row["unfamiliar"] for row in rows)
            self.unknown_texts += sum(not row["known_terms"] for row in rows)
            yield rows

    @cached_property
    def _labels(self) -> list[str]:
        return list(map(str, self.model.classes))

    def label_batch(self, documents: list[Document]) -> list[Row]:
        """One list's rows, worked out in this thread."""
        return self._rows(documents, self._score(documents)) if documents else []

    def _score(self, documents: list[Document]) -> Scored:
        texts = [document.full_text() for document in documents]
        return self.model.score_batch(texts, threads=self.cores)

    def _rows(self, documents: list[Document], scored: Scored) -> list[Row]:
        texts, scores, known, names = scored.texts, scored.scores, scored.known, self.model.names
        decided = self.decider.decide(*scored) if self.decider else None
        given = decided.labels if decided else self.model.rule(scores)
        if decided:
            unfamiliar = [reason == UNFAMILIAR for reason in decided.reasons]
        else:
            unfamiliar = self.model.is_unfamiliar(*scored).tolist()
        rows = []
        for number, ranked in enumerate(_ranked(scores, given, self._shown)):
            chosen = [(label, score) for label, score, is_given in ranked if is_given]
            row: Row = dict.fromkeys(self.columns) | {
                "id": documents[number].id,
                "labels": [self._labels[label] for label, _ in chosen],
                "scores": [score for _, score in chosen],
                "known_terms": int(known[number]),
                "unfamiliar": unfamiliar[number],
            }
            if decided:
                reason = decided.reasons[number]
                row |= {"decision": REVIEW if reason else ACCEPT, "reason": reason}
            if names:
                row["names"] = [names[label] for label, _ in chosen]
            for rank, (label, score, _) in enumerate(ranked[: self._shown], 1):
                row |= {f"label_{rank}": self._labels[label], f"score_{rank}": score}
                if names:
                    row[f"name_{rank}"] = names[label]
            if self.explain:
                first = chosen[0][0] if chosen else ranked[0][0]
                words = driving_words(
                    self.model, texts[number], first, _EXPLAINING_WORDS, self.cores
                )
                row["words"] = [word for word, _ in words]
            rows.append(row)
        return rows


def _ranked(scores: Matrix, given: Matrix, least: int) -> Iterator[list[tuple[int, float, bool]]]:
    """Each text's likeliest classes in order, with their scores, down to the last that is given."""
    if not is_sparse(scores):
        lowest = np.where(given, scores, np.inf).min(axis=1, keepdims=True)
        scores = best_in_rows(scores, max(1, least, (scores >= lowest).sum(axis=1).max()))
    places, is_given = ranks(scores), values_at(given, scores)
    shown = np.flatnonzero((places < max(1, least)) | is_given)
    rows = row_numbers(scores)[shown]
    shown = shown[np.lexsort((places[shown], rows))]
    columns = (scores.indices[shown], scores.data[shown].astype(float).round(4), is_given[shown])
    entries = zip(*(column.tolist() for column in columns), strict=True)
    for count in np.bincount(rows, minlength=scores.shape[0]).tolist():
        yield list(islice(entries, count))
