"""The loop on a labelled corpus, and the model that `train` would make of its labels."""

import numpy as np

from benchmarks.shared.labelled import Labelled
from conceptbag.arrays.matrices import Booleans
from conceptbag.corpora.random_order import draws_of, how_picked
from conceptbag.corpora.ties import Ties
from conceptbag.loop.loop import Loop
from conceptbag.loop.reading import Reading
from conceptbag.loop.turn import Turn
from conceptbag.models.model import Model

BATCH = 50


class Simulation:
    def __init__(self, pool: Labelled, draw: int) -> None:
        # The random order comes from the texts' hashes. Full stops change those, and no term.
        texts = [f"{text} {'.' * draw}" for text in pool.texts]
        self._pool, self._draws, self._loop = pool, draws_of(texts), Loop(texts, "english")
        self._order: list[int] = []

    def turn(self) -> Turn:
        labels = {row: self._pool.labels[row] for row in self._order}
        return self._loop.turn(Reading(list(map(labels.get, range(len(self._draws)))), self._order))

    def label_up_to(self, size: int) -> Booleans:
        """Which texts have a label, once so many do."""
        while (lacking := size - len(self._order)) > 0:
            self._order += [pick.row for pick in self.turn().picks(min(BATCH, lacking))]
        return np.isin(np.arange(len(self._draws)), self._order)

    def train(self, is_labelled: Booleans, knows_picks: bool = True) -> Model:
        """As if the labels had been copied into the corpus's own file."""
        marks = how_picked(self._draws, is_labelled, np.zeros_like(is_labelled))[is_labelled]
        ties = Ties.of(None, None, marks.tolist() if knows_picks else None)
        return self._pool.where(is_labelled).fit(self._pool.where(~is_labelled).texts, ties=ties)
