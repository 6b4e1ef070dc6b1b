"""The rows of the summary that the curves are drawn through."""

from dataclasses import replace

import numpy as np
import pandas as pd

from conceptbag.evaluate.study.results import Results
from conceptbag.represent.kinds.concepts import SummedConcepts


def swept_rows(results: Results) -> pd.DataFrame:
    """With their k, e and xi, at the one threshold that the best of them has."""
    rows = results.summary[results.summary["representation"].isin(results.representations)]
    rows = rows[rows["threshold"].isin(rows["threshold"][:1])]
    own = [results.representations[name] for name in rows["representation"]]
    settings = {key: np.array([r.sizes.get(key) for r in own], float) for key in ("k", "e", "xi")}
    return rows.assign(**settings)


def prebuilt_twins(results: Results) -> dict[str, str]:
    """Each pre-built representation's name, with that of its plain twin in the study."""
    prebuilt = (
        r for r in results.study.representations if isinstance(r, SummedConcepts) and r.prebuild
    )
    twins = {r.name: replace(r, prebuild=False).name for r in prebuilt}
    return {name: twin for name, twin in twins.items() if twin in results.representations}


def plain_rows(results: Results) -> pd.DataFrame:
    """Pre-building has a figure of its own, and would double the panels of the others."""
    rows = swept_rows(results)
    return rows[~rows["representation"].isin(prebuilt_twins(results))]
