"""What each member adds to the ranking model, in all and for classes with few examples.

The model is fitted on four fifths of the training documents, and judged on the rest.
Without "beam", the whole model looks at every class when it scores.
"""

import time
from dataclasses import replace

import numpy as np

from benchmarks.shared import corpora, harness
from benchmarks.shared.labelled import figures, widened
from conceptbag.arrays.labels import sparse_labels
from conceptbag.arrays.shortlists import best_in_rows, union
from conceptbag.auto.ranking.beam import WIDEST
from conceptbag.auto.ranking.ranker import Ranker
from conceptbag.evaluate.study.by_examples import BANDS, band_sums, band_table
from conceptbag.learn.measures import Confusion

MEMBERS = ("names", "namesakes", "concepts", "hierarchy", "neighbours", "centroids", "companions")
PARTS = (*MEMBERS, "beam")


def main() -> None:
    parser = harness.parser(__doc__, folder=False)
    parser.add_argument("--corpora", nargs="*", default=list(corpora.WITH_VOCABULARY))
    parser.add_argument("--members", nargs="*", default=PARTS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=harness.CORES)
    arguments = parser.parse_args()
    for corpus in arguments.corpora:
        training, _ = corpora.split(corpus, arguments.corpora_dir)
        vocabulary = corpora.vocabulary(corpus, arguments.corpora_dir)
        (fitted, judged), rows = training.divided(), []
        options = {"vocabulary": vocabulary, "seed": arguments.seed, "threads": arguments.threads}
        for without in ("", *arguments.members):
            if without == "hierarchy" and not (vocabulary and vocabulary.broader.nnz):
                continue
            started = time.process_time()
            model = fitted.fit(without=[without], **options)
            if without == "beam" and isinstance(model.scorer, Ranker):
                model = replace(model, scorer=replace(model.scorer, beam=WIDEST))
            seconds, truth = time.process_time() - started, judged.truth(model.classes)
            scores = model.score_all(judged.texts)
            decisions = widened(model.rule(scores), truth)
            sizes = np.zeros(truth.shape[1], int)
            sizes[: len(model.classes)] = sparse_labels(fitted.labels, model.classes).sum(axis=0)
            in_top = truth * widened(union([best_in_rows(scores, 5)]), truth)
            sums = band_sums(sizes, Confusion.of(truth, decisions), in_top.sum(axis=0))
            by_band = band_table({(without,): [sums]}, ["without"])["micro_f1"]
            rows.append(
                {"corpus": corpus, "without": without}
                | figures(truth, scores, decisions)
                | {f"F1, {b}": round(100 * f1, 1) for b, f1 in zip(BANDS, by_band, strict=True)}
                | {"cpu_seconds": round(seconds)}
            )
        harness.show(rows)


if __name__ == "__main__":
    main()
