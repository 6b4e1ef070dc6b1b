"""A turn of the search for one class: the likeliest texts first."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import vstack

from conceptbag.arrays.matrices import Floats
from conceptbag.auto.pool.teaching import Linear
from conceptbag.loop.features import Features
from conceptbag.loop.reading import Advice, Pick, Reading, Suggestion
from conceptbag.loop.ridge import fit_to_find
from conceptbag.loop.stopping import Search, Target, stopping_advice
from conceptbag.loop.turn import Turn

_LEAST_OTHERS = 20  # texts that are not of the class; unread ones stand in for any that lack


class Finding(Turn):
    """`names` describe the class in words. They stand for it until a text of it is found."""

    def __init__(
        self,
        features: Features,
        draws: Floats,
        reading: Reading,
        target: Target,
        names: Sequence[str],
    ) -> None:
        super().__init__(features, draws, reading)
        self._target, self._names = target, names
        self._is_found = np.array([target.name in (own or ()) for own in reading.labels])

    def picks(self, count: int) -> list[Pick]:
        if self._model is None:
            return [Pick(row, True) for row in self._unread[:count].tolist()]
        scores = self._features.scores(self._unread, self._model.weights)
        best = self._unread[np.argsort(-scores, kind="stable")[:count]]
        return [Pick(row, False) for row in best.tolist()]

    def suggestion(self, row: int) -> Suggestion:
        if self._model is None:
            return Suggestion([], [])
        is_likely = bool(self._model(self._features.rows(np.array([row])))[0] > 0)
        words = self._features.telling_words(row, self._model.weights)
        return Suggestion([self._target.name] * is_likely, words)

    def advice(self) -> Advice:
        search = Search(
            latest=self._is_found[self._order],
            found=int(self._is_found.sum()),
            read=len(self._labelled),
            skipped=int(self._is_skipped.sum()),
            unread=len(self._unread),
        )
        return stopping_advice(search, self._target)

    @cached_property
    def _model(self) -> Linear | None:
        """None while nothing tells what the class is about."""
        others = len(self._labelled) - self._is_found.sum()
        used = np.append(self._labelled, self._unread[::-1][: max(0, _LEAST_OTHERS - others)])
        rows, is_found = self._features.rows(used), self._is_found[used]
        if not is_found.any():
            named = self._features.of_texts([" ".join(self._names)])
            if not named.nnz or not self._names:
                return None
            rows, is_found = vstack([rows, named], format="csr"), np.append(is_found, True)
        return fit_to_find(rows, is_found)
