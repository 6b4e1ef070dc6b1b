"""Does `--precision 0.95` hold when the mix of classes shifts, and at its stated confidence?

It needs 20news-bydate.tar.gz, banking77.csv.gz, sst2.csv.gz and reviews.csv.gz. Each row is several
draws of the training texts. The test texts of the first three are the corpus's published ones.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.shared import corpora, harness
from benchmarks.shared.labelled import Labelled
from conceptbag.models.precision.deciding import ACCEPT, Decider, decide

PRECISION = 0.95
# From a corpus's label to the common class, the rare one, or neither.
TWO_CLASSES: dict[str, Callable[[str], str | None]] = {
    "20ng-bydate": lambda label: {"comp": "common", "sci": "rare"}.get(label.split(".")[0]),
    "banking77": lambda label: "rare" if "transfer" in label else "common",
    "sst2": lambda label: "rare" if label == "positive" else "common",
}

Case = tuple[str, Labelled, Labelled]  # a name, the training texts and the new ones


def drawn(documents: Labelled, sizes: dict[str, int], seed: int) -> Labelled:
    labels, rng = np.ravel(documents.labels), np.random.default_rng(seed)
    rows = [rng.permutation(np.flatnonzero(labels == name))[:size] for name, size in sizes.items()]
    return documents.where(np.isin(np.arange(len(labels)), np.concatenate(rows)))


def shifts(folder: Path, draws: int) -> Iterator[Case]:
    for name, side in TWO_CLASSES.items():
        training, test = (
            Labelled(part.texts, [[side(own[0]) or ""] for own in part.labels])
            for part in corpora.split(name, folder)
        )
        for seed in range(draws):
            old, new = {"common": 1000, "rare": 75}, {"common": 600, "rare": 400}
            yield f"{name}, shifted", drawn(training, old, seed), drawn(test, new, seed)


def reviews(folder: Path, draws: int) -> Iterator[Case]:
    """Those with at least 300 records more than are trained on."""
    for name, own in pd.read_csv(folder / "reviews.csv.gz").fillna("").groupby("review"):
        texts = (own["title"] + "\n" + own["abstract"]).tolist()
        whole = Labelled(texts, [["rare" if each else "common"] for each in own["included"]])
        for seed in range(draws if len(texts) >= 600 else 0):
            is_trained = np.random.default_rng(seed).permutation(len(texts)) < 300
            yield f"{name}, 300 records", whole.where(is_trained), whole.where(~is_trained)


def small_corpora(folder: Path, draws: int) -> Iterator[Case]:
    """With no shift, for how often the target is missed."""
    training, test = corpora.split("banking77", folder)
    for seed in range(8 * draws):
        classes = np.random.default_rng(seed).permutation(np.unique(training.labels))[:15]
        old, new = dict.fromkeys(classes, 20), dict.fromkeys(classes, 40)
        yield "15 of Banking77's classes", drawn(training, old, seed), drawn(test, new, seed)


def measure(training: Labelled, test: Labelled) -> dict[str, float]:
    model, truth = training.fit(), np.ravel(test.labels)
    decided = decide(model, test.texts, PRECISION)
    is_accepted = np.array([own.decision == ACCEPT for own in decided])
    is_wrong = is_accepted & (np.ravel([own.labels for own in decided]) != truth)
    right = 1 - is_wrong.sum() / is_accepted.sum() if is_accepted.any() else np.nan
    decider = Decider(model, PRECISION)
    low, high = decider.likely_shares() if decider.expected.accepted else (0, 0)
    return {
        "foretold": decider.expected.accepted,
        "accepted": is_accepted.mean(),
        "in range": low <= is_accepted.mean() <= high,
        "right": right,
        "missed": right < PRECISION,
        "rare lost": is_wrong[truth == "rare"].mean() if "rare" in truth else np.nan,
    }


def main() -> None:
    parser = harness.parser(__doc__, folder=False)
    parser.add_argument("--draws", type=int, default=5)
    asked = parser.parse_args()
    for cases in (shifts, reviews, small_corpora):
        rows = [
            {"case": name} | measure(training, test)
            for name, training, test in cases(asked.corpora_dir, asked.draws)
        ]
        groups = pd.DataFrame(rows).groupby("case", sort=False)
        worst = {"least right": groups["right"].min(), "most lost": groups["rare lost"].max()}
        print((100 * groups.mean().assign(**worst)).round(1).to_string(), flush=True)


if __name__ == "__main__":
    main()
