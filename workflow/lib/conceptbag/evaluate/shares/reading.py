"""Read texts with a model into probabilities, on several cores and in bounded memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.sparse import vstack

from conceptbag.arrays.matrices import Booleans, Integers, Matrix
from conceptbag.corpora.document import Document
from conceptbag.evaluate.shares.calibration import Calibration
from conceptbag.evaluate.shares.groups import Grouping, Groups
from conceptbag.evaluate.shares.known_errors import KnownErrors
from conceptbag.evaluate.shares.scored_groups import ScoredGroups, Tally
from conceptbag.learn.rules.held_out_scores import LEAST_HELD_OUT
from conceptbag.learn.rules.label_bounds import label_bounds
from conceptbag.models.batches import in_batches
from conceptbag.models.model import Model
from conceptbag.predict.parallel import map_in_order

Row = tuple[Document, Sequence[Any]]  # with the cells that tell its group


@dataclass(frozen=True)
class CalibratedModel:
    model: Model
    calibration: Calibration
    errors: KnownErrors | None  # None if too few texts were held out
    threads: int = 1  # for an encoder

    @classmethod
    def of(cls, model: Model, threads: int = 1) -> Self:
        held_out, takes_margins = model.held_out, not model.scorer.calibrated
        is_checked = held_out is not None and len(held_out.rows) >= LEAST_HELD_OUT
        exclusive = model.scorer.exclusive
        if takes_margins and held_out and is_checked:
            exclusive = label_bounds(held_out.labels).gives_one
        calibration = Calibration.unfitted(len(model.classes), exclusive, takes_margins)
        if not (held_out and is_checked):
            return cls(model, calibration, None, threads)
        calibration = calibration.fitted(held_out)
        chances = calibration(held_out.scores)
        errors = KnownErrors.of(held_out, chances, exclusive, model.rule.unchecked)
        return cls(model, calibration, errors, threads)

    def read(self, texts: Sequence[str]) -> tuple[Matrix, Booleans]:
        """One batch's probabilities, and whether each text is unfamiliar."""
        scored = self.model.score_batch(texts, threads=self.threads)
        return self.calibration(scored.scores), self.model.is_unfamiliar(scored)

    def chances(self, texts: Sequence[str]) -> Matrix:
        return vstack([self.read(batch)[0] for batch in in_batches(texts)], format="csr")


class ReadFile(NamedTuple):
    groups: Groups
    scored: ScoredGroups  # without the empty texts
    documents: Integers  # of each group, with the empty texts
    unfamiliar: Integers
    renumbering: Integers  # from the numbers that the groups had while the file was read


def read_file(
    model: CalibratedModel,
    rows: Iterable[Row],
    grouping: Grouping,
    see: Callable[[list[Document], Integers], None],
    processes: int = 1,
) -> ReadFile:
    """`see` is shown each batch of documents that have a text, and their groups' numbers."""
    tally, waiting = Tally(len(model.model.classes)), deque[Integers]()
    documents = unfamiliar = np.zeros(0, int)

    def batches() -> Iterator[list[str]]:
        nonlocal documents
        for batch in in_batches(rows, lambda row: len(row[0].text)):
            own, cells = zip(*batch, strict=True)
            numbers, texts = grouping.add(cells), [document.full_text() for document in own]
            documents = _counted_up(documents, numbers)
            has_text = np.array([bool(text.strip()) for text in texts])
            if has_text.any():
                see(list(compress(own, has_text)), numbers[has_text])
                waiting.append(numbers[has_text])
                yield list(compress(texts, has_text))

    for chances, is_unfamiliar in map_in_order(model.read, batches(), processes):
        numbers = waiting.popleft()
        tally.add(chances, numbers)
        unfamiliar = _counted_up(unfamiliar, numbers[is_unfamiliar])
    groups, renumbering = grouping.finish()
    count = len(groups.names)
    scored = tally.gathered(len(renumbering)).merged(renumbering, count).balanced()
    documents, unfamiliar = (
        np.bincount(renumbering[: len(own)], own, count).astype(int)
        for own in (documents, unfamiliar)
    )
    return ReadFile(groups, scored, documents, unfamiliar, renumbering)


def _counted_up(counts: Integers, numbers: Integers) -> Integers:
    added = np.bincount(numbers, minlength=len(counts))
    added[: len(counts)] += counts
    return added
