"""Label a stream of documents, a batch at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix, dense, is_sparse
from conceptbag.arrays.shortlists import LISTED, best_first
from conceptbag.corpora.document import Document
from conceptbag.errors import ConfigError
from conceptbag.models.batches import in_batches
from conceptbag.models.model import Model, Scored
from conceptbag.models.precision.deciding import ACCEPT, REVIEW, UNFAMILIAR, Decider
from conceptbag.predict.explanation import driving_words
from conceptbag.predict.label_counts import LabelCounts
from conceptbag.predict.parallel import map_in_order

Row = dict[str, Any]

EXPLAINING_WORDS = 5
_EXPLAINING_COST = 100  # times that of labelling, so its batches are smaller


class Cutoff(NamedTuple):
    """Labels as Annif picks them: the best `limit` classes that score at least `threshold`."""

    limit: int
    threshold: float


@dataclass
class Labeller:
    """Gives each document a row of results."""

    model: Model
    top_k: int = 0
    explain: bool = False
    cores: int = 1
    precision: float | None = None  # adds the columns decision and reason
    cutoff: Cutoff | None = None  # in place of the model's own rule
    language: str | None = None  # of the names

    def __post_init__(self) -> None:
        if self.cutoff and self.precision is not None:
            raise ConfigError("--precision picks the labels itself. Drop --limit and --threshold.")
        if self.cutoff and not 0 <= self.cutoff.threshold <= 1:
            raise ConfigError(f"--threshold is {self.cutoff.threshold:g}. Give one from 0 to 1.")
        self.decider = None if self.precision is None else Decider(self.model, self.precision)
        self.counts = LabelCounts()  # of `label`, so far
        known = {"name": self.model.names_in(self.language), "notation": self.model.notations}
        self._from_vocabulary = {what: values for what, values in known.items() if values}

    @cached_property
    def _shown(self) -> int:
        """A shortlist has no more classes to show."""
        is_listed = self.top_k > LISTED and is_sparse(self.model.scorer.score_empty_row())
        return min(LISTED if is_listed else self.top_k, len(self.model.classes))

    @cached_property
    def columns(self) -> dict[str, Any]:
        """Each output column's name and type."""
        of_a_class = {"label": str, **dict.fromkeys(self._from_vocabulary, str), "score": float}
        columns: dict[str, Any] = {"id": str, "labels": list[str]}
        columns |= {f"{what}s": list[str] for what in self._from_vocabulary}
        columns |= {"scores": list[float], "known_terms": int}
        columns |= {"decision": str, "reason": str} if self.decider else {}
        for rank in range(1, self._shown + 1):
            columns |= {f"{what}_{rank}": kind for what, kind in of_a_class.items()}
        return columns | ({"words": list[str]} if self.explain else {}) | {"unfamiliar": bool}

    def label(
        self, documents: Iterable[Document], has_paused: Callable[[], bool] = bool
    ) -> Iterator[list[Row]]:
        """Whenever the documents' source has paused, all that it gave are answered."""
        cost = _EXPLAINING_COST if self.explain else 1
        batches = in_batches(documents, lambda document: cost * len(document.text), has_paused)
        # An encoder is most of the work. Its threads share one copy of it, as processes would not.
        processes = 1 if self.model.scorer.encoder else self.cores
        # Plain tuples go to another process in a third of the time.
        plain = ([(own.id, own.full_text()) for own in batch] for batch in batches)
        for rows in map_in_order(self.label_batch, plain, processes):
            self.counts.add(rows)
            yield rows

    def label_batch(self, documents: list[tuple[str, str]]) -> list[Row]:
        """The rows of some ids and texts."""
        if not documents:
            return []
        ids, texts = zip(*documents, strict=True)
        return self.rows(ids, self.model.score_batch(texts, threads=self.cores))

    def rows(self, ids: Sequence[str], scored: Scored) -> list[Row]:
        scores, reasons = scored.scores, list[str | None]()
        if self.decider:
            given, reasons = self.decider.decide(scored)
            unfamiliar = [reason == UNFAMILIAR for reason in reasons]
        else:
            unfamiliar = self.model.is_unfamiliar(scored).tolist()
        if self.cutoff:  # which never comes with a decider
            chances = self.model.between_0_and_1(scores)
            ranking = _cut(chances, scored.texts, self.cutoff, self._shown)
        else:
            given = given if self.decider else self.model.rule(scores)
            ranking = _down_to_last_given(scores, given, self._shown)
        rows, classes = [], self.model.classes
        for number, ranked in enumerate(_listed(*ranking, self._shown)):
            chosen = [(label, score) for label, score, is_given in ranked if is_given]
            row: Row = dict.fromkeys(self.columns) | {
                "id": ids[number],
                "labels": [str(classes[label]) for label, _ in chosen],
                "scores": [score for _, score in chosen],
                "known_terms": int(scored.known[number]),
                "unfamiliar": unfamiliar[number],
            }
            if reasons:
                row |= {
                    "decision": REVIEW if reasons[number] else ACCEPT,
                    "reason": reasons[number],
                }
            for what, values in self._from_vocabulary.items():
                row[f"{what}s"] = [values[label] for label, _ in chosen]
            for rank, (label, score, _) in enumerate(ranked[: self._shown], 1):
                row |= {f"label_{rank}": str(classes[label]), f"score_{rank}": score}
                for what, values in self._from_vocabulary.items():
                    row[f"{what}_{rank}"] = values[label]
            if self.explain:
                first, text = (chosen or ranked)[0][0], scored.texts[number]
                words = driving_words(self.model, text, first, EXPLAINING_WORDS, self.cores)
                row["words"] = [word for word, _ in words]
            rows.append(row)
        return rows


