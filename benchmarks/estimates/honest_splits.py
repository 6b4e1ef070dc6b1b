"""Do `train`'s estimate and precision target hold on later posts?

The model is fitted as `train` does it. First on the training posts of 20news-bydate, with related
texts held out together and then apart. Then on the earlier 60% of the posts of 20news-19997 that
are in one group, with no flag, `--group thread` and `--date date`. The later posts judge.
"""

from typing import Any

import numpy as np

from benchmarks.shared import harness
from benchmarks.shared.indexing import Labelled, read
from conceptbag.corpora.build import load_corpus
from conceptbag.corpora.raw.sources import Source
from conceptbag.corpora.ties import UNKNOWN, Ties
from conceptbag.evaluate.saved.estimate import held_out_estimate
from conceptbag.models.precision.deciding import ACCEPT, coverage, decide
from conceptbag.settings.corpus import CorpusSettings

ARCHIVE, PRECISION = "20news-19997.tar.gz", 0.95


def judged(training: Labelled, test: Labelled, **options: Any) -> dict[str, float]:
    model = training.fit(threads=harness.CORES, **options)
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
    folder = harness.parser(__doc__).parse_args().corpora_dir
    training, test, _ = read({"path": "20news-bydate.tar.gz"}, folder)
    both = (True, False)
    harness.show([{"keep_related": k} | judged(training, test, keep_related=k) for k in both])

    keys = {"archive": ARCHIVE, "single_label": True, "group": "thread", "date": "date"}
    corpus = load_corpus("posts", CorpusSettings.model_validate(keys), Source([folder / ARCHIVE]))
    whole = Labelled(corpus.full_texts(), [own or [] for own in corpus.labels])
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
