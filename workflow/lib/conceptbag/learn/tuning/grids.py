"""The SVM's search grids: coarse, then fine around the best (Täckström 2005, §6.4)."""

import itertools
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from conceptbag.settings.learner import Learner


class Point(NamedTuple):
    """One setting of a learner's parameters. Zero stands for a parameter that it lacks."""

    gamma: float = 0.0
    J: float = 0.0
    C: float = 0.0


class _Axis(NamedTuple):
    low: float
    high: float
    coarse_steps: int
    fine_steps: int

    def coarse(self) -> list[float]:
        return np.geomspace(self.low, self.high, self.coarse_steps).tolist()

    def fine(self, best: float) -> list[float]:
        """From just above the best value's lower neighbour to just below its upper one."""
        reach = (self.high / self.low) ** (0.95 / (self.coarse_steps - 1))
        low, high = max(self.low, best / reach), min(self.high, best * reach)
        return np.geomspace(low, high, self.fine_steps).tolist()


@dataclass(frozen=True)
class SvmGrid:
    """A list in the learner's settings replaces that parameter's range, and is not refined."""

    learner: Learner
    # The thesis's ranges are for rows of unit length; raw counts have longer ones.
    mean_squared_length: float = 1.0

    def _axes(self) -> dict[str, _Axis]:
        scale = self.mean_squared_length
        if self.learner.kind == "svm-rbf":
            axes = {
                "C": _Axis(2.0**-2, 2.0**10, 4, 2),
                "gamma": _Axis(0.01 / scale, 100 / scale, 5, 5),
            }
        else:
            scale = scale if self.learner.kind == "svm-linear" else 1.0
            axes = {"C": _Axis(2.0**-7 / scale, 2.0**7 / scale, 10, 10)}
        return {name: axis for name, axis in axes.items() if getattr(self.learner, name) is None}

    def coarse(self) -> list[Point]:
        values = {name: sorted(set(getattr(self.learner, name) or [0.0])) for name in Point._fields}
        return _points(values | {name: axis.coarse() for name, axis in self._axes().items()})

    def default(self) -> Point:
        """The coarse point nearest to C = 2, J = 1 and γ = 1, for rows of unit length.

        At C = 1 the hinge loss cannot lift a lone positive to its margin, so rare classes trail.
        """
        scale = self.mean_squared_length
        usual = Point(1 / scale, 1.0, 2 / scale if self.learner.kind == "svm-linear" else 2.0)

        def distance(point: Point) -> float:
            return sum(abs(math.log(a / b)) for a, b in zip(point, usual, strict=True) if a)

        return min(self.coarse(), key=distance)

    def fine(self, best: Point) -> list[Point]:
        refined = {name: axis.fine(getattr(best, name)) for name, axis in self._axes().items()}
        fixed = {name: [value] for name, value in best._asdict().items()}
        return _points(fixed | refined) if refined else []


def _points(values: dict[str, list[float]]) -> list[Point]:
    return [Point(*point) for point in itertools.product(*(values[name] for name in Point._fields))]
