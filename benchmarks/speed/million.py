"""Words, a mapped DOR and the automatic model on a million short texts, with the default search.

Each text joins the halves of two Ohsumed sentences from abstracts of one class, which is its label.
The run goes from the CSV file to summary.csv, with a fifth of the texts held out. The peer is one
fit of a tf-idf LinearSVC.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.shared import harness
from benchmarks.speed.growth import CORPUS, RANDOM, peer_seconds, sentences_by_class
from conceptbag.io.jobs import logged_cost


def short_texts(corpus_file: Path, count: int) -> pd.DataFrame:
    pools, rng = sentences_by_class(corpus_file), np.random.default_rng(0)
    total, parts = sum(map(len, pools.values())), []
    for name, sentences in pools.items():
        words = [sentence.split() for sentence in sentences]
        starts = np.array([" ".join(own[: len(own) // 2]) + " " for own in words], object)
        ends = np.array([" ".join(own[len(own) // 2 :]) for own in words], object)
        size = count * len(sentences) // total + 1
        texts = rng.choice(starts, size) + rng.choice(ends, size)
        parts.append(pd.DataFrame({"title": "", "text": texts, "labels": name}))
    return pd.concat(parts).sample(count, random_state=0)


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--texts", type=int, default=1_000_000)
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    folder.mkdir(parents=True)  # an old folder would hold finished work
    config = harness.shipped_config("benchmarks.yaml", arguments.corpora_dir)
    harness.run_workflow(config, folder, f"corpora/{CORPUS}.parquet")
    table = short_texts(folder / f"results/corpora/{CORPUS}.parquet", arguments.texts)
    table.to_csv(folder / "texts.csv", index=False)
    study = {
        "corpus": "texts",
        "preprocessing": {"min_documents": 3},
        "evaluation": {"split": "holdout"},
        "representations": [{"kind": "bow"}, RANDOM],
        "thresholds": "top",
        "auto": True,
    }
    corpus = {"path": "texts.csv", "text": "text", "labels": "labels"}
    config = {"corpora": {"texts": corpus}, "studies": {"s": study}}
    ours = harness.run_workflow(config, folder, "s/summary.csv")
    logs = sorted((folder / "results").glob("*/logs/**/*.log"))
    harness.show([{"job": log.relative_to(folder)} | logged_cost(log) for log in logs])
    theirs, peak = peer_seconds(table), harness.peak_megabytes(folder)
    harness.show([{"seconds": ours, "peak_mb": peak, "peer": theirs, "ratio": ours / theirs}])


if __name__ == "__main__":
    main()
