"""What `predict --precision` accepts, how much of that is right, and what off-topic texts come to.

The folder needs banking77.csv.gz, clinc150.csv.gz, clinc150-off-topic.csv.gz, goemotions.csv.gz and
20news-bydate.tar.gz. No model sees an off-topic text. CLINC150's are mixed into every test set, and
an accepted one counts as wrong. A row with few labels is the mean of several draws.
"""

from collections import Counter

import numpy as np
import pandas as pd

from benchmarks.shared import corpora, harness
from benchmarks.shared.labelled import Labelled
from conceptbag.models.model import Model
from conceptbag.models.precision.deciding import ACCEPT, Decider, decide

CORPORA = ("banking77", "clinc150", "20ng-bydate", "goemotions")


def few_of(training: Labelled, a_class: int, seed: int) -> Labelled:
    drawn: Counter[str] = Counter()
    kept = np.zeros(len(training.texts), bool)
    for row in np.random.default_rng(seed).permutation(len(kept)):
        drawn[training.labels[row][0]] += 1
        kept[row] = drawn[training.labels[row][0]] <= a_class
    return training.where(kept)


def measure(model: Model, test: Labelled, off_topic: list[str], target: float) -> dict[str, float]:
    """Percentages, counted from the decisions themselves."""
    decisions = decide(model, test.texts, target)
    accepted = [
        (each.labels, truth)
        for each, truth in zip(decisions, test.labels, strict=True)
        if each.decision == ACCEPT
    ]
    strays = [each.labels for each in decide(model, off_topic, target) if each.decision == ACCEPT]
    right = sum(label in truth for labels, truth in accepted for label in labels)
    given = sum(len(labels) for labels, _ in accepted) or np.nan
    by_class = pd.DataFrame(
        [(label, label in truth) for labels, truth in accepted for label in labels], columns=[0, 1]
    )
    return {
        "foretold": 100 * Decider(model, target).expected.accepted,
        "accepted": 100 * len(accepted) / len(decisions),
        "right": 100 * right / given,
        "classes under": (by_class.groupby(0)[1].mean() < target).sum(),
        "off-topic reviewed": 100 - 100 * len(strays) / len(off_topic),
        "right, mixed": 100 * right / (given + sum(map(len, strays))),
    }


def main() -> None:
    parser = harness.parser(__doc__, folder=False)
    parser.add_argument("--corpus", nargs="+", choices=CORPORA, default=CORPORA)
    parser.add_argument("--precision", nargs="+", type=float, default=[0.8, 0.9, 0.95])
    parser.add_argument("--a-class", nargs="+", type=int, default=[0], help="0 for all labels")
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--encoder")
    asked = parser.parse_args()
    lines = pd.read_csv(asked.corpora_dir / "clinc150-off-topic.csv.gz")["text"]
    off_topic = [f"\n{line}" for line in lines]  # with no title, as a corpus gives them
    rows = []
    for name in asked.corpus:
        training, test = corpora.split(name, asked.corpora_dir)
        for a_class in asked.a_class:
            for seed in range(asked.draws if a_class else 1):
                drawn = few_of(training, a_class, seed) if a_class else training
                model = drawn.fit(encoder=asked.encoder)
                for target in asked.precision:
                    row = {"corpus": name, "a class": a_class or "all", "precision": str(target)}
                    rows.append(row | measure(model, test, off_topic, target))
    groups = pd.DataFrame(rows).groupby(["corpus", "a class", "precision"], sort=False)
    print(groups.mean().assign(**{"least right": groups["right"].min()}).round(1).to_string())


if __name__ == "__main__":
    main()
