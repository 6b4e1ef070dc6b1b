"""Would more labels help? A model's figures by the share of the training part that it had."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from conceptbag.arrays.labels import sparse_labels
from conceptbag.arrays.matrices import Matrix
from conceptbag.artifacts import load_record
from conceptbag.evaluate.advice.next_steps import nearest_half
from conceptbag.evaluate.errors.sheets import with_names
from conceptbag.evaluate.stats.hierarchy import Hierarchy
from conceptbag.evaluate.stats.sampling import (
    Sampled,
    class_gains,
    document_ratios,
    f1_averages,
    gain_columns,
)
from conceptbag.evaluate.study.results import Results
from conceptbag.evaluate.study.scoring import StudyScores
from conceptbag.evaluate.study.tables import summarise
from conceptbag.io import layout


class _Point(NamedTuple):
    row: pd.DataFrame  # of the table
    decisions: Matrix  # tested documents by scored classes
    over_all_classes: Sampled  # its micro-F1


def curve_tables(results: Results) -> tuple[pd.DataFrame, pd.DataFrame]:
    """learning_curve.csv and learning_curve_classes.csv, from the first repeat.

    Every point meets the same resamples of the same test documents, so gains are paired.
    """
    results, points = results.first_repeat, []
    for share in results.study.curve_shares:
        files = results.fold_files(layout.CURVE_SCORES, share=share)
        sizes = [load_record(file, ["documents"])["documents"] for file in files]
        if all(sizes):
            points.append(_point(results, share, sizes))
    points.append(_point(results, 1.0, list(map(len, results.reader.training))))
    table = _overall(results, points)
    return table, _by_class(results, points, table)


def _point(results: Results, share: float, sizes: list[int]) -> _Point:
    """`sizes` has each fold's number of training documents."""
    model, threshold, beta = results.model, results.model.threshold, results.study.evaluation.beta
    statuses, hierarchy = results.folds.statuses, Hierarchy.of(results.vocabulary)
    scores = StudyScores(results.held_out(model, share), statuses, [threshold], beta, hierarchy)
    row = summarise(scores.by_fold())
    row.insert(3, "share", share)
    row.insert(4, "documents", round(np.mean(sizes)))
    given = results.stacked(fold.decisions(threshold) for fold in results.held_out(model, share))
    ratios = document_ratios(results.held_out(model, share), threshold, results.drawing)
    return _Point(row, given, ratios["micro_f1_all_classes"])


def _overall(results: Results, points: list[_Point]) -> pd.DataFrame:
    table, figures = pd.concat([point.row for point in points], ignore_index=True), {}
    if results.classes:
        systems = [point.decisions for point in points]
        averages = f1_averages(results.truth, systems, results.drawing)
        figures = {name: [own[name] for own in averages] for name in averages[0]}
    figures["micro_f1_all_classes"] = [point.over_all_classes for point in points]
    for name, own in figures.items():
        table[[f"{name}_low", f"{name}_high"]] = [each.interval() for each in own]
    *smaller, whole = figures[results.folds.leading_measure]
    return table.join(gain_columns(map(whole.over, smaller), "gain"))


def _by_class(results: Results, points: list[_Point], curve: pd.DataFrame) -> pd.DataFrame:
    """What each scored class gained from about half of the documents to all of them.

    The surest gain is first, so that a small class's luck does not lead.
    """
    if len(points) == 1 or not results.classes:
        empty = pd.DataFrame(columns=["class", "documents", "share", "f1_before", "f1"])
        return empty.join(gain_columns([], "gain"))
    half = nearest_half(curve[:-1])
    systems = [points[-1].decisions, points[half.name].decisions]
    gains = class_gains(results.truth, systems, results.drawing)
    table = pd.DataFrame({"class": results.classes}).assign(
        documents=sparse_labels(results.folds.labels, results.classes).sum(axis=0),
        share=half["share"],
        f1_before=gains["against_f1"],
        f1=gains["mean_f1"],
    )
    table = with_names(table, results.names).join(gain_columns(gains["gain"], "gain"))
    return table.sort_values(["gain_low", "gain"], ascending=False, kind="stable")
