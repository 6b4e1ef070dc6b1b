"""For each class, the mistakes that a model was surest of, with their text."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from conceptbag.arrays.matrices import Floats, Integers
from conceptbag.arrays.shortlists import with_values
from conceptbag.evaluate.errors.documents import labels_in
from conceptbag.evaluate.held_out import HeldOut
from conceptbag.evaluate.study.results import Results

_SHOWN = 3
_TITLE_CHARACTERS = 200
_TEXT_CHARACTERS = 320

# From some rows to each one's id and text. A text's first line is its title.
Quoter = Callable[[Collection[int]], Mapping[int, tuple[str, str]]]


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
    """Those of the model that a study saves, or else of its best candidate."""
    folds, tested = results.folds, results.tested

    def quote(rows: Collection[int]) -> dict[int, tuple[str, str]]:
        texts = results.texts(folds.rows[tested[list(rows)]].tolist())
        return {row: (folds.ids[tested[row]], texts[folds.rows[tested[row]]]) for row in rows}

    return surest_mistakes(results.model_result, classes, folds.groups[tested], quote)


def surest_mistakes(
    result: HeldOut, classes: Sequence[str], groups: Integers, quote: Quoter
) -> dict[str, list[Mistakes]]:
    """For each class, the documents wrongly accepted and then those missed."""
    truth, found = result.truth, []
    missed, wrong = (with_values(m, result.scores_at(m)).tocsc() for m in result.errors("tuned"))
    for name, column in zip(classes, truth.columns_of(classes), strict=True):
        for errors, sign in ((wrong, 1), (missed, -1)):
            entries = slice(*errors.indptr[column : column + 2])
            rows, scores = errors.indices[entries], errors.data[entries]
            shown = _surest(sign * scores, groups[rows])
            found.append((name, len(rows), rows[shown].tolist(), scores[shown].tolist()))
    quotes = quote({row for _, _, rows, _ in found for row in rows})

    def mistake(row: int, score: float) -> Mistake:
        title, line_break, text = quotes[row][1].partition("\n")
        title, text = (title, text) if line_break else ("", title)
        excerpts = opening(title, _TITLE_CHARACTERS), opening(text, _TEXT_CHARACTERS)
        return Mistake(
            quotes[row][0], labels_in(truth.labels, row, truth.classes), score, *excerpts
        )

    mistakes: dict[str, list[Mistakes]] = {name: [] for name in classes}
    for name, count, own_rows, own_scores in found:
        mistakes[name].append(Mistakes(count, list(map(mistake, own_rows, own_scores))))
    return mistakes


def _surest(confidence: Floats, groups: Integers) -> Integers:
    """A text that the corpus repeats is shown once."""
    order = np.argsort(-confidence, kind="stable")
    return order[np.sort(np.unique(groups[order], return_index=True)[1])[:_SHOWN]]


def opening(text: str, characters: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= characters else text[:characters].rstrip() + "…"
