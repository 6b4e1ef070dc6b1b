"""The classes of a shortlist that the first network leaves to the second."""

from typing import NamedTuple, Self

import numpy as np

from conceptbag.arrays.matrices import Floats, Integers, Matrix, with_values
from conceptbag.arrays.shortlists import keeping
from conceptbag.auto.ranking.members import Columns

_MOST_LIFT = 7  # in log odds


class Finalists(NamedTuple):
    first: Matrix  # the whole shortlists, with the first network's log odds
    places: Integers  # of the finalists among those entries
    ranked: Matrix  # `first` with only the finalists

    @classmethod
    def of(cls, first: Matrix, least_log_odds: float) -> Self:
        is_finalist = first.data > least_log_odds
        return cls(first, np.flatnonzero(is_finalist), keeping(first, is_finalist))

    def columns(self, evidence: Columns, context: Columns) -> Columns:
        """What the second network reads. `evidence` is of all pairs, and `context` of finalists."""
        return [column[self.places] for column in evidence] + context

    def log_odds(self, second: Floats, second_share: float) -> Matrix:
        """The whole shortlists, with the second network's log odds for the finalists.

        Those are capped, since it has met few pairs that the first network doubts. The first keeps
        what `second_share` leaves of the say.
        """
        log_odds = self.first.data.copy()
        log_odds[self.places] += second_share * np.minimum(second - self.ranked.data, _MOST_LIFT)
        return with_values(self.first, log_odds)
