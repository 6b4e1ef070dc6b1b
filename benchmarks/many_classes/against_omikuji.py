"""The automatic model with a whole vocabulary, beside Omikuji (Bonsai, 3 trees) on tf-idf.

Needs `pip install omikuji`. Each system has a process of its own, and goes from texts in memory to
a saved model. It then loads that and labels the test texts on one core, in the median of 3 rounds.
"""

import os
import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfVectorizer
from threadpoolctl import threadpool_limits

from benchmarks.shared import corpora, harness
from benchmarks.shared.labelled import Labelled, figures
from conceptbag.arrays.labels import classes_of, sparse_labels
from conceptbag.arrays.matrices import Matrix
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.models.saving.saved_form import load_model, save_model

# The classes, and a function from texts to their scores and any decisions.
Loaded = tuple[list[str], Callable[[list[str]], tuple[Matrix, Matrix | None]]]


def conceptbag(training: Labelled, vocabulary: Vocabulary, folder: Path) -> Callable[[], Loaded]:
    save_model(folder, training.fit(vocabulary=vocabulary))

    def load() -> Loaded:
        model = load_model(folder)[0]
        return model.classes, lambda texts: (scores := model.score_all(texts), model.rule(scores))

    return load


def omikuji(training: Labelled, vocabulary: Vocabulary, folder: Path) -> Callable[[], Loaded]:
    from omikuji import Model

    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # its progress bars
    words = TfidfVectorizer(sublinear_tf=True, min_df=2, stop_words="english")
    rows, classes = words.fit_transform(training.texts), classes_of(training.labels)
    data = folder.with_suffix(".txt")
    with data.open("w") as file:
        print(*rows.shape, len(classes), file=file)
        for labels, row in zip(
            entries(sparse_labels(training.labels, classes)), entries(rows), strict=True
        ):
            features = (f"{column}:{value:.6f}" for column, value in row)
            print(",".join(str(label) for label, _ in labels), *features, file=file)
    bonsai = Model.default_hyper_param()
    bonsai.cluster_balanced, bonsai.cluster_k, bonsai.max_depth, bonsai.n_trees = False, 100, 3, 3
    Model.train_on_data(str(data), bonsai, n_threads=harness.CORES).save(str(folder))

    def load() -> Loaded:
        model = Model.load(str(folder))
        model.init_prediction_thread_pool(1)

        def label(texts: list[str]) -> tuple[Matrix, None]:
            found = [model.predict(row, top_k=10) for row in entries(words.transform(texts))]
            columns, scores = zip(*(entry for own in found for entry in own), strict=True)
            parts = (scores, columns, np.cumsum([0, *map(len, found)]))
            return csr_array(parts, shape=(len(texts), len(classes))), None

        return classes, label

    return load


def entries(matrix: Matrix) -> list[list[tuple[int, float]]]:
    matrix = matrix.sorted_indices()
    pairs = list(zip(matrix.indices.tolist(), matrix.data.tolist(), strict=True))
    return [pairs[a:b] for a, b in zip(matrix.indptr, matrix.indptr[1:], strict=False)]


def measure(system: Any, corpus: str, corpora_dir: Path, folder: Path) -> dict[str, Any]:
    training, test = corpora.split(corpus, corpora_dir)
    vocabulary = corpora.vocabulary(corpus, corpora_dir)
    started = time.process_time()
    load = system(training, vocabulary, folder)
    costs = {
        "cpu_seconds": round(time.process_time() - started),
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 // 10**6,
        "model_mb": harness.megabytes_in(folder),
    }
    speeds = []
    for _ in range(3):  # loaded anew, so that no word is remembered from the round before
        classes, label = load()
        with threadpool_limits(1):
            started = time.perf_counter()
            outputs = label(test.texts)
        speeds.append(len(test.texts) / (time.perf_counter() - started))
    found = figures(test.truth(classes), *outputs)
    return found | costs | {"texts_a_second": round(np.median(speeds))}


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--corpora", nargs="*", default=list(corpora.WITH_VOCABULARY))
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True)
    for corpus in arguments.corpora:
        rows = []
        for system in (conceptbag, omikuji):
            folder = arguments.folder / f"{corpus}-{system.__name__}"
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                run = process.submit(measure, system, corpus, arguments.corpora_dir, folder)
                rows.append({"corpus": corpus, "system": system.__name__} | run.result())
        costs = ("cpu_seconds", "peak_mb", "model_mb", "texts_a_second")
        ratios = {key: round(rows[0][key] / rows[1][key], 2) for key in costs}
        harness.show([*rows, {"corpus": corpus, "system": "ratio"} | ratios])


if __name__ == "__main__":
    main()
