"""The loop of labelling: opened once on the texts, and asked again after any new labels."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from conceptbag.arrays.matrices import Floats
from conceptbag.auto.pool.names import words_of_name
from conceptbag.corpora.random_order import draws_of
from conceptbag.corpora.tables.annotations import mark_of
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.loop.features import Features
from conceptbag.loop.finding import Finding
from conceptbag.loop.reading import Reading
from conceptbag.loop.stopping import Target
from conceptbag.loop.teaching import MOST_CLASSES, MOST_SCORED, Teaching
from conceptbag.loop.turn import Turn
from conceptbag.models.naming import known_classes, only_offered

_VERDICTS = {"relevant", "include", "included", "eligible", "keep", "positive"}  # name no topic


class Loop:
    """Picks the texts that teach a model most or, with `find`, the likeliest of one class.

    The texts should be distinct. A turn depends only on them and on the reading that it is given.
    """

    def __init__(
        self,
        texts: Sequence[str],
        language: str,
        vocabulary: Vocabulary | None = None,
        find: Target | None = None,
        encoder: str | None = None,
        seed: int = 0,
        threads: int = 1,
    ) -> None:
        self._find, self._vocabulary, self._draws = find, vocabulary, draws_of(texts)
        offered = only_offered([], vocabulary)
        self._named = offered if not find and 1 < len(offered) <= MOST_CLASSES else []
        names = known_classes(self._named, vocabulary).names
        sample = np.argsort(self._draws, kind="stable")[:MOST_SCORED]
        self._features = Features(texts, sample, names, language, encoder, seed, threads)

    def turn(self, reading: Reading) -> Turn:
        if self._find is None:
            return Teaching(self._features, self._draws, reading, self._named, self._from_names)
        names = known_classes([self._find.name], self._vocabulary).names[0]
        names = list(filter(_is_topic, names))
        return Finding(self._features, self._draws, reading, self._find, names)

    @cached_property
    def _from_names(self) -> Floats | None:
        return self._features.weights_from_names()


def _is_topic(name: str) -> bool:
    return bool(words_of_name(name)) and mark_of(name) is None and name.lower() not in _VERDICTS
