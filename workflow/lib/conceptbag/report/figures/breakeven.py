"""The break-even point against the number of features (Bekkerman et al. 2001)."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from conceptbag.evaluate.study.results import Results
from conceptbag.evaluate.study.tables import UNFAIR
from conceptbag.report.figures.canvas import GREY, Chart, add_legend, panels, series_styles
from conceptbag.report.figures.scales import spread_x
from conceptbag.report.figures.swept import plain_rows
from conceptbag.report.titles import family_titles, learner_titles

_MOST_FAMILIES = 11
_UNFAIR_LINE: dict[str, Any] = {"linestyle": "--", "markerfacecolor": "white"}


def breakeven_by_features(results: Results) -> Iterator[Chart]:
    rows = plain_rows(results).dropna(subset="breakeven")  # empty if no class is scored
    if not (rows.groupby("family")["features"].nunique() > 1).any():
        return
    families, titles = rows["family"].unique()[:_MOST_FAMILIES], family_titles(results.study)
    styles = series_styles({family: titles[family] for family in sorted(families)})
    bounds = results.upper_bounds[results.upper_bounds["family"].isin(styles)]
    learners = {name: own for name, own in learner_titles(results.study).items() if own}
    shape = (math.ceil(len(learners) / 2), min(2, len(learners)))
    figure, axes = panels(1 + 2.3 * shape[0], *shape, sharex=True, sharey=True)
    for panel, learner in zip(axes, learners, strict=False):
        _curves(panel, rows[rows["learner"] == learner], styles, {})
        _curves(panel, bounds[bounds["learner"] == learner], styles, _UNFAIR_LINE)
        panel.set(title=learners[learner], xlabel="features", ylabel="break-even point")
        panel.label_outer()
    for panel in axes[len(learners) :]:
        panel.set_axis_off()
    spread_x(axes[0], rows["features"])
    unfair = {UNFAIR: {"color": GREY, "marker": "o"} | _UNFAIR_LINE} if len(bounds) else {}
    add_legend(figure, styles | unfair)
    warning = " Dashed lines are unfair: upper bounds at threshold zero, tuned on the test set."
    yield Chart(
        "breakeven-against-features",
        "Break-even against the number of features",
        f"The mean of micro precision and recall, with the threshold “{rows['threshold'].iloc[0]}”."
        f"{warning if unfair else ''} After Bekkerman et al. (2001).",
        figure,
    )


def _curves(panel: Axes, rows: pd.DataFrame, styles: dict[str, Any], line: dict[str, Any]) -> None:
    for family, style in styles.items():
        curve = rows[rows["family"] == family].groupby("features")["breakeven"].mean()
        panel.plot(curve.index, curve, **style | line)
