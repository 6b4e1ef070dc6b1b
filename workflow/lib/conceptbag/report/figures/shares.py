"""The shares over time and by group, as coordinates that the page draws at any width."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np

from conceptbag.arrays.matrices import Floats
from conceptbag.evaluate.shares.counting import Shares
from conceptbag.evaluate.shares.estimate import Estimate

_MOST_LINES, _MOST_BARS = 5, 30  # in a panel
_MOST_MARKS = 25_000  # in all panels of a kind
_LEAST_SIZE = 0.02  # of the largest series; a smaller one's band would cover the others
_ENOUGH_TEXTS = 100  # to be drawn beside a series of any size
_MOST_DOTS = 60  # on a line; a longer one has them only where a period stands out
_AXIS_ENDS = (0.002, 0.01, 0.02, 0.04, 0.06, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1.0)


class Mark(NamedTuple):
    name: str
    share: float
    low: float
    high: float
    stands_out: bool  # from the other groups or periods, by more than noise


class Line(NamedTuple):
    """In per cent of the panel, from its top left."""

    path: str
    band: str
    dots: list[tuple[float, float, Mark]]


class Timelines(NamedTuple):
    series: list[str]  # the largest
    periods: list[tuple[float, str]]  # some, each with its place in per cent
    panels: list[tuple[int, float, list[Line]]]  # a class's column, the axis's end, and its lines
    is_cut: bool  # there are more classes or series

    @classmethod
    def of(cls, shares: Shares, columns: list[int]) -> Self | None:
        groups, (share, low, high) = shares.groups, shares.in_groups.estimate
        sizes = {name: shares.in_groups.texts[own].sum() for name, own in groups.series.items()}
        least = min(_LEAST_SIZE * max(sizes.values(), default=0), _ENOUGH_TEXTS)
        series = {
            name: dated
            for name, own in _largest(shares, _MOST_LINES).items()
            if sizes[name] >= least
            if (dated := list(filter(groups.is_dated, own))) and not np.isnan(share[dated]).all()
        }
        drawn = [group for own in series.values() for group in own]
        periods = sorted({groups.names[group][-1] for group in drawn})
        if len(periods) < 2 or not columns:
            return None
        first, last = _time(periods[0]), _time(periods[-1])
        places = {period: 100 * (_time(period) - first) / (last - first) for period in periods}
        pairs, panels = shares.differences.with_each_class(), []
        clear = {(tuple(own.part), at) for own, at in pairs}
        for at in columns[: max(2, _MOST_MARKS // len(drawn))]:
            end, lines = axis_end(share[drawn, at], high[drawn, at]), []
            for own in series.values():
                marks = [
                    Mark(
                        groups.title(g), share[g, at], low[g, at], high[g, at], ((g,), at) in clear
                    )
                    for g in own
                ]
                lines.append(_line([places[groups.names[g][-1]] for g in own], marks, end))
            panels.append((at, end, lines))
        is_cut = len(panels) < len(shares.classes) or len(groups.series) > len(series)
        middle = min(periods, key=lambda period: abs(places[period] - 50))
        named = [periods[0], *[middle] * (abs(places[middle] - 50) < 10), periods[-1]]
        return cls(list(series), [(places[own], own) for own in named], panels, is_cut)


class Bars(NamedTuple):
    panels: list[tuple[int, float, list[Mark]]]  # a class's column, the axis's end, and its groups
    is_cut: bool  # there are more classes or groups

    @classmethod
    def of(cls, shares: Shares, columns: list[int]) -> Self | None:
        if not (shares.groups.by and columns):
            return None
        series, sizes = _largest(shares, _MOST_BARS), shares.in_groups.texts
        in_groups, bounds = shares.in_groups.estimate.share[:, columns], shares.in_series.estimate
        rows, means = shares.groups.series_numbers[[own[0] for own in series.values()]], []
        for own in series.values():  # the mean of its periods, as the differences have it
            totals = sizes[own] @ ~np.isnan(in_groups[own])
            sums = sizes[own] @ np.nan_to_num(in_groups[own])
            means.append(np.where(totals > 0, sums / totals.clip(1), np.nan))
        estimate = Estimate.around(np.array(means), *(own[rows][:, columns] for own in bounds[1:]))
        pairs = shares.differences.with_each_class()
        clear, panels = {(name, at) for own, at in pairs for name in (own.name, own.against)}, []
        for at, numbers in zip(columns, np.transpose(estimate), strict=True):
            named = zip(series, numbers.tolist(), strict=True)
            marks = [
                Mark(name, s, low, high, (name, at) in clear) for name, (s, low, high) in named
            ]
            panels.append((at, axis_end(numbers[:, 0], numbers[:, 2]), marks))
        is_cut = len(panels) < len(shares.classes) or len(shares.groups.series) > _MOST_BARS
        return cls(panels, is_cut)


def axis_end(shares: Floats, highs: Floats) -> float:
    """A round number above the shares and most intervals. A tiny group's may run off the axis."""
    is_told = ~np.isnan(shares)
    if not is_told.any():
        return 1.0
    widths = (highs - shares)[is_told]
    needed = (shares[is_told] + widths.clip(max=2 * np.median(widths))).max()
    return next((end for end in _AXIS_ENDS if end >= needed), 1.0)


def _largest(shares: Shares, most: int) -> dict[str, list[int]]:
    series, sizes = shares.groups.series, shares.in_groups.texts
    kept = set(sorted(series, key=lambda name: -sizes[series[name]].sum())[:most])
    return {name: own for name, own in series.items() if name in kept}


def _time(period: str) -> float:
    """In years, so that a period with no text leaves its room."""
    year, *rest = period.split("-")
    if len(rest) == 2:
        return date.fromisoformat(period).toordinal() / 365.25
    part = rest[0] if rest else "1"
    return int(year) + (int(part.lstrip("WQ")) - 1) / {"W": 53, "Q": 4}.get(part[0], 12)


def _line(places: Sequence[float], marks: Sequence[Mark], end: float) -> Line:
    def height(share: float) -> float:
        return round(100 - 100 * min(share / end, 1), 1)

    def through(points: Iterator[tuple[float, float]]) -> str:
        return "M" + "L".join(f"{x:.2f},{height(share):g}" for x, share in points)

    path, band, dots = "", "", []
    pairs = zip(places, marks, strict=True)
    for is_untold, own in groupby(pairs, lambda pair: np.isnan(pair[1].share)):
        if not is_untold:
            run = list(own)
            edge = [*((x, mark.high) for x, mark in run), *((x, mark.low) for x, mark in run[::-1])]
            path += through((x, mark.share) for x, mark in run)
            band += through(iter(edge)) + "Z"
            has_dots = len(marks) <= _MOST_DOTS or len(run) == 1
            dots += [(x, height(m.share), m) for x, m in run if has_dots or m.stands_out]
    return Line(path, band, dots)
