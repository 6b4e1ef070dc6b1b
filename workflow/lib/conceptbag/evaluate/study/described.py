"""The candidate that a study's next steps describe: the model that it saves, or else its best."""

import pandas as pd

from conceptbag.evaluate.study.scoring import CANDIDATE
from conceptbag.learn.rules.label_bounds import label_bounds
from conceptbag.splitting.folds import Folds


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
