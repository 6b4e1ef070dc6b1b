"""How an SVM's F-measure depends on C and γ (Täckström 2005, Fig. 7.6)."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from conceptbag.evaluate.study.results import Results
from conceptbag.evaluate.study.tuning import coarse_grid_means
from conceptbag.io import layout
from conceptbag.report.figures.canvas import Chart, add_legend, panels, series_styles
from conceptbag.report.figures.classes import HEAT_COLOURS
from conceptbag.report.figures.scales import spread_x
from conceptbag.report.titles import candidate_title

_MOST_CURVES = 6
_CAPTION = (
    "Each point is the F-measure at threshold zero in the coarse search, averaged over classes and "
    "folds. Read the shape and not the height, which is too high where features were selected "
    "with the same labels. After Täckström (2005), Fig. 7.6."
)


def tuning_charts(results: Results) -> Iterator[Chart]:
    label = f"mean F{results.study.evaluation.beta:g} of the classes"
    kinds = {learner.name: learner.kind for learner in results.study.learners}
    best = results.summary.drop_duplicates(["family", "learner"])
    ranked = [(r, name, kinds.get(name)) for r, name in best[["representation", "learner"]].values]
    linear = [(r, name) for r, name, kind in ranked if kind in ("svm-linear", "svm-poly")]
    radial = [(r, name) for r, name, kind in ranked if kind == "svm-rbf"]
    shown = linear[:_MOST_CURVES]
    grids = {candidate_title(results.study, *own): _coarse_grid(results, *own) for own in shown}
    if curves := {name: grid for name, grid in grids.items() if grid.size > 1}:
        yield _curves(curves, label)
    if radial and (grid := _coarse_grid(results, *radial[0])).size > 1:
        yield _surface(grid, candidate_title(results.study, *radial[0]), label)


def _coarse_grid(results: Results, representation: str, learner: str) -> pd.DataFrame:
    wanted = {"representation": representation, "learner": learner, "stage": "coarse"}
    tried = pd.read_parquet(
        results.path(layout.TUNING),
        columns=["fold", "class", "gamma", "J", "C", "f"],
        filters=[(column, "==", value) for column, value in wanted.items()],
    )
    return coarse_grid_means(tried)


def _curves(grids: dict[str, pd.DataFrame], label: str) -> Chart:
    figure, (panel,) = panels(3)
    styles = series_styles({title: title for title in grids})
    for name, grid in grids.items():
        panel.plot(grid.columns, grid.iloc[0], **styles[name])
    panel.set(xlabel="C", ylabel=label)
    spread_x(panel, (c for grid in grids.values() for c in grid.columns))
    add_legend(figure, styles)
    return Chart("svm-c", "The SVM's C", _CAPTION, figure)


def _surface(grid: pd.DataFrame, title: str, label: str) -> Chart:
    figure, (panel,) = panels(3)
    values = grid.to_numpy().T
    mesh = panel.pcolormesh(values, cmap=HEAT_COLOURS, vmin=0, vmax=1)
    for (row, column), f in np.ndenumerate(values):
        ink = "white" if f > 0.55 else "black"
        panel.text(column + 0.5, row + 0.5, f"{f:.2f}", ha="center", va="center", color=ink)
    for axis, steps in ((panel.xaxis, grid.index), (panel.yaxis, grid.columns)):
        axis.set_ticks(np.arange(len(steps)) + 0.5, [f"{step:.4g}" for step in steps])
    panel.set(title=title, xlabel="γ", ylabel="C")
    panel.grid(visible=False)
    figure.colorbar(mesh, label=label)
    return Chart("svm-c-gamma", "The RBF kernel's C and γ", _CAPTION, figure)
