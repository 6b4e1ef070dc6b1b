"""The study's jobs as a picture, in which the test part can be followed."""

from collections.abc import Hashable, Iterator
from itertools import pairwise

import numpy as np
from matplotlib.patches import FancyArrowPatch, Patch
from matplotlib.path import Path
from scipy.optimize import isotonic_regression

from conceptbag.evaluate.study.graph import Stage, StudyGraph
from conceptbag.report.figures.canvas import GREY, WIDTH, Chart, panels
from conceptbag.report.words.wording import counted

_LOOKS = {
    "corpus": ("Before the parting: nothing is fitted", "#eeeeee", GREY, "solid"),
    "training": ("Sees a fold's training part only", "#dcecf7", "#0072b2", "solid"),
    "test": ("Sees a fold's test part, or its scores", "#fbe3d3", "#d55e00", "dashed"),
    "all": ("Trains on all labelled documents, and is not tested", "#daf1e8", "#009e73", "dotted"),
}
_BOX, _PASSAGE, _ROW = 1.45, 0.2, 0.62  # inches: a stage's room, an arrow's, and a row's height
_HALF_BOX = 0.3  # in rows
_ROUNDS = 12

Place = Hashable  # a stage, or an arrow's passage through a row


def graph_chart(graph: StudyGraph) -> Iterator[Chart]:
    if not graph.jobs:
        return
    row_of: dict[Place, int] = {}
    for stage in graph.jobs:
        row_of[stage] = max((row_of[each] + 1 for each in graph.reads[stage]), default=0)
    routes: list[list[Place]] = []
    for stage in graph.jobs:
        for source in sorted(graph.reads[stage]):
            passages = {(source, row): row for row in range(row_of[source] + 1, row_of[stage])}
            row_of |= passages
            routes.append([source, *passages, stage])
    x, rows = _across(row_of, routes), max(row_of.values()) + 1
    width = max(WIDTH, max(x.values()) - min(x.values()) + _BOX)
    figure, (panel,) = panels(_ROW * rows + 0.6, width=width)
    middle = (max(x.values()) + min(x.values())) / 2
    panel.set(xlim=(middle - width / 2, middle + width / 2), ylim=(rows - 0.5, -0.5))
    panel.set_axis_off()
    for route in routes:
        colour = _LOOKS[graph.holds[route[0]]][2]  # type: ignore[index]
        path = _curve([(x[place], row_of[place]) for place in route])
        panel.add_patch(
            FancyArrowPatch(path=path, arrowstyle="-|>", mutation_scale=8, color=colour)
        )
    for stage, jobs in graph.jobs.items():
        _, fill, edge, line = _LOOKS[graph.holds[stage]]
        box = {"boxstyle": "round", "facecolor": fill, "edgecolor": edge, "linestyle": line}
        text = f"{stage.rule}\n{counted(jobs, 'job')}"
        panel.text(x[stage], row_of[stage], text, ha="center", va="center", size=8, bbox=box)
    keys = [Patch(label=own[0], fc=own[1], ec=own[2], ls=own[3]) for own in _LOOKS.values()]
    figure.legend(handles=keys, loc="outside upper left", ncols=2)
    yield Chart(
        "study-graph",
        "The jobs that made these results",
        "Each box is a rule of the workflow, and its colour says which documents reach it. An "
        "arrow is left out where a longer path joins the same boxes. To see every job, run "
        "snakemake --dag.",
        figure,
    )


def _across(row_of: dict[Place, int], routes: list[list[Place]]) -> dict[Place, float]:
    """Move each place towards those that it is joined to, as far as its row has room."""
    links = [pair for route in routes for pair in pairwise(route)]
    x = dict.fromkeys(row_of, 0.0)
    for turn in range(_ROUNDS):
        for row in sorted(set(row_of.values()), reverse=bool(turn % 2)):
            wanted = {}
            for place in (own for own in row_of if row_of[own] == row):
                near = [x[a] for a, b in links if b == place]
                near += [x[b] for a, b in links if a == place and turn]
                wanted[place] = float(np.mean(near or [0]))
            places = sorted(wanted, key=wanted.__getitem__)
            room = np.array([_BOX if isinstance(own, Stage) else _PASSAGE for own in places])
            least = np.cumsum(room) - room / 2
            shifts = isotonic_regression([wanted[own] for own in places] - least).x
            x |= zip(places, least + shifts, strict=True)
    return x


def _curve(points: list[tuple[float, int]]) -> Path:
    """From under the first box to above the last, upright wherever it passes a row."""
    corners = [(points[0][0], points[0][1] + _HALF_BOX)]
    for (x0, y0), (x1, y1) in pairwise(points):
        corners += [(x0, y0 + 0.5), (x1, y1 - 0.6), (x1, y1 - _HALF_BOX)]
        corners += [(x1, y1), (x1, y1), (x1, y1 + _HALF_BOX)]
    corners = corners[:-3]
    return Path(corners, [Path.MOVETO, *[Path.CURVE4] * (len(corners) - 1)])
