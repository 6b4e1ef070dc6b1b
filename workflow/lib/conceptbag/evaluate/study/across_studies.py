"""The candidates that several studies share, side by side, with their mean ranks (Demšar 2006)."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.stats import chi2, studentized_range

from conceptbag.evaluate.study.scoring import CANDIDATE

_LEVEL = 0.05
_MEASURES = ("micro_f1", "macro_f1")


def rank_table(summaries: Mapping[str, pd.DataFrame], leading: Mapping[str, str]) -> pd.DataFrame:
    """A row for each measure, threshold and shared candidate. Ranks are within the first two.

    `leading` names each study's micro-F1. Where no threshold is in all studies, each has that of
    its best candidate.
    """
    thresholds = [set(own["threshold"]) for own in summaries.values()]
    if not set.intersection(*thresholds):
        best = {name: own["threshold"].iloc[0] for name, own in summaries.items()}
        joined = ", ".join(dict.fromkeys(best.values()))
        summaries = {
            name: own[own["threshold"] == best[name]].assign(threshold=joined)
            for name, own in summaries.items()
        }
    parts = []
    for measure in _MEASURES:
        columns = {
            name: own.set_index(CANDIDATE)[leading[name] if measure == "micro_f1" else measure]
            for name, own in summaries.items()
        }
        shared = pd.concat(columns, axis=1, join="inner").dropna()
        for _, scores in shared.groupby("threshold", sort=False):
            parts.append(_ranked(scores).reset_index().assign(measure=measure))
    table = pd.concat(parts, ignore_index=True)
    return table[["measure", *table.columns[:-1]]]


def _ranked(scores: pd.DataFrame) -> pd.DataFrame:
    ranks = scores.round(9).rank(ascending=False)
    candidates, studies = ranks.shape
    # Friedman's statistic, in the form that allows for ties.
    centred = ranks.to_numpy() - (candidates + 1) / 2
    p, critical = np.nan, np.nan
    if centred.any():
        statistic = (candidates - 1) * np.sum(centred.sum(axis=1) ** 2) / np.sum(centred**2)
        p = chi2.sf(statistic, candidates - 1)
    if candidates > 1:
        spread = np.sqrt(candidates * (candidates + 1) / (12 * studies))
        critical = studentized_range.ppf(1 - _LEVEL, candidates, np.inf) * spread
    parts = [ranks.mean(axis=1).rename("mean_rank"), scores.add_prefix("score_")]
    table = pd.concat([*parts, ranks.add_prefix("rank_")], axis=1)
    table = table.assign(friedman_p=p, critical_difference=critical)
    return table.sort_values("mean_rank", kind="stable")
