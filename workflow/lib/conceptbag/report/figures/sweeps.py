"""F1 against the settings that a study swept: k, e and ξ."""

import math
from collections.abc import Iterator
from itertools import cycle
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from conceptbag.evaluate.study.results import Results
from conceptbag.report.figures.canvas import (
    GREY,
    Chart,
    add_legend,
    drawn_measures,
    learner_styles,
    panels,
    wrapped,
)
from conceptbag.report.figures.scales import spread_x
from conceptbag.report.figures.swept import plain_rows
from conceptbag.report.titles import family_titles

_MOST_FAMILIES = 9
_COLUMNS = 3
_MOST_TICKS = 6
_DASHES = ("-", "--", ":", "-.", (0, (6, 1, 1, 1, 1, 1)))
_WORDS_LINE: dict[str, Any] = {"color": "#b0b0b0", "linestyle": "-", "linewidth": 3}
_SWEEPS = {
    "k": ("k", "dimensions", "Fig. 7.2 and 7.3"),
    "e": ("e", "non-zeros in a random label", "Fig. 7.2 and 7.3"),
    "xi": ("ξ", "share of the features kept", "Fig. 7.1"),
}


def size_sweeps(results: Results) -> Iterator[Chart]:
    rows = plain_rows(results)
    for setting in _SWEEPS:
        curves = rows.dropna(subset=setting)
        curves = curves.assign(variant=_variants(curves, setting))
        varied = curves[curves.groupby(["family", "variant"])[setting].transform("nunique") > 1]
        if len(varied):
            yield _sweep(results, varied, setting, rows[rows["is_words"]])


def _variants(rows: pd.DataFrame, setting: str) -> list[str]:
    """What tells apart a learner's lines in a panel. As e grows with k, its rank stands for it."""
    if setting == "e":
        return [f"k = {k:g}" for k in rows["k"]]
    ranks = rows.groupby(["family", setting])["e"].rank(method="dense")
    if not (ranks > 1).any():
        return [""] * len(rows)
    names = {1: "smallest e", 2: "next e"}
    return ["" if math.isnan(r) else names.get(r, f"e number {r:g}") for r in ranks]


def _sweep(results: Results, rows: pd.DataFrame, setting: str, words: pd.DataFrame) -> Chart:
    symbol, meaning, source = _SWEEPS[setting]
    families = sorted(rows["family"].unique()[:_MOST_FAMILIES])
    styles = learner_styles((learner.name for learner in results.study.learners), results.study)
    titles = family_titles(results.study)
    variants = rows.sort_values(["k", "e"])["variant"].unique()
    dashes = dict(zip(filter(None, variants), cycle(_DASHES)))
    # Micro-F1 stands above macro-F1, unless one family leaves room for both in a row.
    columns = min(_COLUMNS, len(families))
    bands = math.ceil(len(families) / columns)
    shape = (1, 2) if columns == 1 else (2 * bands, columns)
    figure, axes = panels(0.4 + 2.2 * shape[0], *shape, sharey=True)
    unused = set(axes)
    for place, family in enumerate(families):
        for level, (measure, label) in enumerate(drawn_measures(results).items()):
            panel = axes[(2 * (place // columns) + level) * columns + place % columns]
            unused.remove(panel)
            _curves(panel, rows[rows["family"] == family], setting, measure, styles, dashes)
            if len(words):
                panel.axhline(words[measure].max(), zorder=1, **_WORDS_LINE)
            panel.set(
                title=wrapped(titles[family]),
                xlabel=symbol,
                ylabel="" if place % columns else label,
            )
    for panel in unused:
        panel.set_axis_off()
    lines = {name: {"color": GREY, "linestyle": dash} for name, dash in dashes.items()}
    add_legend(figure, styles | lines | ({"best bag of words": _WORDS_LINE} if len(words) else {}))
    return Chart(
        f"f1-against-{setting}",
        f"F1 against {symbol}, the {meaning}",
        f"With the threshold “{rows['threshold'].iloc[0]}”. Bars reach one standard deviation over "
        f"folds, and seeds are averaged. After Täckström (2005), {source}.",
        figure,
    )


def _curves(
    panel: Axes, rows: pd.DataFrame, setting: str, measure: str, styles: Any, dashes: Any
) -> None:
    means = rows.groupby(["learner", "variant", setting])[[measure, f"{measure}_sd"]].mean()
    for (learner, variant), curve in means.groupby(["learner", "variant"]):
        sizes, (mean, spread) = curve.index.get_level_values(setting), curve.to_numpy().T
        panel.plot(
            sizes, mean, linestyle=dashes.get(variant, "-"), markersize=3.5, **styles[learner]
        )
        panel.vlines(sizes, mean - spread, mean + spread, styles[learner]["color"], alpha=0.4)
    spread_x(panel, rows[setting])
    if panel.get_xscale() == "linear" and rows[setting].nunique() <= _MOST_TICKS:
        panel.set_xticks(rows[setting].unique())
