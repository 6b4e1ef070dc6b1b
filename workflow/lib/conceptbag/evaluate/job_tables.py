"""What the model jobs tried, and what they cost."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from conceptbag.artifacts import load_record
from conceptbag.jobs import logged_cost
from conceptbag.learn.fold_models import TRACE_COLUMNS


def tuning_table(
    candidates: Sequence[Sequence[str]], model_files: Sequence[str], classes: list[str]
) -> pd.DataFrame:
    """Each point that each search tried, with its F-measure on the inner folds."""
    folds, parts = len(model_files) // len(candidates), []
    for number, path in enumerate(model_files):
        representation, learner = candidates[number // folds]
        trace = pd.DataFrame(load_record(path, only=["trace"])["trace"], columns=TRACE_COLUMNS)
        key = {"representation": representation, "learner": learner, "fold": number % folds}
        parts.append(trace.assign(**key)[[*key, *TRACE_COLUMNS]])
    table = pd.concat(parts, ignore_index=True)
    table["class"] = np.array(classes, object)[table["class"].astype(int)]
    table["stage"] = np.where(table["stage"] > 0, "fine", "coarse")
    table[["gamma", "J", "C"]] = table[["gamma", "J", "C"]].replace(0, np.nan)
    return table.astype({"chosen": bool})


def cost_table(
    candidates: Sequence[Sequence[str]], logs: Sequence[Mapping[str, Sequence[str]]]
) -> pd.DataFrame:
    """Seconds summed over folds. Work that candidates share counts in full for each."""
    rows = []
    for (representation, learner), stages in zip(candidates, logs, strict=True):
        costs = {stage: [logged_cost(log) for log in paths] for stage, paths in stages.items()}
        seconds = {f"{stage}_seconds": sum(c["seconds"] for c in costs[stage]) for stage in costs}
        peak = np.max([cost["peak_mb"] for stage in costs.values() for cost in stage])
        key = {"representation": representation, "learner": learner}
        rows.append(key | seconds | {"seconds": sum(seconds.values()), "peak_mb": peak})
    return pd.DataFrame(rows)
