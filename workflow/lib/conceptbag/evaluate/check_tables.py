"""The tables that `conceptbag evaluate` writes. docs/report.md lists their columns."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from conceptbag.evaluate.assessment import WITH_INTERVALS, Assessment, Interval
from conceptbag.evaluate.model_check import ModelCheck
from conceptbag.evaluate.study.by_examples import band_sums, band_table
from conceptbag.learn.measures import is_hit
from conceptbag.splitting.folds import SCORED

UNKNOWN, BY_NAME, ABSENT = "unknown to the model", "known by name alone", "not in the file"
HARDLY, LOST = "hardly ever found", "lost"
_ON_NEW = ["documents", "f1", "against_f1", "difference", "difference_low", "difference_high"]


def summary_table(check: ModelCheck) -> pd.DataFrame:
    """The first row is the model on all documents."""
    rows = list(_summary_rows(check, check.whole, "all"))
    return pd.DataFrame(
        rows + list(_summary_rows(check, check.on_new, "new") if check.on_new else ())
    )


def _summary_rows(check: ModelCheck, part: Assessment, texts: str) -> Iterator[dict[str, Any]]:
    names, scope = [each.name for each in check.models], {"texts": texts}
    scope_and_size = scope | {"documents": len(part.groups)}
    for role, name, own, spans in zip(
        ("model", "against"), names, part.measures, part.intervals, strict=False
    ):
        yield {"model": name, "role": role} | scope_and_size | _with_bounds(own, spans)
    if part.gains:
        own, theirs = part.measures
        differences = {name: own[name] - theirs[name] for name in own}
        spans = {name: (gain.low, gain.high) for name, gain in part.gains.items()}
        head = {"model": " less ".join(names), "role": "difference"} | scope_and_size
        verdict = {"verdict": str(part.gains["micro_f1"].verdict)}
        lost = {"lost_classes": sum(each.found_by_rival is not None for each in part.failed)}
        yield head | _with_bounds(differences, spans) | verdict | lost


def _with_bounds(values: Mapping[str, float], spans: Mapping[str, Interval]) -> dict[str, float]:
    row = {}
    for name, value in values.items():
        row[name] = value
        if name in WITH_INTERVALS:
            row[f"{name}_low"], row[f"{name}_high"] = spans.get(name, (np.nan, np.nan))
    return row


def class_table(check: ModelCheck) -> pd.DataFrame:
    table, first = _with_differences(check.whole.classes), check.models[0]
    columns, truth = table.index.to_numpy(), first.result.truth
    cases = [~truth.is_scored, ~first.has_class, ~first.has_examples]
    table.insert(2, "status", np.select(cases, [ABSENT, UNKNOWN, BY_NAME], SCORED)[columns])
    table.insert(3, "trained_on", truth.examples[columns] if first.model.origin else np.nan)
    failures = {c.label: HARDLY if c.found_by_rival is None else LOST for c in check.whole.failed}
    table["failure"] = [failures.get(label, "") for label in table["class"]]
    if check.on_new:
        new = _with_differences(check.on_new.classes).filter([*_ON_NEW, "verdict"])
        table = table.join(new.add_suffix("_on_new")).fillna({"documents_on_new": 0})
    if check.names:
        table.insert(1, "name", [check.names.get(label, "") for label in table["class"]])
    return table


def _with_differences(table: pd.DataFrame) -> pd.DataFrame:
    if "gain" not in table:
        return table.copy()
    gains = table["gain"]
    return table.drop(columns="gain").assign(
        difference=[gain.value for gain in gains],
        difference_low=[gain.low for gain in gains],
        difference_high=[gain.high for gain in gains],
        verdict=[str(gain.verdict) for gain in gains],
    )


def next_step_tables(check: ModelCheck) -> dict[str, pd.DataFrame]:
    """By their files' names."""
    steps = check.next_steps
    tables = {"confusions.csv": steps.confusions, "suspect_labels.csv": steps.suspects}
    if len(steps.conflicts):
        tables["conflicting_labels.csv"] = steps.conflicts
    if steps.coverage is not None:
        tables["coverage.csv"] = steps.coverage
    if (accepted := check.accepted_classes) is not None:
        tables["accepted_classes.csv"] = accepted = accepted.copy()
        if check.names:
            accepted.insert(1, "name", [check.names.get(label, "") for label in accepted["class"]])
    return tables


def trained_on_table(check: ModelCheck) -> pd.DataFrame:
    rows = [
        (check.documents.ids[row], each.name)
        for each in check.models
        if each.trained_on is not None
        for row in np.flatnonzero(each.trained_on).tolist()
    ]
    return pd.DataFrame(rows, columns=["id", "model"])


def bands_with_labels(check: ModelCheck) -> pd.DataFrame:
    """The model's results by a class's training examples. Empty if it does not know those."""
    first = check.models[0]
    truth, best = first.result.truth, first.result.best
    in_top = np.bincount(best[is_hit(truth.labels, best)], minlength=len(truth.classes))
    sums = band_sums(truth.examples, check.whole.counts[0], in_top)
    table = band_table({(first.name,): [sums]}, ["model"])
    return table[(table["test_labels"] > 0) & bool(first.model.origin)]
