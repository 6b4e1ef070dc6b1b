"""The mistakes that each class's best candidate was surest of, with their text."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.parquet as pq

from conceptbag import layout
from conceptbag.evaluate.study_results import Candidate, Results
from conceptbag.matrices import Booleans, Floats, Integers

_SHOWN = 3
_TITLE_CHARACTERS = 200
_TEXT_CHARACTERS = 320
_DOCUMENTS_A_BATCH = 2000


@dataclass(frozen=True)
class Mistake:
    id: str
    labels: list[str]
    score: float  # minus infinity if the class was not on the document's shortlist
    title: str
    text: str


@dataclass(frozen=True)
class Mistakes:
    count: int
    surest: list[Mistake]


def class_mistakes(results: Results, classes: Sequence[str]) -> dict[str, list[Mistakes]]:
    """For each class, the documents wrongly accepted and then those missed."""
    best = results.best_by_class(results.class_scores)
    columns = list(map(results.classes.index, classes))
    outputs = results.outputs_by_class({column: Candidate.of(best[column]) for column in columns})
    scores, decisions, labels = (matrix.tocsc() for matrix in (*outputs, results.truth))
    folds, found = results.folds, []
    for name, column in zip(classes, columns, strict=True):
        entries = slice(*scores.indptr[column : column + 2])
        rows, score = scores.indices[entries], scores.data[entries]
        truth, accepted = (m[:, [column]].toarray()[rows, 0] for m in (labels, decisions))
        places = results.tested[rows]
        for wrong, confidence in ((accepted & ~truth, score), (truth & ~accepted, -score)):
            surest_rows = _surest(wrong, confidence, folds.groups[places])
            found.append((name, int(wrong.sum()), places[surest_rows], score[surest_rows]))
    texts = _excerpts(results, {place for _, _, places, _ in found for place in places})
    mistakes: dict[str, list[Mistakes]] = {name: [] for name in classes}
    for name, count, places, own_scores in found:
        surest = [
            Mistake(folds.ids[place], _named(results, place), float(own_score), *texts[place])
            for place, own_score in zip(places, own_scores, strict=True)
        ]
        mistakes[name].append(Mistakes(count, surest))
    return mistakes


def _named(results: Results, place: int) -> list[str]:
    return [results.names.get(label, label) for label in results.folds.labels[place]]


def _surest(wrong: Booleans, confidence: Floats, groups: Integers) -> Integers:
    """A text that the corpus repeats is shown once."""
    rows = np.flatnonzero(wrong)
    rows = rows[np.argsort(-confidence[rows], kind="stable")]
    return rows[np.sort(np.unique(groups[rows], return_index=True)[1])[:_SHOWN]]


def _excerpts(results: Results, places: Collection[int]) -> dict[int, tuple[str, str]]:
    """The corpus goes by in batches, since it can be far larger than all the rest."""
    corpus_rows = pq.read_table(results.path(layout.TOKENS), columns=["row"])["row"]
    place_of = {corpus_rows[results.folds.rows[place]].as_py(): place for place in places}
    excerpts, start = {}, 0
    with pq.ParquetFile(results.corpus_file(results.study.corpus)) as corpus:
        for batch in corpus.iter_batches(_DOCUMENTS_A_BATCH, columns=["title", "text"]):
            for row in place_of.keys() & range(start, start + len(batch)):
                title, text = (column[row - start].as_py() for column in batch.columns)
                excerpts[place_of[row]] = (
                    opening(title, _TITLE_CHARACTERS),
                    opening(text, _TEXT_CHARACTERS),
                )
            start += len(batch)
    return excerpts


def opening(text: str, characters: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= characters else text[:characters].rstrip() + "…"
