"""The automatic model with a few labels a class, and the other training texts unlabelled.

20NG and Ohsumed have 8 a class, in 3 draws. Banking77 has its published split train-5, which needs
banking77-few.csv.gz. The test sets judge. The peer is a LinearSVC on words and characters.
"""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.svm import LinearSVC

from benchmarks.shared import corpora, harness, peers
from benchmarks.shared.labelled import Labelled
from conceptbag.arrays.labels import classes_of

EACH, DRAWS = 8, 3


def published_split(training: Labelled, corpora_dir: Path) -> tuple[Labelled, Labelled]:
    table = pd.read_csv(corpora_dir / "banking77-few.csv.gz").query("split == 'train-5'")
    labelled = Labelled(table["text"].tolist(), [[label] for label in table["label"]])
    taken = {text.strip().casefold() for text in labelled.texts}
    return labelled, training.where([t.strip().casefold() not in taken for t in training.texts])


def numbered(documents: Labelled, classes: list[str]) -> Labelled:
    """With codes for names."""
    codes = [[f"{classes.index(label):03}" for label in own] for own in documents.labels]
    return Labelled(documents.texts, codes)


def measured(labelled: Labelled, pool: list[str], test: Labelled, encoder: str | None) -> Any:
    classes, truth = classes_of(labelled.labels), np.ravel(test.labels)
    alone, model = (labelled.fit(own, encoder=encoder) for own in ([], pool))
    embeddings = model.embed(test.texts, harness.CORES)
    nameless = numbered(labelled, classes).fit(encoder=encoder)
    rows, test_rows = peers.words_and_characters(labelled.texts, test.texts)
    accuracy = test.micro_f1(model, embeddings)
    sureness = 100 * model.score_all(test.texts, embeddings).max(axis=1).mean()
    return {
        "linear_svc": 100
        * LinearSVC().fit(rows, np.ravel(labelled.labels)).score(test_rows, truth),
        "labels_alone": numbered(test, classes).micro_f1(nameless, embeddings),
        "with_names": test.micro_f1(alone, embeddings),
        "and_the_pool": accuracy,
        "overconfidence": sureness - accuracy,
    }


def main() -> None:
    parser = harness.parser(__doc__, folder=False)
    parser.add_argument(
        "--corpora", nargs="+", default=["20ng-bydate", "ohsumed-single", "banking77"]
    )
    parser.add_argument("--encoder")
    arguments, rows = parser.parse_args(), []
    for name in arguments.corpora:
        training, test = corpora.split(name, arguments.corpora_dir)
        if name == "banking77":
            draws = [published_split(training, arguments.corpora_dir)]
        else:
            draws = [training.draw(EACH, seed) for seed in range(DRAWS)]
        found = pd.DataFrame(
            measured(labelled, rest.texts, test, arguments.encoder) for labelled, rest in draws
        )
        rows.append({"corpus": name, **found.mean(), "each_draw": found["and_the_pool"].tolist()})
    harness.show(rows)


if __name__ == "__main__":
    main()
