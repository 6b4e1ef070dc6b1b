"""Axes that read as plain numbers."""

from collections.abc import Iterable

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

_LEAST_LOGARITHMIC_RATIO = 16
_RATIO_FOR_DECADES_ONLY = 100


def spread_x(axes: Axes, values: Iterable[float]) -> None:
    """A logarithmic axis where the values span much. Its usual labels would need mathtext."""
    values = list(values)
    ratio = max(values) / min(values) if min(values) > 0 else 1
    if ratio >= _LEAST_LOGARITHMIC_RATIO:
        axes.set_xscale("log")
        steps = (1,) if ratio > _RATIO_FOR_DECADES_ONLY else (1, 2, 5)
        axes.xaxis.set_major_locator(LogLocator(subs=steps))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))


def band_rows(axes: Axes, names: list[str]) -> None:
    """A named row at each whole number, from the top down."""
    for place in range(0, len(names), 2):
        axes.axhspan(place - 0.5, place + 0.5, color="#f4f4f4", zorder=0, linewidth=0)
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.grid(axis="y", visible=False)
    axes.locator_params(axis="x", nbins=6)


def row_offsets(names: list[str]) -> dict[str, float]:
    """Each series gets a height of its own within a row."""
    return {name: (place + 1) / (len(names) + 1) - 0.5 for place, name in enumerate(names)}
