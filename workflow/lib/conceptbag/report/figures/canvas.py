"""What all figures share: their look, and their saving as SVG, PDF and PNG."""

import base64
import math
import textwrap
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from conceptbag.evaluate.study.results import Results
from conceptbag.io.layout import is_figure_file
from conceptbag.io.storage import atomic_folder
from conceptbag.report.figures.fonts import use_installed_fonts
from conceptbag.report.titles import family_titles, learner_titles
from conceptbag.settings.study import AUTO, Study

WIDTH = 8.5  # inches
GREY = "#666666"
MEASURES = {"micro_f1": "micro-F1", "macro_f1": "macro-F1"}
_OF_MANY_CLASSES = {"micro_f1_all_classes": "micro-F1 over all classes", "ndcg_at_5": "nDCG@5"}
# Okabe and Ito's colours for colour-blind readers. A marker always goes with the colour.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS = "os^DvPX<>*h"
_PNG_DPI = 200
_LEGEND_COLUMNS, _LEGEND_ROW_INCHES = 3, 0.2
_NAME_CHARACTERS = 30
_STYLE = {
    "font.size": 9,
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e9e9e9",
    "legend.frameon": False,
    "lines.markersize": 5,
    "lines.linewidth": 1.3,
    "text.parse_math": False,  # a label may hold dollar signs
    "svg.fonttype": "none",  # text stays text, so the reader's own fonts show any script
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.hashsalt": "conceptbag",  # the same ids every time
}


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    caption: str
    figure: Figure


@dataclass(frozen=True)
class SavedChart:
    name: str
    title: str
    caption: str
    data_url: str


def drawn_measures(results: Results) -> dict[str, str]:
    """Two columns of the summary with their titles. The first ranks the candidates."""
    return _OF_MANY_CLASSES if results.folds.has_many_classes else MEASURES


def panels(
    height: float, rows: int = 1, columns: int = 1, width: float = WIDTH, **sharing: Any
) -> tuple[Figure, Any]:
    """A figure, and its axes as a flat array."""
    figure = Figure((width, height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **sharing).ravel()


def series_styles(titles: Mapping[str, str]) -> dict[str, dict[str, Any]]:
    """By each series' name. The legend shows its title."""
    looks = zip(titles.items(), cycle(COLOURS), cycle(_MARKERS))
    return {name: {"label": own, "color": c, "marker": m} for (name, own), c, m in looks}


def learner_styles(names: Iterable[str], study: Study) -> dict[str, dict[str, Any]]:
    titles = learner_titles(study) | {AUTO: "automatic model"}
    return series_styles({name: titles[name] for name in names})


def wrapped(name: str) -> str:
    """A long name, as of a union, on several lines, so that it leaves room for the plot."""
    return textwrap.fill(name, _NAME_CHARACTERS)


def family_rows(families: Iterable[str], study: Study) -> tuple[list[str], float]:
    """Each family's title as the name of a row, and the inches that the tallest takes."""
    titles = family_titles(study)
    names = [wrapped(titles[family]) for family in families]
    return names, 0.15 * (1 + max(name.count("\n") for name in names))


def add_legend(figure: Figure, styles: dict[str, dict[str, Any]]) -> None:
    """Above the panels, where a narrow screen shows it."""
    no_line: dict[str, Any] = {"linestyle": "none"}
    handles = [Line2D([], [], **no_line | style) for style in styles.values()]
    names = [wrapped(style.get("label", name)) for name, style in styles.items()]
    rows = math.ceil(len(names) / _LEGEND_COLUMNS) + sum(name.count("\n") for name in names)
    figure.set_figheight(figure.get_figheight() + rows * _LEGEND_ROW_INCHES)
    figure.legend(handles, names, loc="outside upper left", ncols=_LEGEND_COLUMNS, handlelength=2.6)


def save_charts(charts: Iterable[Chart], folder: Path) -> dict[str, SavedChart]:
    """`charts` must be lazy, so that they are drawn in the style that is set here."""
    style = matplotlib.style.context(["default", _STYLE])
    with atomic_folder(folder, is_figure_file) as scratch, style, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        return {chart.name: _save(chart, scratch) for chart in charts}


def fix_layout(figure: Figure) -> None:
    """Lay it out once, or each format would do so again."""
    if layout := figure.get_layout_engine():
        layout.execute(figure)
        figure.set_layout_engine(None)


def _save(chart: Chart, folder: Path) -> SavedChart:
    vector = folder / f"{chart.name}.svg"
    fix_layout(chart.figure)
    chart.figure.savefig(vector, metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))
    use_installed_fonts(chart.figure)
    chart.figure.savefig(vector.with_suffix(".pdf"), metadata={"CreationDate": None})
    chart.figure.savefig(vector.with_suffix(".png"), dpi=_PNG_DPI, pil_kwargs={"compress_level": 3})
    data_url = "data:image/svg+xml;base64," + base64.b64encode(vector.read_bytes()).decode()
    return SavedChart(chart.name, chart.title, chart.caption, data_url)
