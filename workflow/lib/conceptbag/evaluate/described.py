"""The candidate that a study's next steps describe: the model that it saves, or else its best."""

import pandas as pd

from conceptbag.evaluate.folds import Folds
from conceptbag.evaluate.scoring import CANDIDATE
from conceptbag.settings.study import AUTO
from conceptbag.storage import PathLike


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
        "top": folds.one_label_each and beta == 1,
        "tuned-or-top": all(folds.labels) and beta >= 1,
    }
    return next((name for name, is_same in alike.items() if is_same and name in listed), "tuned")


def read_summary(path: PathLike) -> pd.DataFrame:
    return pd.read_csv(path, usecols=CANDIDATE, dtype=str, keep_default_na=False)
