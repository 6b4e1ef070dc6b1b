"""How many labels that were changed at random lead suspect_labels.csv, beside cleanlab.

Needs `pip install cleanlab`, and 20news-bydate.tar.gz and banking77.csv.gz in the corpora folder.
Of 3,000 training texts, 90 get another class. A study of the automatic model lists its suspects,
and cleanlab gets that study's held-out probabilities from predictions.parquet.
"""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from cleanlab.filter import find_label_issues
from cleanlab.rank import get_label_quality_scores
from scipy.special import expit

import few
import harness
from indexing import Labelled

CORPORA = ("20ng-bydate", "banking77")
DOCUMENTS, CHANGED = 3000, 90
STUDY = {"corpus": "c", "auto": True, "representations": [], "preprocessing": {"min_words": 0}}


def planted(training: Labelled, seed: int) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    rows = rng.permutation(len(training.texts))[:DOCUMENTS]
    classes, labels = np.unique([training.labels[row][0] for row in rows], return_inverse=True)
    is_changed = rng.permutation(DOCUMENTS) < CHANGED
    labels = (labels + is_changed * rng.integers(1, len(classes), DOCUMENTS)) % len(classes)
    texts = [training.texts[row] for row in rows]
    table = {"text": texts, "label": classes[labels], "is_changed": is_changed}
    return pd.DataFrame(table, pd.Index([f"d{row}" for row in rows], name="id"))


def cleanlab_orders(results: Path, given: pd.Series) -> dict[str, Any]:
    scores = pd.read_parquet(results / "predictions.parquet").pivot_table("score", "id", "class")
    labels, chances = scores.columns.get_indexer(given[scores.index]), expit(scores.to_numpy())
    is_scored = labels >= 0
    ids, labels, chances = scores.index[is_scored], labels[is_scored], chances[is_scored]
    orders = {}
    for method in ("self_confidence", "normalized_margin"):
        issues = find_label_issues(labels, chances, return_indices_ranked_by=method, n_jobs=1)
        orders[f"cleanlab, issues by {method}"] = ids[issues]
    for method in ("self_confidence", "normalized_margin", "confidence_weighted_entropy"):
        quality = get_label_quality_scores(labels, chances, method=method)
        orders[f"cleanlab, all by {method}"] = ids[np.argsort(quality, kind="stable")]
    return orders


def found_first(table: pd.DataFrame, folder: Path) -> dict[str, int]:
    folder.mkdir(parents=True, exist_ok=True)
    table[["text", "label"]].to_csv(folder / "c.csv")
    corpus = {"path": "c.csv", "text": "text", "labels": "label"}
    config = {"corpora": {"c": corpus}, "studies": {"s": STUDY}}
    harness.run_workflow(config, folder, "s/suspect_labels.csv", "s/predictions.parquet")
    results = folder / "results/s"
    orders = {"conceptbag": pd.read_csv(results / "suspect_labels.csv")["id"]}
    orders |= cleanlab_orders(results, table["label"])
    return {name: table["is_changed"][ids[:CHANGED]].sum() for name, ids in orders.items()}


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--draws", type=int, default=3)
    asked = parser.parse_args()
    for name in CORPORA:
        training = few.corpus(name, asked.corpora_dir)[0]
        draws = pd.DataFrame(
            found_first(planted(training, seed), asked.folder / f"{name}-{seed}")
            for seed in range(asked.draws)
        ).T
        print(f"{name}: changed labels among the first {CHANGED}, in each draw")
        print(draws.assign(mean=draws.mean(axis=1).round(1)).to_string(), flush=True)


if __name__ == "__main__":
    main()
