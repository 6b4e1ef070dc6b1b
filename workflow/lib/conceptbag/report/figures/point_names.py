"""Names beside the marks of a scatter plot, where they cover nothing."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from conceptbag.report.figures.canvas import fix_layout

# An offset in points, and how the name is aligned there.
_SIDES = (
    ((0, 6), "center", "bottom"),
    ((7, 0), "left", "center"),
    ((-7, 0), "right", "center"),
    ((0, -7), "center", "top"),
)
_MARK_RADIUS, _GAP = 4, 2  # pixels


def name_points(figure: Figure, panel: Axes, points: Iterable[Any]) -> None:
    """A point is a name, x and y; the first have first choice. Call this when all else is drawn."""
    fix_layout(figure)
    marks = np.vstack([line.get_xydata() for line in panel.lines if line.get_marker() != "None"])
    taken = [
        Bbox([xy - _MARK_RADIUS, xy + _MARK_RADIUS]) for xy in panel.transData.transform(marks)
    ]
    for name, x, y in points:
        for offset, across, upright in _SIDES:
            label = panel.annotate(
                name, (x, y), offset, textcoords="offset points", ha=across, va=upright, size=7.5
            )
            box = label.get_window_extent().padded(_GAP)
            if panel.bbox.count_contains(box.corners()) == 4 and not box.count_overlaps(taken):
                taken.append(box)
                break
            label.remove()
