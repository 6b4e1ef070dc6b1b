from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from lxml import etree
from matplotlib.figure import Figure

from conceptbag.evaluate.stats.gains import Gain, Verdict
from conceptbag.reduce.random_mapping import RandomMatrix
from conceptbag.report.figures.canvas import panels
from conceptbag.report.figures.classes import gain_against_size
from conceptbag.report.figures.distortion import distortions
from conceptbag.report.figures.fonts import use_installed_fonts
from conceptbag.report.figures.point_names import name_points
from conceptbag.report.figures.prebuilding import prebuilding
from conceptbag.report.figures.sweeps import size_sweeps
from conceptbag.report.figures.tuning import tuning_charts

FIGURES = {
    "best-by-learner",
    "score-against-time",
    "heat-map",
    "gain-against-size",
    "f1-against-k",
    "f1-against-e",
    "f1-against-xi",
    "prebuilding",
    "breakeven-against-features",
    "svm-c",
    "svm-c-gamma",
    "distortion",
    "learning-curve",
}


def svg_text(study, name):
    return " ".join(etree.parse(study.folder / "figures" / f"{name}.svg").getroot().itertext())


@pytest.fixture
def micro_f1(study):
    """Of the linear SVM, at the threshold of the best candidate."""
    summary = pd.read_csv(study.folder / "summary.csv")
    rows = summary[
        (summary["threshold"] == summary["threshold"][0]) & (summary["learner"] == "svm-linear")
    ]
    return rows.set_index("representation")["micro_f1"]


def test_a_full_sweep_gives_every_figure_in_each_form(study, page):
    files = {file.name for file in (study.folder / "figures").iterdir()}
    assert files == {f"{name}.{form}" for name in FIGURES for form in ("svg", "png", "pdf")}
    shown = {figure.get("id").removeprefix("figure-") for figure in page.iter("figure")}
    assert shown == FIGURES - {"heat-map"}  # which the page has as a table


def test_labels_in_figures_are_literal_text(study):
    text = svg_text(study, "heat-map")
    for label in (r"$\frac{1}$ & co", "</table><script>", "=心臓病", "too few examples"):
        assert label in text
    assert not any("mathdefault" in svg_text(study, name) for name in FIGURES)


def test_the_upper_bound_is_marked_in_its_figure(study):
    assert "unfair: tuned on the test set" in svg_text(study, "breakeven-against-features")


@pytest.mark.filterwarnings("error")  # matplotlib warns of each glyph that it lacks
def test_a_png_finds_fonts_and_draws_no_box():
    """The script A is not in the default font, but in another that comes with matplotlib."""
    figure = Figure()
    label = figure.subplots().text(0, 0, "3. Ωж𝒜 \U0010fffd\U0010fffc")
    use_installed_fonts(figure)
    figure.draw_without_rendering()
    assert label.get_text() == "3. Ωж𝒜 …"


def test_a_line_against_k_keeps_to_one_learner_and_one_e(study, micro_f1):
    chart = next(size_sweeps(study))
    panel = next(
        axes for axes in chart.figure.axes if axes.get_title() == "DOR concepts (random mapping)"
    )
    lines = [line.get_xydata().tolist() for line in panel.lines]
    for e in (2, 4):
        assert [[k, micro_f1[f"dor_rm-k{k}-e{e}"]] for k in (20, 40)] in lines


def test_prebuilding_is_set_against_its_own_twin(study, micro_f1):
    (chart,) = prebuilding(study)
    sizes = [f"rm-k{k}-e{e}" for k in (20, 40) for e in (2, 4)]
    expected = sorted(micro_f1[f"dor-pre_{size}"] - micro_f1[f"dor_{size}"] for size in sizes)
    assert sorted(chart.figure.axes[0].lines[1].get_xdata()) == pytest.approx(expected)


def test_the_tuning_figures_show_the_planted_surface(study):
    curves, surface = (chart.figure.axes[0] for chart in tuning_charts(study))
    c, f = curves.lines[0].get_data()
    assert np.allclose(f, c / (c + 1))
    c, gamma = np.array([0.25, 4, 64, 1024])[:, None], np.array([0.01, 0.1, 1, 10, 100])
    assert np.allclose(surface.collections[0].get_array(), c / (c + 1) / (1 + gamma))


def test_gaussian_labels_distort_with_variance_one_over_k():
    assert distortions(RandomMatrix(50, matrix="gaussian")).var() == pytest.approx(1 / 50, rel=0.05)


@pytest.mark.parametrize(
    ("sizes", "places"), [([90, 40, 20], [90, 40, 20]), ([50, 50, 49], [2, 0, 1])]
)
def test_gains_stand_by_size_unless_the_sizes_are_alike(sizes, places):
    gains = [Gain(value, -1, 1, 1, Verdict.NOISE) for value in (0.1, 0.3, 0.2)]
    classes = [SimpleNamespace(documents=s, gain=g) for s, g in zip(sizes, gains, strict=True)]
    (chart,) = gain_against_size(classes)
    marks = {value: place for place, value in chart.figure.axes[0].lines[-1].get_xydata()}
    assert [marks[value] for value in (0.1, 0.3, 0.2)] == places


def test_names_in_a_crowd_cover_no_mark_and_no_other_name():
    figure, (panel,) = panels(3)
    points = [*np.random.default_rng(0).normal(0.5, 0.08, (18, 2)), (0, 0), (1, 1)]
    panel.plot(*zip(*points, strict=True), "o")
    name_points(figure, panel, [(f"tcor-doc_rm-k{row}", *xy) for row, xy in enumerate(points)])
    figure.draw_without_rendering()
    boxes = [name.get_window_extent() for name in panel.texts]
    assert 5 < len(boxes) < len(points)
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert not any(box.count_contains(panel.transData.transform(points)) for box in boxes)
