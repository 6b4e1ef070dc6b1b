"""The automatic model on short texts with all their labels, beside a tuned LinearSVC.

The peer sees words, their pairs and character 2- to 5-grams. Its C, and its threshold with several
labels a text, are chosen on a fifth of the training set. Figures are micro-F1 on the test set,
which with one label a text is the accuracy.
"""

import time
from typing import Any

from sklearn.metrics import f1_score

from benchmarks.shared import corpora, harness, peers
from benchmarks.shared.labelled import Labelled
from conceptbag.arrays.labels import classes_of


def tuned_peer(training: Labelled, test: Labelled) -> float:
    classes, (fitting, judging) = classes_of(training.labels), training.divided()
    cuts = peers.thresholds(max(map(len, training.labels)))

    def trials(learned: Labelled, judged: Labelled, costs: Any, cuts: Any) -> Any:
        rows, others = peers.words_and_characters(learned.texts, judged.texts)
        labels, truth = learned.matrix(classes), judged.matrix(classes)
        for cost in costs:
            scores = peers.svm_scores({"C": cost}, rows, labels, others)
            for cut in cuts:
                yield f1_score(truth, peers.decisions(scores, cut), average="micro"), cost, cut

    _, cost, cut = max(trials(fitting, judging, (0.1, 0.3, 1, 3), cuts))
    return 100 * next(trials(training, test, [cost], [cut]))[0]


def main() -> None:
    arguments, rows = harness.parser(__doc__, folder=False).parse_args(), []
    for name in corpora.SHORT:
        training, test = corpora.split(name, arguments.corpora_dir)
        started = time.process_time()
        ours, between = test.micro_f1(training.fit()), time.process_time()
        peer = tuned_peer(training, test)
        ratio = (between - started) / (time.process_time() - between)
        rows.append({"corpus": name, "auto": ours, "linear_svc": peer, "cpu_ratio": ratio})
    harness.show(rows)


if __name__ == "__main__":
    main()
