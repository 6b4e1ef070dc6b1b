"""The time and memory that each candidate took, from its jobs' logs."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from conceptbag.io.jobs import logged_cost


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
