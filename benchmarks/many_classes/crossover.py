"""Where the ranking model overtakes the stacked one, on training documents alone.

Each is fitted on four fifths of them and judged on the rest, with no vocabulary. "both" is the
mean of the two models' probabilities, with a threshold for each class from their held-out scores.
"""

import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.shared import corpora, harness
from benchmarks.shared.labelled import Labelled, figures
from conceptbag.arrays.matrices import dense
from conceptbag.learn.rules.thresholds import tune_on_probabilities
from conceptbag.models.model import Model

DOCUMENTS = 4000  # of a corpus with a whole vocabulary
# A corpus's commonest classes: how many, and whether to keep only documents with one of them.
PARTS = {
    "medline": [(30, False), (100, False), (300, False)],
    "tib-sid": [(100, False), (300, False), (100, True), (300, True)],
}
WHOLE = ("reuters-90", "banking77", "clinc150")


def tasks(corpora_dir: Path) -> Iterator[tuple[str, Labelled]]:
    for name in WHOLE:
        yield name, corpora.split(name, corpora_dir)[0]
    for name, parts in PARTS.items():
        training = corpora.split(name, corpora_dir)[0]
        sizes = Counter(label for labels in training.labels for label in labels)
        for count, one_each in parts:
            commonest = {label for label, _ in sizes.most_common(count)}
            labels = [[label for label in own if label in commonest] for own in training.labels]
            kept = [len(own) == 1 if one_each else bool(own) for own in labels]
            part = Labelled(training.texts, labels).where(kept)
            drawn = np.random.default_rng(0).permutation(len(part.texts)) < DOCUMENTS
            yield name + ", one label" * one_each, part.where(drawn)


def blended(models: list[Model], scores: list[Any]) -> tuple[Any, Any]:
    one, other = (model.held_out for model in models)
    assert one and other
    _, in_one, in_other = np.intersect1d(one.rows, other.rows, return_indices=True)
    held_out = dense(one.scores[in_one] + other.scores[in_other]) / 2
    rule = tune_on_probabilities(models[0].rule, held_out, dense(one.labels[in_one]))
    mean = sum(map(dense, scores)) / 2
    return mean, rule(mean)


def main() -> None:
    parser = harness.parser(__doc__, folder=False)
    parser.add_argument("--threads", type=int, default=harness.CORES)
    arguments = parser.parse_args()
    for name, documents in tasks(arguments.corpora_dir):
        fitted, judged = documents.divided()
        models, scores, rows = [], [], []
        for kind in ("stacked", "ranking"):
            started = time.process_time()
            model = fitted.fit(ranks=kind == "ranking", threads=arguments.threads)
            seconds, truth = time.process_time() - started, judged.truth(model.classes)
            models.append(model)
            scores.append(model.score_all(judged.texts))
            found = figures(truth, scores[-1], model.rule(scores[-1]))
            rows.append({"model": kind, **found, "cpu_seconds": round(seconds)})
        rows.append({"model": "both", **figures(truth, *blended(models, scores))})
        harness.show([{"corpus": name, "classes": len(model.classes)} | row for row in rows])


if __name__ == "__main__":
    main()
