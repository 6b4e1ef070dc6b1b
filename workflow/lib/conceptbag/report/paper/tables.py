"""A study's main tables, cut to what a page holds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd

from conceptbag.evaluate.study.results import Results
from conceptbag.evaluate.study.scoring import CANDIDATE
from conceptbag.io import layout
from conceptbag.report.paper.pages import Table
from conceptbag.report.titles import (
    THRESHOLD_TITLES,
    candidate_title,
    capitalised,
    learner_titles,
    representation_titles,
)
from conceptbag.report.words.wording import MEASURE_TITLES, figure, p_value

_MOST_ROWS, _MOST_FAMILIES, _MOST_PAIRS = 60, 6, 10
_NAME_CHARACTERS = 60
_USUAL = ("micro_f1", "macro_f1", "micro_precision", "micro_recall", "accuracy")
# With one label a text, and the top class given, these all equal micro-F1.
_LIKE_ACCURACY, _OF_ONE_LABEL = _USUAL[2:], _USUAL[:2]
_OF_MANY_CLASSES = ("micro_f1_all_classes", "p_at_1", "p_at_5", "ndcg_at_5", "f1_at_5")
_TEST_TITLES = ["A", "B", "A − B", "95% CI", "p", "Holm p"]


def study_tables(results: Results) -> Iterator[Table]:
    yield _candidates(results)
    if results.classes:
        yield _classes(results)
    if results.study.compare:
        yield from _comparisons(results)


def _cut(count: int, kept: str) -> str:
    return f" The {kept} {_MOST_ROWS} of {count:,} rows are shown." * (count > _MOST_ROWS)


def _class_name(results: Results, label: str) -> str:
    name = results.names.get(label) or label
    return name if len(name) <= _NAME_CHARACTERS else name[: _NAME_CHARACTERS - 3] + "..."


def _points(share: float, sign: str = "") -> str:
    """A signed figure keeps its sign at 0.0, which tells on which side an interval ends."""
    return figure(round(100 * share, 9) + 0.0, f"{sign}.1f")


def _under_headings(rows: Mapping[str, list[list[str]]]) -> list[list[str]]:
    return [row for heading, own in rows.items() for row in ([heading], *own)]


def _candidates(results: Results) -> Table:
    summary, folds = results.table(layout.SUMMARY), results.study.evaluation.fold_count
    measures: Sequence[str] = _OF_MANY_CLASSES if results.folds.has_many_classes else _USUAL
    if measures == _USUAL and np.allclose(summary[list(_LIKE_ACCURACY)], summary[["micro_f1"]]):
        measures = _OF_ONE_LABEL
    headings, learners = representation_titles(results.study), learner_titles(results.study)

    def cell(row: Any, key: str) -> str:
        return _points(row[key]) + f" ± {_points(row[f'{key}_sd'])}" * (folds > 1)

    rows = defaultdict(list)
    for row in summary[:_MOST_ROWS].to_dict("records"):
        parts = learners[row["learner"]], THRESHOLD_TITLES[row["threshold"]]
        name = ", ".join(filter(None, parts))
        cells = (cell(row, key) for key in measures)
        rows[headings[row["representation"]]].append([capitalised(name), *cells])
    over = f"mean ± standard deviation over {folds} folds" if folds > 1 else "on the test set"
    averaged = " Precision and recall are micro-averaged." * (measures == _USUAL)
    averaged += " Micro-F1 equals precision, recall and accuracy." * (measures == _OF_ONE_LABEL)
    caption = (
        f"Results on the corpus {results.study.corpus}, in per cent ({over}).{averaged}"
        f"{_cut(len(summary), 'best')}"
    )
    header = ["Method", *(MEASURE_TITLES[key] for key in measures)]
    return Table(f"{results.folder.name}-candidates", caption, header, _under_headings(rows))


def _classes(results: Results) -> Table:
    """Each column is one candidate, so that no class's figure is the best of many."""
    summary = results.table(layout.SUMMARY)
    families = [
        r and (r.family or r.name) for r in map(results.representations.get, summary[CANDIDATE[0]])
    ]
    best = summary[~pd.Series(families).duplicated()][:_MOST_FAMILIES]
    candidates = list(best[CANDIDATE].itertuples(index=False, name=None))
    f1 = results.class_scores.set_index(["class", *CANDIDATE])["f1"].to_dict()
    scored = set(results.classes)
    sizes = [(label, size) for label, size in results.class_sizes.items() if label in scored]
    rows = [
        [_class_name(results, label), f"{size:,}", *(_points(f1[label, *c]) for c in candidates)]
        for label, size in sizes[:_MOST_ROWS]
    ]
    letters = ascii_uppercase[: len(candidates)]
    key = " ".join(
        f"{letter}: {candidate_title(results.study, *own)}."
        for letter, own in zip(letters, candidates, strict=True)
    )
    caption = (
        f"F1 of each class of {results.study.corpus} in per cent, for the best configuration of "
        f"each method; n is the class's number of documents. {key}{_cut(len(sizes), 'largest')}"
    )
    return Table(f"{results.folder.name}-classes", caption, ["Class", "n", *letters], rows)


