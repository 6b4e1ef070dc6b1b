"""The time and memory that each candidate took, from its jobs' logs."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from conceptbag.evaluate.study.results import Results
from conceptbag.io import layout
from conceptbag.io.jobs import logged_cost
from conceptbag.represent.steps import Step, with_their_needs
from conceptbag.represent.stored import WordTable


def cost_table(results: Results) -> pd.DataFrame:
    """Seconds summed over folds. Work that candidates share counts in full for each."""
    rows = []
    for name, learner in results.study.candidates:
        needs = with_their_needs(filter(None, [results.representations.get(name)]))
        steps = [need.artifact for need in needs if isinstance(need, Step)]
        words = [need.name for need in needs if isinstance(need, WordTable)]
        steps += [layout.fill(layout.WORD_VECTORS, vectors=each) for each in words]
        key = {"representation": name, "learner": learner}
        costs = {
            "representation": _costs(results, steps),
            "learner": _costs(results, [layout.MODELS, layout.TEST_SCORES], **key),
        }
        seconds = {f"{stage}_seconds": sum(c["seconds"] for c in costs[stage]) for stage in costs}
        peak = np.max([cost["peak_mb"] for stage in costs.values() for cost in stage])
        rows.append(key | seconds | {"seconds": sum(seconds.values()), "peak_mb": peak})
    return pd.DataFrame(rows)


def _costs(results: Results, patterns: Iterable[str], **names: str) -> list[dict[str, float]]:
    """Of each job that made such a file, in any fold."""
    logs = (log for own in patterns for log in results.fold_files(layout.log_of(own), **names))
    return list(map(logged_cost, dict.fromkeys(logs)))
