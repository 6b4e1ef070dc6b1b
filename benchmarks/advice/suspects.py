"""How many labels that were changed at random lead suspect_labels.csv, beside cleanlab.

Needs `pip install cleanlab`, and 20news-bydate.tar.gz and banking77.csv.gz in the corpora folder.
Of 3,000 training texts, 90 get another class. A study of the automatic model lists its suspects,
and cleanlab gets that study's held-out probabilities.
"""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from cleanlab.filter import find_label_issues
from cleanlab.rank import get_label_quality_scores
from scipy.special import expit

from benchmarks.shared import corpora, harness
from benchmarks.shared.labelled import Labelled
from conceptbag.evaluate.study.model_folds import mean_probabilities
from conceptbag.evaluate.study.results import Results
from conceptbag.io import layout
from conceptbag.settings.config import parse_config

CORPORA = ("20ng-bydate", "banking77")
DOCUMENTS, CHANGED = 3000, 90
STUDY = {"corpus": "c", "auto": True, "representations": []}


def planted(training: Labelled, seed: int) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    rows = rng.permutation(len(training.texts))[:DOCUMENTS]
    classes, labels = np.unique([training.labels[row][0] for row in rows], return_inverse=True)
    is_changed = rng.permutation(DOCUMENTS) < CHANGED
    labels = (labels + is_changed * rng.integers(1, len(classes), DOCUMENTS)) % len(classes)
    texts = [training.texts[row] for row in rows]
    table = {"text": texts, "label": classes[labels], "is_changed": is_changed}
    return pd.DataFrame(table, pd.Index([f"d{row}" for row in rows], name="id"))


def held_out_probabilities(results: Results) -> dict[str, pd.DataFrame]:
    """Documents by classes: those that the study lists by, and those of each one's own fold."""
    folds, truth = results.folds, next(results.held_out(results.model)).truth
    mean = mean_probabilities(results, truth)
    scores = pd.read_parquet(results.path(layout.PREDICTIONS)).pivot_table("score", "id", "class")
    return {
        "the same scores": pd.DataFrame(mean.toarray(), folds.ids, truth.classes),
        "predictions.parquet": expit(scores),
    }


def cleanlab_orders(scores: pd.DataFrame, given: pd.Series) -> dict[str, Any]:
    labels = scores.columns.get_indexer(given[scores.index])
    scores, labels = scores[labels >= 0], labels[labels >= 0]
    ids, chances, orders = scores.index, scores.to_numpy(float), {}
    for method in ("self_confidence", "normalized_margin"):
        issues = find_label_issues(labels, chances, return_indices_ranked_by=method, n_jobs=1)
        orders[f"issues by {method}"] = ids[issues]
    for method in ("self_confidence", "normalized_margin", "confidence_weighted_entropy"):
        quality = get_label_quality_scores(labels, chances, method=method)
        orders[f"all by {method}"] = ids[np.argsort(quality, kind="stable")]
    return orders


def found_first(table: pd.DataFrame, folder: Path) -> dict[str, int]:
    folder.mkdir(parents=True, exist_ok=True)
    table[["text", "label"]].to_csv(folder / "c.csv")
    corpus = {"path": "c.csv", "text": "text", "labels": "label"}
    config = {"corpora": {"c": corpus}, "studies": {"s": STUDY}}
    harness.run_workflow(config, folder, "s/suspect_labels.csv", "s/predictions.parquet")
    results = Results(folder / "results/s", parse_config(config).studies["s"])
    orders = {"conceptbag": pd.read_csv(results.path(layout.SUSPECTS))["id"]}
    for source, scores in held_out_probabilities(results).items():
        theirs = cleanlab_orders(scores, table["label"])
        orders |= {f"cleanlab on {source}, {name}": ids for name, ids in theirs.items()}
    return {name: table["is_changed"][ids[:CHANGED]].sum() for name, ids in orders.items()}


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--draws", type=int, nargs="+", default=[3, 4, 5], help="their seeds")
    parser.add_argument("--corpus", nargs="+", choices=CORPORA, default=CORPORA)
    asked = parser.parse_args()
    for name in asked.corpus:
        training = corpora.split(name, asked.corpora_dir)[0]
        draws = pd.DataFrame(
            found_first(planted(training, seed), asked.folder / f"{name}-{seed}")
            for seed in asked.draws
        ).T
        print(f"{name}: changed labels among the first {CHANGED}, in each draw")
        print(draws.assign(mean=draws.mean(axis=1).round(1)).to_string(), flush=True)


if __name__ == "__main__":
    main()
