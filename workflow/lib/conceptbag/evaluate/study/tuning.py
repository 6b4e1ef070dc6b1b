"""The parameters that the searches tried."""

import numpy as np
import pandas as pd

from conceptbag.evaluate.study.results import Results
from conceptbag.learn.fold_models import TRACE_COLUMNS


def tuning_table(results: Results) -> pd.DataFrame:
    """Each point that each scored class's search tried, with its F-measure on the inner folds."""
    reader, parts = results.reader, []
    for representation, learner in results.study.candidates:
        records = results.fitted(representation, learner, ["trace", "grid"])
        for fold, (classes, stored) in enumerate(zip(reader.trained_classes, records, strict=True)):
            trace, params = pd.DataFrame(stored["trace"], columns=TRACE_COLUMNS), {}
            if grid := stored["grid"]:
                params = {"params": [grid[int(place) - 1] for place in trace["C"]], "C": 0.0}
            trace["class"] = np.array(classes, object)[trace["class"].astype(int)]
            key = {"representation": representation, "learner": learner, "fold": fold}
            parts.append(trace.assign(**key)[[*key, *TRACE_COLUMNS]].assign(**params))
    table = pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)
    table["stage"] = np.where(table["stage"] > 0, "fine", "coarse")
    table[["gamma", "J", "C"]] = table[["gamma", "J", "C"]].replace(0, np.nan)
    scored = table["class"].isin(reader.folds.scored_classes)
    return table[scored].astype({"chosen": bool}).reset_index(drop=True)


def coarse_grid_means(tried: pd.DataFrame) -> pd.DataFrame:
    """One candidate's mean F at the best J, with a row for each γ and a column for each C."""
    tried = tried.fillna(0)
    # A grid is scaled to each fold's rows, so its steps are matched by rank, and not by value.
    for parameter in ("gamma", "C"):
        steps = tried.groupby(["fold", "class"])[parameter].rank(method="dense")
        tried[parameter] = tried.groupby(steps)[parameter].transform("median")
    return tried.groupby(["gamma", "C", "J"])["f"].mean().groupby(["gamma", "C"]).max().unstack()
