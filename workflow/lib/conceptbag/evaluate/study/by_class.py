"""What a study's page shows of each class."""

from collections import defaultdict

import numpy as np
import pandas as pd

from conceptbag.evaluate.evaluation import Evaluation
from conceptbag.evaluate.study.results import Results, Row
from conceptbag.io import layout
from conceptbag.splitting.folds import SCORED

_MOST_REPRESENTATIONS, _MOST_FAMILIES = 100, 8


def class_figures(results: Results, evaluation: Evaluation, gains: pd.DataFrame) -> pd.DataFrame:
    """The model's counts and `gains` for every class of the corpus, the largest first."""
    table = pd.DataFrame(results.class_sizes.items(), columns=["class", "documents"])
    table["status"] = table["class"].map(results.folds.statuses)
    table = table.merge(evaluation.class_counts.drop(columns="documents"), "left", "class")
    table[["tp", "fp", "fn"]] = table[["tp", "fp", "fn"]].fillna(0).astype(int)
    # As in the study's tables, a class that is not scored has no figures, rather than zeros.
    table.loc[table["status"] != SCORED, ["precision", "recall", "f1"]] = np.nan
    return table.join(gains, "class")


def heat_map(results: Results, classes: list[str]) -> pd.DataFrame:
    """Each class's best F1 with each representation: bag of words first, and then by family."""
    ranked = results.summary.drop_duplicates("representation")
    ranked = pd.concat([ranked[ranked["is_words"]][:1], ranked]).drop_duplicates("representation")
    kept = ranked[:_MOST_REPRESENTATIONS]
    family_rank = dict(zip(kept["representation"], pd.factorize(kept["family"])[0], strict=True))
    swept_order = {name: place for place, name in enumerate(results.representations)}
    columns = sorted(family_rank, key=lambda name: (family_rank[name], swept_order.get(name, 0)))
    scores = results.class_scores[results.class_scores["class"].isin(classes)]
    best = scores.groupby(["class", "representation"])["f1"].max()
    return best.unstack().reindex(index=classes, columns=columns).astype(float)


def best_of_families(results: Results, classes: list[str]) -> dict[str, list[Row]]:
    """For each of some classes, the best candidate of each of its best families."""
    scores = results.class_scores[results.class_scores["class"].isin(classes)]
    best = scores.drop_duplicates(["class", "family"]).groupby("class").head(_MOST_FAMILIES)
    return _by_class(best)


def member_weights(results: Results) -> dict[str, list[Row]]:
    """For each class, the members of the saved automatic model that count, the heaviest first."""
    file = f"{layout.MODEL}/{layout.MODEL_MEMBERS}"
    if not (results.study.auto and results.path(file).exists()):  # of many classes, it has none
        return {}
    table = results.table(file).query("weight > 0")
    return _by_class(table.sort_values("weight", ascending=False, kind="stable"))


def _by_class(table: pd.DataFrame) -> dict[str, list[Row]]:
    rows = defaultdict(list)
    for row in table.to_dict("records"):
        rows[row["class"]].append(row)
    return dict(rows)
