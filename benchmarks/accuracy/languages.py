"""The automatic model as `train` fits it with no flag, beside a LinearSVC on character n-grams.

The peer takes 1- to 3-grams or 2- to 5-grams, whichever does better on a fifth of the training set.
Figures are the per cent of test texts whose likeliest class is right. shared/language_corpora.py
says what the corpora folder must hold.
"""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from benchmarks.shared import harness
from benchmarks.shared.labelled import Labelled
from benchmarks.shared.language_corpora import CORPORA, corpus
from conceptbag.arrays.matrices import Booleans, dense
from conceptbag.text.language.recognition import language_setting, recognise
from conceptbag.text.language.writing import Writing


def are_right(given: list[str], judged: Labelled) -> Booleans:
    return np.array([label in own for label, own in zip(given, judged.labels, strict=True)])


def peer(training: Labelled, judged: Labelled, lengths: tuple[int, int]) -> Booleans:
    """A text with several labels is an example of each."""
    terms = TfidfVectorizer(analyzer="char", ngram_range=lengths, sublinear_tf=True)
    rows, labels = zip(
        *((row, label) for row, own in enumerate(training.labels) for label in own), strict=True
    )
    svm = LinearSVC(dual=True, tol=0.05, random_state=0)
    svm.fit(terms.fit_transform(training.texts)[list(rows)], labels)
    return are_right(svm.predict(terms.transform(judged.texts)), judged)


def compare(training: Labelled, test: Labelled) -> dict[str, object]:
    language = language_setting(recognise(training.texts))
    model = training.fit(language=language)
    likeliest = dense(model.score_all(test.texts)).argmax(axis=1)
    ours = are_right([model.classes[column] for column in likeliest], test)
    lengths = max([(1, 3), (2, 5)], key=lambda each: peer(*training.divided(), each).mean())
    theirs = peer(training, test, lengths)
    lead = 100 * (ours.astype(int) - theirs)
    return {
        "texts": len(training.texts),
        "classes": len(model.classes),
        "language": language,
        "lengths": Writing.of_texts(training.texts).lengths.wide,
        "auto": round(100 * ours.mean(), 1),
        "linear_svc": round(100 * theirs.mean(), 1),
        "lead": round(lead.mean(), 1),
        "standard_error": round(lead.std() / np.sqrt(len(lead)), 1),
    }


def main() -> None:
    parser = harness.parser(__doc__, folder=False)
    parser.add_argument("--only", nargs="+", choices=list(CORPORA), default=list(CORPORA))
    arguments = parser.parse_args()
    harness.show(
        [
            {"corpus": name} | compare(*corpus(name, arguments.corpora_dir))
            for name in arguments.only
        ]
    )


if __name__ == "__main__":
    main()
