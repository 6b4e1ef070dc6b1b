"""How far the ranking model looks, so that its work for a text does not grow with the classes."""

from dataclasses import dataclass

from conceptbag.artifacts import Artifact


@dataclass(frozen=True)
class Beam(Artifact):
    budget: int | None = 8000  # the most entries of an index that a search for classes reads
    least_log_odds: float = -5.0  # by the first network, for a class to reach the second


WIDEST = Beam(budget=None, least_log_odds=-1e30)
