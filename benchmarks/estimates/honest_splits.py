"""Do `train`'s estimate and precision target hold on later posts?

The model is fitted as `train` does it. First on the training posts of 20news-bydate, with related
texts held out together and then apart. Then on the earlier 60% of the posts of 20news-19997 that
are in one group, with no flag, `--group thread` and `--date date`. The later posts judge.
"""

from typing import Any

import numpy as np

from benchmarks.shared import corpora, harness
from benchmarks.shared.labelled import Labelled
from conceptbag.corpora.ties import UNKNOWN, Ties
from conceptbag.evaluate.saved.estimate import held_out_estimate
from conceptbag.models.precision.deciding import ACCEPT, coverage, decide

PRECISION = 0.95


def judged(training: Labelled, test: Labelled, **options: Any) -> dict[str, float]:
    model = training.fit(**options)
    estimate, decided = held_out_estimate(model), decide(model, test.texts, PRECISION)
    assert estimate
    is_right = np.array(
        [own.labels == true for own, true in zip(decided, test.labels, strict=True)]
    )
    is_accepted = np.array([own.decision == ACCEPT for own in decided])
    return {
        "estimate": estimate.measures[0]["accuracy"],
        "accuracy": is_right.mean(),
        "foretold": coverage(model, [PRECISION])[0].accepted,
        "accepted": is_accepted.mean(),
        "right": is_right[is_accepted].mean(),
    }


def main() -> None:
    folder = harness.parser(__doc__, folder=False).parse_args().corpora_dir
    training, test = corpora.split("20ng-bydate", folder)
    both = (True, False)
    harness.show([{"keep_related": k} | judged(training, test, keep_related=k) for k in both])

    corpus = corpora.read("20ng-dated", folder)
    whole = Labelled.of(corpus)
    ties = Ties.of(corpus.groups, corpus.dates)
    ranks = np.asarray(ties.dates)
    is_test = ranks > np.quantile(ranks, 0.6)
    is_trained = ~is_test & (ranks != UNKNOWN)
    training, test = whole.where(is_trained), whole.where(is_test)
    groups, dates, _ = ties.take(is_trained)
    flags = {"none": Ties(), "--group thread": Ties(groups), "--date date": Ties(None, dates)}
    harness.show([{"flag": name} | judged(training, test, ties=own) for name, own in flags.items()])


if __name__ == "__main__":
    main()
