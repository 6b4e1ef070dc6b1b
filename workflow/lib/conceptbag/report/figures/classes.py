"""Figures with a mark for each class, and the mistakes in the MeSH tree."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from conceptbag.evaluate.errors.tree_mistakes import TreeMistakes
from conceptbag.evaluate.stats.gains import Verdict
from conceptbag.evaluate.study.results import Results
from conceptbag.report.figures.canvas import COLOURS, GREY, Chart, add_legend, panels
from conceptbag.report.figures.fonts import class_label
from conceptbag.report.figures.scales import spread_x
from conceptbag.report.titles import representation_titles
from conceptbag.splitting.folds import SCORED

# It darkens steadily, so it reads without colour vision, and in grey print.
HEAT_COLOURS = "YlGnBu"
_SHADES = 21
_MOST_MARKS = 2_000
_LEAST_SIZE_RATIO = 1.25
_CELL_INCHES = 0.15
_LABELS_INCHES = 3.0
_VERDICT_STYLES: dict[str, dict[str, Any]] = {
    Verdict.CLEAR: {"color": COLOURS[0], "marker": "o"},
    Verdict.DOUBTFUL: {"color": COLOURS[4], "marker": "D"},
    Verdict.NOISE: {"color": GREY, "marker": "o", "markerfacecolor": "white"},
    Verdict.UNTESTED: {"color": GREY, "marker": "x"},
}


def heat_shades() -> list[str]:
    """The page's colours for F1 from 0 to 1."""
    return [to_hex(colour) for colour in colormaps[HEAT_COLOURS](np.linspace(0, 1, _SHADES))]


def heat_map_chart(results: Results, heat: pd.DataFrame) -> Iterator[Chart]:
    """Laid out by hand, since measuring hundreds of labels would take seconds."""
    rows, columns = heat.shape
    width, height = max(2.5, columns * _CELL_INCHES), max(0.8, rows * _CELL_INCHES)
    titles = heat.columns.map(representation_titles(results.study))
    top = 0.3 + 0.065 * max(map(len, titles))
    figure = Figure((_LABELS_INCHES + width + 0.9, top + height + 0.15))
    inches = np.tile(figure.get_size_inches(), 2)
    panel = figure.add_axes(tuple([_LABELS_INCHES, 0.15, width, height] / inches))
    bar_height = min(height, 2.0)
    bar = [_LABELS_INCHES + width + 0.15, 0.15 + height - bar_height, 0.12, bar_height]
    image = panel.imshow(heat, HEAT_COLOURS, vmin=0, vmax=1, aspect="auto", interpolation="none")
    figure.colorbar(image, figure.add_axes(tuple(bar / inches)), label="F1")
    panel.set_axis_off()
    beside, above = panel.get_yaxis_transform(), panel.get_xaxis_transform()
    for row, name in enumerate(heat.index):
        size, status = results.class_sizes[name], results.folds.statuses[name]
        label = f"{class_label(row + 1, results.names.get(name) or name)} ({size:,})"
        panel.text(-0.05 / width, row, label, transform=beside, ha="right", va="center", size=7.5)
        if status != SCORED:
            panel.text(0.01, row, status, transform=beside, va="center", size=7, color=GREY)
    for column, name in enumerate(titles):
        place = (column, 1 + 0.05 / height)
        panel.text(*place, name, transform=above, rotation=90, ha="center", va="bottom", size=7.5)
    yield Chart("heat-map", "F1 of each class with each representation", "", figure)


def gain_against_size(over_words: list[Any]) -> Iterator[Chart]:
    gains = [(row.documents, row.gain) for row in over_words]
    shown = f" These are the {_MOST_MARKS:,} largest classes." if len(gains) > _MOST_MARKS else ""
    gains = gains[:_MOST_MARKS]
    if not gains:
        return
    figure, (panel,) = panels(3.4)
    smallest, largest = gains[-1][0], gains[0][0]
    if largest < _LEAST_SIZE_RATIO * smallest:  # the marks would hide one another
        gains = list(enumerate(sorted((gain for _, gain in gains), key=lambda g: -g.value)))
        sizes_text = f"{smallest:,}" + (f" to {largest:,}" if largest > smallest else "")
        panel.set(xticks=[], xlabel=f"classes in order of gain; all have {sizes_text} documents")
    else:
        panel.set_xlabel("documents in the class")
        spread_x(panel, (smallest, largest))
    panel.axhline(0, color="black", linewidth=0.8)
    styles = {v: s for v, s in _VERDICT_STYLES.items() if any(g.verdict == v for _, g in gains)}
    for verdict, style in reversed(styles.items()):
        points = [(size, g.value, g.low, g.high) for size, g in gains if g.verdict == verdict]
        sizes, values, lows, highs = zip(*points, strict=True)
        if verdict != Verdict.UNTESTED:
            panel.vlines(sizes, lows, highs, color=style["color"], alpha=0.35, linewidth=1)
        panel.plot(sizes, values, linestyle="none", **style)
    panel.set_ylabel("F1 gained over bag of words")
    add_legend(figure, styles)
    yield Chart(
        "gain-against-size",
        "The gain against class size",
        "Each mark is a class: the F1 of its best other candidate minus that of its best bag of "
        "words, with the 95% interval. Above the line, the bag of words is worse."
        f"{shown} Compare Täckström (2005), Fig. 7.9.",
        figure,
    )


def tree_distances(mistakes: TreeMistakes | None) -> Iterator[Chart]:
    if mistakes is None or not mistakes.counts.any():
        return
    figure, (panel,) = panels(2.8)
    steps = np.arange(1, len(mistakes.counts))
    panel.bar(steps, mistakes.counts[1:], color=COLOURS[5])
    chance = {"color": "black", "marker": "D", "linestyle": ":"}
    panel.plot(steps, mistakes.by_chance[1:], **chance)
    panel.set(xticks=steps, xlabel="steps to the nearest true heading", ylabel="wrong headings")
    add_legend(figure, {"given": {"color": COLOURS[5], "marker": "s"}, "by chance": chance})
    yield Chart(
        "tree-distance",
        "How far in the tree the mistakes land",
        "One step is a parent or a child; two are a sibling, a grandparent or a grandchild. "
        "After Täckström (2005), §5.4.",
        figure,
    )