def suggestions(row: Row) -> list[Row]:
    """A row's labels in the form of Annif's results."""
    uris = row["labels"]
    names, notations = row.get("names") or uris, row.get("notations") or [""] * len(uris)
    return [
        {"uri": uri, "label": name, "notation": notation or None, "score": score}
        for uri, name, notation, score in zip(uris, names, notations, row["scores"], strict=True)
    ]


_Ranking = tuple[Integers, Floats, Booleans]  # texts by places: the class, its score, and if given


def _cut(scores: Matrix, texts: list[str], cutoff: Cutoff, least: int) -> _Ranking:
    """A score counts as it is shown. An empty text gets no class."""
    classes, best = best_first(scores, max(1, least, cutoff.limit))
    is_given = _rounded(best) >= cutoff.threshold
    is_given[:, cutoff.limit :] = False
    is_given[[row for row, text in enumerate(texts) if not text.strip()]] = False
    return classes, best, is_given


def _down_to_last_given(scores: Matrix, given: Matrix, least: int) -> _Ranking:
    count = scores.shape[1]
    if not is_sparse(scores):
        lowest = np.where(given, scores, np.inf).min(axis=1, keepdims=True)
        count = max(1, least, (scores >= lowest).sum(axis=1).max())
    classes, best = best_first(scores, count)
    rows = np.arange(len(classes)).repeat(classes.shape[1])
    return classes, best, dense(given[rows, classes.clip(0).ravel()]).reshape(best.shape) != 0


def _rounded(scores: Floats) -> Floats:
    return scores.astype(float).round(4)


def _listed(
    classes: Integers, scores: Floats, is_given: Booleans, least: int
) -> Iterator[list[tuple[int, float, bool]]]:
    """For each text, its first `least` classes and any other that is given."""
    shown = (is_given | (np.arange(classes.shape[1]) < max(1, least))) & (classes >= 0)
    columns = (classes[shown], _rounded(scores[shown]), is_given[shown])
    entries = zip(*(column.tolist() for column in columns), strict=True)
    for count in shown.sum(axis=1).tolist():
        yield list(islice(entries, count))
