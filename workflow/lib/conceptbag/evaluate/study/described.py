"""The candidate that a study's next steps describe: the model that it saves, or else its best."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from conceptbag.evaluate.study.scoring import CANDIDATE
from conceptbag.learn.rules.label_bounds import label_bounds
from conceptbag.settings.study import AUTO
from conceptbag.splitting.folds import Folds


def described_candidate(
    has_auto: bool, summary: pd.DataFrame, folds: Folds, beta: float
) -> tuple[str, str, str]:
    """Its representation, learner and threshold."""
    if not has_auto:
        representation, learner, threshold = summary.iloc[0][CANDIDATE]
        return representation, learner, threshold
    return AUTO, AUTO, saved_threshold(summary["threshold"].unique().tolist(), folds, beta)


def saved_threshold(listed: list[str], folds: Folds, beta: float) -> str:
    """The automatic model decides by `tuned`, which a study may list under another name."""
    alike = {
        "tuned": True,
        "top": label_bounds(folds.label_matrix).gives_one and beta == 1,
        "tuned-or-top": all(folds.labels) and beta >= 1,
    }
    return next((name for name, is_same in alike.items() if is_same and name in listed), "tuned")


def best_candidate(summary_file: str) -> tuple[str, str, str]:
    summary = pd.read_csv(summary_file, dtype=str, keep_default_na=False, nrows=1)
    return tuple(summary.iloc[0][CANDIDATE])


def described_files(
    settings: Mapping[str, Any], summary: Sequence[str], models: Sequence[str], folds: Folds
) -> tuple[tuple[str, str, str], Sequence[str]]:
    """The candidate and its folds' models, from a job's inputs. `auto` comes with no summary."""
    if not summary:
        return (
            AUTO,
            AUTO,
            saved_threshold(settings["thresholds"], folds, settings["beta"]),
        ), models
    candidate, count = best_candidate(summary[0]), len(models) // len(settings["candidates"])
    first = count * settings["candidates"].index(list(candidate[:2]))
    return candidate, models[first : first + count]
