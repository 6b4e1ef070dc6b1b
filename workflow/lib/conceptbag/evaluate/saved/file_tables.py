"""The tables that `conceptbag evaluate` writes. docs/reference/result-files.md lists them."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from conceptbag.evaluate.errors.sheets import with_names
from conceptbag.evaluate.evaluation import WITH_INTERVALS, Evaluation
from conceptbag.evaluate.saved.scored_file import ScoredFile
from conceptbag.evaluate.stats.sampling import Interval, gain_columns
from conceptbag.evaluate.study.by_examples import band_sums, band_table
from conceptbag.learn.measures import is_hit

_HARDLY, _LOST = "hardly ever found", "lost"
_ON_NEW = "^(documents|f1|against_f1|difference.*|verdict)$"


def file_tables(file: ScoredFile) -> dict[str, pd.DataFrame | None]:
    """Each table by its file's name, or None if it has nothing to say."""
    steps, accepted = file.next_steps, file.accepted_classes
    summary = [*_summary_rows(file.evaluation, "all")]
    summary += _summary_rows(file.on_new, "new") if file.on_new else []
    return {
        "summary.csv": pd.DataFrame(summary),
        "classes.csv": _class_table(file),
        "confusions.csv": steps.confusions,
        "suspect_labels.csv": steps.suspects,
        "conflicting_labels.csv": steps.conflicts if len(steps.conflicts) else None,
        "coverage.csv": steps.coverage,
        "accepted_classes.csv": None if accepted is None else with_names(accepted, file.names),
        "limits.csv": file.limits,
        "trained_on.csv": None if file.is_new.all() else _trained_on(file),
    }


def _summary_rows(evaluation: Evaluation, texts: str) -> Iterator[dict[str, Any]]:
    names = [result.representation for result in evaluation.results]
    scope, roles = {"texts": texts, "documents": evaluation.size}, ("model", "against")
    for at, (name, role) in enumerate(zip(names, roles, strict=False)):
        figures = _with_bounds(evaluation.measures[at], evaluation.intervals[at])
        yield {"model": name, "role": role} | scope | figures
    if gains := evaluation.gains:
        own, theirs = evaluation.measures
        differences = {name: own[name] - theirs[name] for name in own}
        spans = {name: (gain.low, gain.high) for name, gain in gains.items()}
        head = {"model": " less ".join(names), "role": "difference"} | scope
        verdict = {"verdict": str(gains["micro_f1"].verdict)}
        lost = {"lost_classes": sum(each.found_by_rival is not None for each in evaluation.failed)}
        yield head | _with_bounds(differences, spans) | verdict | lost


def _with_bounds(values: Mapping[str, float], spans: Mapping[str, Interval]) -> dict[str, float]:
    row = {}
    for name, value in values.items():
        row[name] = value
        if name in WITH_INTERVALS:
            row[f"{name}_low"], row[f"{name}_high"] = spans.get(name, (np.nan, np.nan))
    return row


def _class_table(file: ScoredFile) -> pd.DataFrame:
    table, first = _with_differences(file.evaluation), file.models[0]
    examples = first.result.truth.examples[table.index]
    table.insert(2, "status", first.statuses[table.index])
    table.insert(3, "trained_on", examples if first.model.origin else np.nan)
    failed = file.evaluation.failed
    failures = {each.label: _HARDLY if each.found_by_rival is None else _LOST for each in failed}
    table["failure"] = [failures.get(label, "") for label in table["class"]]
    if file.on_new:
        new = _with_differences(file.on_new).filter(regex=_ON_NEW)
        table = table.join(new.add_suffix("_on_new")).fillna({"documents_on_new": 0})
    return with_names(table, file.names)


def _with_differences(evaluation: Evaluation) -> pd.DataFrame:
    table = evaluation.classes.drop(columns="mean_f1")
    if "gain" not in table:
        return table
    differences = gain_columns(table.pop("gain"), "difference")
    return table.join(differences.set_index(table.index))


def _trained_on(file: ScoredFile) -> pd.DataFrame:
    rows = [(own, each.name) for each in file.models for own in file.trained_ids(each)]
    return pd.DataFrame(rows, columns=["id", "model"])


def by_examples(file: ScoredFile) -> pd.DataFrame:
    """The model's results by a class's training examples. Empty if it does not know those."""
    first = file.models[0]
    truth, best = first.result.truth, first.result.best
    in_top = np.bincount(best[is_hit(truth.labels, best)], minlength=len(truth.classes))
    sums = band_sums(truth.examples, file.evaluation.counts[0], in_top)
    table = band_table({(first.name,): [sums]}, ["model"])
    return table[(table["test_labels"] > 0) & bool(first.model.origin)]
