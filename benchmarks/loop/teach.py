"""How many labels the loop saves over random picks, for the same accuracy of the same model.

The folder needs 20news-bydate.tar.gz and banking77.csv.gz. A corpus's training texts are the pool.
The loop starts with no labels and no names, and its random picks count among its labels. The
automatic model is fitted as `train` fits it, with the rest of the pool as unlabelled texts.
`--on-training` judges by a fifth of the training texts, for trying out another way to pick.
"""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.loop.simulation import Simulation
from benchmarks.shared import corpora, harness
from benchmarks.shared.labelled import Labelled

PICKED = [250, 500, 1000]
AT_RANDOM = [250, 500, 1000, 1700, 3000]  # further, to find where they catch up


def linear_accuracy(labelled: Labelled, judged: Labelled) -> float:
    model = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC(random_state=0))
    model.fit(labelled.texts, [own[0] for own in labelled.labels])
    return float(100 * model.score(judged.texts, [own[0] for own in judged.labels]))


def accuracies(pool: Labelled, judged: Labelled, draw: int) -> list[dict[str, Any]]:
    simulation, rows = Simulation(pool, draw), []
    turns = np.random.default_rng(draw).permutation(len(pool.texts))
    for way, size in [*(("loop", n) for n in PICKED), *(("random", n) for n in AT_RANDOM)]:
        is_labelled = simulation.label_up_to(size) if way == "loop" else turns < size
        advice = simulation.turn().advice().numbers if way == "loop" else {}
        own = {
            "auto": judged.micro_f1(simulation.train(is_labelled)),
            "LinearSVC": linear_accuracy(pool.where(is_labelled), judged),
            "suggestions": advice.get("accuracy"),
            "gain foretold": advice.get("next_gain"),
        }
        rows.append({"way": way, "labels": size} | own)
    return rows


def savings(means: pd.Series) -> list[dict[str, Any]]:
    """The random picks' curve is read between its points, on a logarithmic axis of labels."""
    picked, random = means["loop"], means["random"]
    needed = np.exp(np.interp(picked, random.cummax(), np.log(random.index), np.nan, np.nan))
    table = {
        "model": means.name,
        "labels": PICKED,
        "loop": picked.to_numpy(),
        "random": random[PICKED].to_numpy(),
        "random needs": needed.round(),
        "saved": 1 - PICKED / needed,
    }
    return pd.DataFrame(table).to_dict("records")


def main() -> None:
    parser = harness.parser(__doc__, folder=False)
    parser.add_argument("--corpus", nargs="+", default=["banking77", "20ng-bydate"])
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--on-training", action="store_true")
    asked = parser.parse_args()
    for name in asked.corpus:
        pool, judged = corpora.split(name, asked.corpora_dir)
        if asked.on_training:
            pool, judged = pool.divided()
        rows = [row for draw in range(asked.draws) for row in accuracies(pool, judged, draw)]
        means = pd.DataFrame(rows).groupby(["way", "labels"]).mean()
        print(f"{name}, mean of {asked.draws} draws")
        harness.show(means.reset_index().to_dict("records"))
        harness.show([*savings(means["auto"]), *savings(means["LinearSVC"])])


if __name__ == "__main__":
    main()
