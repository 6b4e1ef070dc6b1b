"""Whether `train`'s estimate, precision cut and class mix hold when the loop picked the labels.

The folder needs the corpora named below. Two thirds of a corpus's training texts are the pool, and
the rest tell the truth. The labels are copied into the corpus's own file, so only their hashes say
how they were picked. Beside that model stand one that takes them all for a random sample, and one
of as many random labels.
"""

from typing import Any

import numpy as np
import pandas as pd

from benchmarks.loop.simulation import Simulation
from benchmarks.shared import corpora, harness
from benchmarks.shared.labelled import Labelled
from conceptbag.models.model import Model
from conceptbag.models.precision.deciding import ACCEPT, Decider, decide

LABELS, PRECISION = 1000, 0.9


def figures(model: Model, judged: Labelled) -> dict[str, Any]:
    """In per cent. The mix is off by the share of texts that would have to change their class."""
    held_out, decisions = model.held_out, decide(model, judged.texts, PRECISION)
    assert held_out and held_out.decisions is not None
    pairs = zip(decisions, judged.labels, strict=True)
    accepted = [own.labels == truth for own, truth in pairs if own.decision == ACCEPT]
    mix, true_mix = held_out.labels.mean(axis=0), judged.matrix(model.classes).mean(axis=0)
    return {
        "held out": len(held_out.rows),
        "estimate": 100 * (held_out.decisions * held_out.labels).sum() / len(held_out.rows),
        "accuracy": judged.micro_f1(model),
        "to be accepted": 100 * Decider(model, PRECISION).expected.accepted,
        "accepted": 100 * len(accepted) / len(decisions),
        "precision": 100 * np.mean(accepted) if accepted else np.nan,
        "mix off by": 50 * np.abs(mix - true_mix).sum(),
    }


def main() -> None:
    parser = harness.parser(__doc__, folder=False)
    parser.add_argument("--corpus", nargs="+", default=["banking77", "ohsumed-single"])
    parser.add_argument("--draws", type=int, default=4)
    asked = parser.parse_args()
    for name in asked.corpus:
        pool, judged = corpora.split(name, asked.corpora_dir)[0].divided(1 / 3)
        rows = []
        for draw in range(asked.draws):
            simulation = Simulation(pool, draw)
            picked = simulation.label_up_to(LABELS)
            at_random = np.random.default_rng(draw).permutation(len(picked)) < LABELS
            models = {
                "loop, taken as random": simulation.train(picked, knows_picks=False),
                "loop": simulation.train(picked),
                "random": simulation.train(at_random),
            }
            rows += [{"labels": way} | figures(model, judged) for way, model in models.items()]
        print(f"{name}, mean of {asked.draws} draws")
        harness.show(pd.DataFrame(rows).groupby("labels", as_index=False).mean().to_dict("records"))


if __name__ == "__main__":
    main()
