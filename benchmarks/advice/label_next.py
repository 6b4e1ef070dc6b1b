"""How many labels the order of label_next.csv saves over random choice.

The folder needs 20news-bydate.tar.gz and banking77.csv.gz. A corpus's training texts are the pool.
Both ways start from the same random few, and label a batch at a time. The automatic model is
fitted after each, with the rest of the pool as unlabelled texts, as in a study. `--on-training`
judges by a fifth of the training texts in place of the test set, for trying out another order.
"""

from typing import Any

import numpy as np
import pandas as pd

from benchmarks.shared import corpora, harness
from benchmarks.shared.labelled import Labelled
from conceptbag.arrays.matrices import Booleans
from conceptbag.evaluate.advice.choosing import useful_order
from conceptbag.models.model import Model
from conceptbag.text.chunks import ChunkReader
from conceptbag.text.tokenizer import Tokenizer

# The labels after each batch. Random choice goes further, to find where it catches up.
SIZES = {
    "20ng-bydate": ([200, 400, 700, 1100, 1600], [700, 1100, 1600, 2400, 3600]),
    "banking77": ([300, 600, 1000, 1500, 2000], [600, 1000, 1500, 2000, 3000, 4500]),
}


def fit(pool: Labelled, is_labelled: Booleans) -> Model:
    return pool.where(is_labelled).fit(pool.where(~is_labelled).texts)


def accuracies(name: str, pool: Labelled, judged: Labelled, seed: int) -> list[dict[str, Any]]:
    (first, *listed), at_random = SIZES[name]
    tokens = ChunkReader(Tokenizer.for_language("english").tokens)(pool.texts)
    terms = tokens.mapped(lambda token: token.term)
    turns = np.random.default_rng(seed).permutation(len(pool.texts))
    is_labelled = turns < first
    model = fit(pool, is_labelled)
    start = judged.micro_f1(model)
    rows = [("listed", first, start), ("random", first, start)]
    for size in listed:
        assert model.origin
        free, count = np.flatnonzero(~is_labelled), size - is_labelled.sum()
        scores, examples = model.score_all(pool.where(~is_labelled).texts), model.origin.class_sizes
        order = useful_order(scores, model.rule, True, terms.take(free), examples, count)
        is_labelled[free[order]] = True
        model = fit(pool, is_labelled)
        rows.append(("listed", size, judged.micro_f1(model)))
    rows += [("random", size, judged.micro_f1(fit(pool, turns < size))) for size in at_random]
    return [dict(zip(("choice", "labels", "accuracy"), row, strict=True)) for row in rows]


def savings(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Random choice's mean curve is read between its points, on a logarithmic axis of labels."""
    means = pd.DataFrame(rows).groupby(["choice", "labels"])["accuracy"].mean()
    listed, random = means["listed"].iloc[1:], means["random"]
    needed = np.exp(np.interp(listed, random.cummax(), np.log(random.index), np.nan, np.nan))
    table = {
        "labels": listed.index,
        "listed": listed.to_numpy(),
        "random": np.interp(np.log(listed.index), np.log(random.index), random),
        "random needs": needed.round(),
        "saved": 1 - listed.index / needed,
    }
    return pd.DataFrame(table).to_dict("records")


def main() -> None:
    parser = harness.parser(__doc__, folder=False)
    parser.add_argument("--corpus", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--on-training", action="store_true")
    asked = parser.parse_args()
    for name in asked.corpus:
        pool, judged = corpora.split(name, asked.corpora_dir)
        if asked.on_training:
            pool, judged = pool.divided()
        rows = []
        for seed in range(asked.draws):
            own = accuracies(name, pool, judged, seed)
            print(f"{name}, draw {seed}")
            harness.show(savings(own))
            rows += own
        print(f"{name}, mean of {asked.draws} draws")
        harness.show(savings(rows))


if __name__ == "__main__":
    main()
