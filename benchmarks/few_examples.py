"""The automatic model with 8 examples a class, beside a balanced tf-idf LinearSVC.

Examples are drawn from the training sets, and other training documents judge. The last column is
how far the mean probability of the first label lies from the accuracy.
"""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import harness
from conceptbag import AutoClassifier

CORPORA = ("ohsumed-single", "20ng-bydate")
EXAMPLES, JUDGED, DRAWS = 8, 600, 3


def main() -> None:
    arguments = harness.parser(__doc__).parse_args()
    config, rows = harness.shipped_config("benchmarks.yaml", arguments.corpora_dir), []
    harness.run_workflow(config, arguments.folder, *(f"corpora/{name}.parquet" for name in CORPORA))
    for corpus in CORPORA:
        whole, labels = harness.labelled_part(arguments.folder, corpus, "train")
        y = labels.argmax(axis=1)
        for words, class_count in ((None, None), (None, 3), (12, None)):
            texts = np.array(
                [" ".join(text.split()[:words]) if words else text for text in whole], object
            )
            draws = []
            for seed in range(DRAWS):
                rng = np.random.default_rng(seed)
                classes = rng.permutation(np.unique(y))[:class_count]
                train = np.concatenate(
                    [rng.permutation(np.flatnonzero(y == c))[:EXAMPLES] for c in classes]
                )
                test = rng.permutation(np.setdiff1d(np.flatnonzero(np.isin(y, classes)), train))[
                    :JUDGED
                ]
                auto = AutoClassifier().fit(texts[train], y[train])
                peer = make_pipeline(TfidfVectorizer(), LinearSVC(class_weight="balanced")).fit(
                    texts[train], y[train]
                )
                accuracies = [model.score(texts[test], y[test]) for model in (auto, peer)]
                draws.append(
                    [
                        *accuracies,
                        auto.predict_proba(texts[test]).max(axis=1).mean() - accuracies[0],
                    ]
                )
            means = dict(
                zip(("auto", "linear_svc", "overconfidence"), np.mean(draws, axis=0), strict=True)
            )
            rows.append(
                {"corpus": corpus, "classes": len(classes), "words": words or "all"} | means
            )
    harness.show(rows)


if __name__ == "__main__":
    main()
