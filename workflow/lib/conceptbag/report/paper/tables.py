"""A study's main tables, cut to what a page holds."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from conceptbag.evaluate.study.results import Results
from conceptbag.evaluate.study.scoring import CANDIDATE
from conceptbag.io import layout
from conceptbag.report.paper.markup import Table
from conceptbag.report.words.wording import MEASURE_TITLES, figure, p_value, signed

_MOST_ROWS, _MOST_FAMILIES, _MOST_PAIRS = 40, 6, 10
_NAME_CHARACTERS = 60
_USUAL = ("micro_f1", "macro_f1", "micro_precision", "micro_recall", "accuracy")
_OF_MANY_CLASSES = ("micro_f1_all_classes", "p_at_1", "p_at_5", "ndcg_at_5", "f1_at_5")
_CANDIDATE_TITLES = [key.capitalize() for key in CANDIDATE]
_TEST_TITLES = ["First", "Second", "Difference", "95% interval", "p", "p, corrected"]


def study_tables(results: Results) -> Iterator[Table]:
    yield _candidates(results)
    if results.classes:
        yield _classes(results)
    if results.study.compare:
        yield from _comparisons(results)


def _cut(count: int, kept: str) -> str:
    return f" These are the {_MOST_ROWS} {kept} of {count:,}." * (count > _MOST_ROWS)


def _class_name(results: Results, label: str) -> str:
    name = results.names.get(label) or label
    return name if len(name) <= _NAME_CHARACTERS else name[: _NAME_CHARACTERS - 3] + "..."


def _candidates(results: Results) -> Table:
    summary, folds = results.table(layout.SUMMARY), results.study.evaluation.fold_count
    measures = _OF_MANY_CLASSES if results.folds.has_many_classes else _USUAL

    def cell(row: Any, key: str) -> str:
        return figure(row[key]) + f" ± {figure(row[f'{key}_sd'])}" * (folds > 1)

    rows = [
        [*(row[key] for key in CANDIDATE), *(cell(row, key) for key in measures)]
        for row in summary[:_MOST_ROWS].to_dict("records")
    ]
    over = f"means ± standard deviations over {folds} folds" if folds > 1 else "on the test set"
    caption = f"The candidates of {results.folder.name}, {over}.{_cut(len(summary), 'best')}"
    header = [*_CANDIDATE_TITLES, *(MEASURE_TITLES[key] for key in measures)]
    return Table(f"{results.folder.name}-candidates", caption, header, rows, 3)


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
        [_class_name(results, label), f"{size:,}", *(figure(f1[label, *own]) for own in candidates)]
        for label, size in sizes[:_MOST_ROWS]
    ]
    settings = "; ".join(
        f"{name} with {learner}, {threshold}" for name, learner, threshold in candidates
    )
    caption = (
        f"F1 of each scored class, for the best candidate of each method: {settings}."
        f"{_cut(len(sizes), 'largest')}"
    )
    header = ["Class", "Documents", *(own[0] for own in candidates)]
    return Table(f"{results.folder.name}-classes", caption, header, rows, 1)


def _test_cells(row: Any) -> list[str]:
    span = "–" if pd.isna(row["p"]) else f"{signed(row['low'])} to {signed(row['high'])}"
    values = [figure(row["first_value"]), figure(row["second_value"]), signed(row["difference"])]
    return [*values, span, p_value(row["p"]), p_value(row["p_corrected"])]


def _comparisons(results: Results) -> Iterator[Table]:
    (overall, by_pair), study = results.named_pairs, results.folder.name
    rows = [
        [
            f"{row['first']} against {row['second']}",
            MEASURE_TITLES[row["measure"]],
            *_test_cells(row),
        ]
        for row in overall[:_MOST_ROWS]
    ]
    tests = sum(pd.notna(row["p"]) for row in overall)
    caption = (
        "The comparisons named beforehand: the first candidate less the second. Holm's correction "
        f"is over {tests:,} tests.{_cut(len(overall), 'first')}"
    )
    yield Table(f"{study}-comparisons", caption, ["Pair", "Measure", *_TEST_TITLES], rows, 2)
    tests = sum(pd.notna(row["p"]) for own in by_pair.values() for row in own)
    for number, ((first, second), own) in enumerate(list(by_pair.items())[:_MOST_PAIRS], 1):
        rows = [
            [_class_name(results, row["class"]), f"{row['documents']:,}", *_test_cells(row)]
            for row in own[:_MOST_ROWS]
        ]
        caption = (
            f"F1 of each class: {first} against {second}. Holm's correction is over the {tests:,} "
            f"tests of all pairs' classes. A class with too few examples has no test."
            f"{_cut(len(own), 'largest')}"
        )
        yield Table(
            f"{study}-pair-{number}", caption, ["Class", "Documents", *_TEST_TITLES], rows, 1
        )


def rank_tables(table: pd.DataFrame, studies: Sequence[str]) -> Iterator[Table]:
    blocks = table.groupby(["measure", "threshold"], sort=False)
    for number, ((measure, threshold), own) in enumerate(blocks, 1):
        rows = [
            [
                row["representation"],
                row["learner"],
                *(f"{figure(row[f'score_{name}'])} ({row[f'rank_{name}']:g})" for name in studies),
                figure(row["mean_rank"], ".2f"),
            ]
            for row in own[:_MOST_ROWS].to_dict("records")
        ]
        caption = f"{MEASURE_TITLES[measure]} (and rank) in each study. Threshold: {threshold}."
        p, critical = own.iloc[0][["friedman_p", "critical_difference"]]
        if pd.notna(p):
            caption += (
                f" The p-value of Friedman's test is {p_value(p)}. By Nemenyi's test, two mean "
                f"ranks differ at the 5% level if they are {critical:.2f} apart."
            )
        header = [*_CANDIDATE_TITLES[:2], *studies, "Mean rank"]
        yield Table(f"ranks-{number}", caption + _cut(len(own), "best"), header, rows, 2)
