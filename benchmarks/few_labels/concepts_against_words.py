"""Up to how many labels a class do concepts beat words? Accuracy on the test set, over 3 draws.

All three have one learner, a LinearSVC, and are built on all training texts without their labels:
tf-idf of stems, the thesis's DOR mapped at random to 150 dimensions, and DOR reduced by LSI as the
automatic model does it.
"""

import numpy as np
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from benchmarks.shared import corpora, harness
from conceptbag import BagOfConcepts
from conceptbag.arrays.matrices import unit_rows
from conceptbag.auto.pool.space import concept_count, concept_vectors
from conceptbag.represent.weighting import tf_idf

CORPORA = ("20ng-bydate", "ohsumed-single", "banking77")
SIZES, DRAWS = (1, 2, 4, 8, 16, 32, 64, 128, 256), 3


def main() -> None:
    arguments, rows = harness.parser(__doc__, folder=False).parse_args(), []
    for name in CORPORA:
        training, test = corpora.split(name, arguments.corpora_dir)
        y, truth = np.ravel(training.labels), np.ravel(test.labels)
        terms = BagOfConcepts(min_documents=2).fit(training.texts).text_map_
        counts = terms.counts([*training.texts, *test.texts])
        words = csr_array(tf_idf(counts, np.asarray(terms.idf)))
        words.indices, words.indptr = words.indices.astype("i4"), words.indptr.astype("i4")
        vectors = concept_vectors(words[: len(y)], concept_count(len(set(y))), seed=0)
        spaces = {
            "words": words,
            "random": terms.features(counts),
            "lsi": unit_rows(words @ vectors),
        }
        members = [np.flatnonzero(y == label) for label in np.unique(y)]
        sizes = [size for size in SIZES if size <= np.median(list(map(len, members)))]
        for space, matrix in spaces.items():
            row: dict[str, object] = {"corpus": name, "features": space}
            for size in sizes:
                accuracies = []
                for rng in map(np.random.default_rng, range(DRAWS)):
                    drawn = np.concatenate([rng.permutation(own)[:size] for own in members])
                    svm = LinearSVC(tol=0.01, dual=True, random_state=0).fit(
                        matrix[drawn], y[drawn]
                    )
                    accuracies.append(svm.score(matrix[len(y) :], truth))
                row[str(size)] = round(100 * np.mean(accuracies), 1)
            rows.append(row)
    harness.show(rows)


if __name__ == "__main__":
    main()
