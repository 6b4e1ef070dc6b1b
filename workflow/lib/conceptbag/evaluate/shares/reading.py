"""Read texts with a model into probabilities, on several cores and in bounded memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.sparse import vstack

from conceptbag.arrays.matrices import Floats, Integers, Matrix
from conceptbag.corpora.document import Document
from conceptbag.evaluate.shares.calibration import Calibration
from conceptbag.evaluate.shares.groups import Grouping, Groups
from conceptbag.evaluate.shares.known_errors import KnownErrors
from conceptbag.evaluate.shares.scored_groups import ScoredGroups, Tally, summing
from conceptbag.evaluate.shares.unfamiliar import signs_of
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
        if exclusive and model.origin and 2 * errors.texts < len(model.origin.text_hashes):
            # The model learned mostly from chosen texts. The few random ones then tell the mix
            # that it expects far better by their probabilities than by their labels.
            expected = chances.mean(axis=0).astype(float).clip(errors.usual.min() / 10)
            errors = replace(errors, usual=expected / expected.sum())
        return cls(model, calibration, errors, threads)

    def read(self, texts: Sequence[str]) -> tuple[Matrix, Floats]:
        """One batch's probabilities, and the signs of how unfamiliar its texts are."""
        scored = self.model.score_batch(texts, threads=self.threads)
        return self.calibration(scored.scores), signs_of(self.model, scored)

    def chances(self, texts: Sequence[str]) -> Matrix:
        return vstack([self.read(batch)[0] for batch in in_batches(texts)], format="csr")


class ReadFile(NamedTuple):
    groups: Groups
    scored: ScoredGroups  # without the empty texts
    documents: Integers  # of each group, with the empty texts
    signs: Floats  # groups by the sums of their texts' signs of being unfamiliar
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
    documents: Floats = np.zeros((0, 1))
    signs: Floats = np.zeros((0, 2))

    def batches() -> Iterator[list[str]]:
        nonlocal documents
        for batch in in_batches(rows, lambda row: len(row[0].text)):
            own, cells = zip(*batch, strict=True)
            numbers, texts = grouping.add(cells), [document.full_text() for document in own]
            documents = _summed_up(documents, numbers, 1)
            has_text = np.array([bool(text.strip()) for text in texts])
            if has_text.any():
                see(list(compress(own, has_text)), numbers[has_text])
                waiting.append(numbers[has_text])
                yield list(compress(texts, has_text))

    for chances, own_signs in map_in_order(model.read, batches(), processes):
        numbers = waiting.popleft()
        tally.add(chances, numbers)
        signs = _summed_up(signs, numbers, own_signs)
    groups, renumbering = grouping.finish()
    count = len(groups.names)
    scored = tally.gathered(len(renumbering)).merged(renumbering, count).balanced()
    documents, signs = (summing(renumbering[: len(own)], count) @ own for own in (documents, signs))
    return ReadFile(groups, scored, documents[:, 0].astype(int), signs, renumbering)


def _summed_up(sums: Floats, numbers: Integers, values: Floats | int) -> Floats:
    """With the values added to these rows, and with more rows if need be."""
    sums = np.pad(sums, ((0, max(0, numbers.max() + 1 - len(sums))), (0, 0)))
    np.add.at(sums, numbers, values)
    return sums