def _test_cells(row: Any) -> list[str]:
    low, high, difference = (_points(row[key], "+") for key in ("low", "high", "difference"))
    span = "–" if pd.isna(row["p"]) else f"{low} to {high}"
    values = [_points(row["first_value"]), _points(row["second_value"]), difference]
    return [*values, span, p_value(row["p"]), p_value(row["p_corrected"])]


def _comparisons(results: Results) -> Iterator[Table]:
    (overall, by_pair), study = results.named_pairs, results.folder.name
    corpus = results.study.corpus

    def sides(*pair: str) -> str:
        first, second = (candidate_title(results.study, *side.split("/")) for side in pair)
        return f"A: {first}. B: {second}."

    by_sides = defaultdict(list)
    for row in overall[:_MOST_ROWS]:
        cells = [MEASURE_TITLES[row["measure"]], *_test_cells(row)]
        by_sides[sides(row["first"], row["second"])].append(cells)
    tests = sum(pd.notna(row["p"]) for row in overall)
    caption = (
        f"The planned comparisons on {corpus}, in per cent, with the 95% confidence interval (CI) "
        f"of each difference. Holm's correction is over {tests:,} tests."
        f"{_cut(len(overall), 'first')}"
    )
    header = ["Measure", *_TEST_TITLES]
    yield Table(f"{study}-comparisons", caption, header, _under_headings(by_sides))
    tests = sum(pd.notna(row["p"]) for own in by_pair.values() for row in own)
    for number, (pair, own) in enumerate(list(by_pair.items())[:_MOST_PAIRS], 1):
        rows = [
            [_class_name(results, row["class"]), f"{row['documents']:,}", *_test_cells(row)]
            for row in own[:_MOST_ROWS]
        ]
        caption = (
            f"F1 of each class of {corpus} in per cent; n is its number of documents. "
            f"{sides(*pair)} Holm's correction is over the {tests:,} tests of classes in all "
            "planned comparisons. A class with too few examples was not tested."
            f"{_cut(len(own), 'largest')}"
        )
        yield Table(f"{study}-pair-{number}", caption, ["Class", "n", *_TEST_TITLES], rows)


def rank_tables(
    table: pd.DataFrame, studies: Sequence[str], titles: Mapping[str, Mapping[str, str]]
) -> Iterator[Table]:
    """`titles` has those of the representations and learners, under the name of each column."""
    blocks = table.groupby(["measure", "threshold"], sort=False)
    for number, ((measure, threshold), own) in enumerate(blocks, 1):
        rows = [
            [
                ", ".join(filter(None, (titles[key][row[key]] for key in CANDIDATE[:2]))),
                *(f"{_points(row[f'score_{name}'])} ({row[f'rank_{name}']:g})" for name in studies),
                figure(row["mean_rank"], ".2f"),
            ]
            for row in own[:_MOST_ROWS].to_dict("records")
        ]
        rules = "; ".join(THRESHOLD_TITLES[name] for name in threshold.split(", "))
        caption = f"{MEASURE_TITLES[measure]} in per cent (and rank) in each study. Rule: {rules}."
        p, critical = own.iloc[0][["friedman_p", "critical_difference"]]
        if pd.notna(p):
            caption += (
                f" The p-value of Friedman's test is {p_value(p)}. By Nemenyi's test, two mean "
                f"ranks differ at the 5% level if they are {critical:.2f} apart."
            )
        header = ["Method", *studies, "Mean rank"]
        yield Table(f"ranks-{number}", caption + _cut(len(own), "best"), header, rows)
