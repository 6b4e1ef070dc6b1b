"""Every figure that a study's results allow."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from conceptbag.evaluate.advice.next_steps import NextSteps
from conceptbag.evaluate.errors.tree_mistakes import TreeMistakes
from conceptbag.evaluate.study.graph import study_graph
from conceptbag.evaluate.study.results import Results
from conceptbag.report.figures.breakeven import breakeven_by_features
from conceptbag.report.figures.candidates import best_of_each_family, score_against_time
from conceptbag.report.figures.canvas import Chart
from conceptbag.report.figures.classes import gain_against_size, heat_map_chart, tree_distances
from conceptbag.report.figures.distortion import distortion
from conceptbag.report.figures.graph import graph_chart
from conceptbag.report.figures.learning import learning_curve
from conceptbag.report.figures.prebuilding import prebuilding
from conceptbag.report.figures.sweeps import size_sweeps
from conceptbag.report.figures.tuning import tuning_charts


def study_charts(
    results: Results,
    steps: NextSteps,
    heat: pd.DataFrame,
    over_words: list[Any],
    in_tree: TreeMistakes | None,
) -> Iterator[Chart]:
    """Each part yields nothing if the study did not vary what it shows."""
    yield from learning_curve(steps)
    yield from best_of_each_family(results)
    yield from score_against_time(results)
    yield from heat_map_chart(results, heat)
    yield from gain_against_size(over_words)
    yield from tree_distances(in_tree)
    yield from size_sweeps(results)
    yield from prebuilding(results)
    yield from breakeven_by_features(results)
    yield from tuning_charts(results)
    yield from distortion(results.study)
    yield from graph_chart(study_graph(results))
