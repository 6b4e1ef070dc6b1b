"""Do `train`'s estimate and precision target hold on later posts?

The earlier 60% of 20 Newsgroups' posts with one group are fitted on as `train` does it: with no
flag, with `--group thread`, and with `--date date`. The later 40% judge.
"""

import numpy as np

import harness
from conceptbag.corpora.build import load_corpus
from conceptbag.evaluate.estimate import held_out_estimate
from conceptbag.models.deciding import ACCEPT, coverage, decide
from conceptbag.settings.corpus import CorpusSettings
from conceptbag.ties import UNKNOWN, Ties
from indexing import Labelled

ARCHIVE, PRECISION = "20news-19997.tar.gz", 0.95


def main() -> None:
    folder, rows = harness.parser(__doc__).parse_args().corpora_dir, []
    keys = {"archive": ARCHIVE, "single_label": True, "group": "thread", "date": "date"}
    corpus = load_corpus("posts", CorpusSettings.model_validate(keys), folder / ARCHIVE)
    whole = Labelled(corpus.full_texts(), [own or [] for own in corpus.labels])
    ties = Ties.of(corpus.groups, corpus.dates)
    ranks = np.asarray(ties.dates)
    is_test = ranks > np.quantile(ranks, 0.6)
    is_trained = ~is_test & (ranks != UNKNOWN)
    training, test = whole.where(is_trained), whole.where(is_test)
    groups, dates = ties.take(is_trained)
    flags = {"none": Ties(), "--group thread": Ties(groups), "--date date": Ties(None, dates)}
    for name, ties in flags.items():
        model = training.fit(threads=harness.CORES, ties=ties)
        estimate, decided = held_out_estimate(model), decide(model, test.texts, PRECISION)
        assert estimate
        is_right = np.array(
            [own.labels == true for own, true in zip(decided, test.labels, strict=True)]
        )
        is_accepted = np.array([own.decision == ACCEPT for own in decided])
        rows.append(
            {
                "flag": name,
                "estimate": estimate.measures[0]["accuracy"],
                "accuracy": is_right.mean(),
                "foretold": coverage(model, [PRECISION])[0].accepted,
                "accepted": is_accepted.mean(),
                "right": is_right[is_accepted].mean(),
            }
        )
    harness.show(rows)


if __name__ == "__main__":
    main()
