"""The automatic model on short texts with all their labels, beside a tuned LinearSVC.

The peer sees words, their pairs and character 2- to 5-grams. Its C, and its threshold with several
labels a text, are chosen on a fifth of the training set. Figures are micro-F1 on the test set,
which with one label a text is the accuracy.
"""

import time
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.pipeline import make_union

from benchmarks.accuracy.long_texts import decisions, peer_scores
from benchmarks.shared import few, harness
from benchmarks.shared.indexing import Labelled
from conceptbag.arrays.labels import classes_of, label_matrix


def words_and_characters(training: list[str], test: list[str]) -> tuple[Any, Any]:
    both = make_union(
        TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2)),
        TfidfVectorizer(sublinear_tf=True, ngram_range=(2, 5), analyzer="char_wb", min_df=2),
    )
    return both.fit_transform(training), both.transform(test)


def tuned_peer(training: Labelled, test: Labelled) -> float:
    classes, (fitting, judging) = classes_of(training.labels), training.divided()
    cuts = [np.inf] if max(map(len, training.labels)) == 1 else np.arange(-0.6, 0.3, 0.1)

    def trials(learned: Labelled, judged: Labelled, costs: Any, cuts: Any) -> Any:
        rows, others = words_and_characters(learned.texts, judged.texts)
        labels, truth = (label_matrix(part.labels, classes) for part in (learned, judged))
        for cost in costs:
            scores = peer_scores({"C": cost}, rows, labels, others)
            for cut in cuts:
                yield f1_score(truth, decisions(scores, cut), average="micro"), cost, cut

    _, cost, cut = max(trials(fitting, judging, (0.1, 0.3, 1, 3), cuts))
    return 100 * next(trials(training, test, [cost], [cut]))[0]


def main() -> None:
    arguments, rows = harness.parser(__doc__).parse_args(), []
    for name in few.SHORT:
        training, test = few.corpus(name, arguments.corpora_dir)
        started = time.process_time()
        ours, between = few.micro_f1(few.fit(training, []), test), time.process_time()
        peer = tuned_peer(training, test)
        ratio = (between - started) / (time.process_time() - between)
        rows.append({"corpus": name, "auto": ours, "linear_svc": peer, "cpu_ratio": ratio})
    harness.show(rows)


if __name__ == "__main__":
    main()
