"""What both kinds of turn share: the texts, and which of them are labelled."""

from abc import ABC, abstractmethod

import numpy as np

from conceptbag.arrays.matrices import Floats
from conceptbag.loop.features import Features
from conceptbag.loop.reading import Advice, Pick, Reading, Suggestion


class Turn(ABC):
    """The loop's answers for the labels so far. Each is worked out when it is first asked for."""

    def __init__(self, features: Features, draws: Floats, reading: Reading) -> None:
        self._features, self._draws, self._labels = features, draws, reading.labels
        self._is_labelled = np.array([own is not None for own in reading.labels])
        order = np.array(list(dict.fromkeys(reading.order)), int)
        self._order = order[self._is_labelled[order]]
        self._is_skipped = np.isin(np.arange(len(draws)), reading.skipped) & ~self._is_labelled
        at_random = np.argsort(draws, kind="stable")
        # Both are in the random order.
        self._labelled = at_random[self._is_labelled[at_random]]
        self._unread = at_random[~(self._is_labelled | self._is_skipped)[at_random]]

    @abstractmethod
    def picks(self, count: int) -> list[Pick]:
        """The next texts to read, in order. None of them is labelled or was skipped."""

    @abstractmethod
    def suggestion(self, row: int) -> Suggestion: ...

    @abstractmethod
    def advice(self) -> Advice: ...
