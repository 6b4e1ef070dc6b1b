"""The automatic model from the classes' names, with no label and then with a few for each class.

All other training texts are unlabelled, and the test sets judge. A figure is the accuracy, or P@5
for MEDLINE, as the mean of the draws. With `--mixed`, only half of the classes get the labels.

20NG needs 20news-names.tsv, with a name beside each group. Ohsumed's and MEDLINE's names are those
of MeSH, and the other corpora's are their labels. Embeddings are kept in the folder.
"""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.shared import corpora, harness
from benchmarks.shared.labelled import Labelled, figures
from conceptbag.arrays.labels import classes_of, sparse_labels
from conceptbag.arrays.matrices import Booleans, Floats
from conceptbag.auto.pool.selection import Unlabelled
from conceptbag.corpora.vocabularies.entry import Entry, Name
from conceptbag.corpora.vocabularies.formats import read_entries
from conceptbag.corpora.vocabularies.reading import read_vocabulary, vocabulary_of
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.models.fitting.auto import fit_auto
from conceptbag.models.model import Model
from conceptbag.models.precision.deciding import Decider
from conceptbag.represent.encoder import Encoder
from conceptbag.represent.stored import short_name

CORPORA = ["20ng-bydate", "banking77", "clinc150", "ohsumed-single", "goemotions", "medline"]
PRECISION = 0.8


def vocabulary(name: str, classes: list[str], corpora_dir: Path) -> Vocabulary:
    if name == "medline":
        return corpora.vocabulary(name, corpora_dir)
    if name == "20ng-bydate":
        return read_vocabulary(corpora_dir / "20news-names.tsv")
    names = {}
    if name == "ohsumed-single":
        headings = read_entries(corpora_dir / "mtrees2019.bin.gz")
        names = {number: own.id for own in headings for number in own.tree_numbers}
    return vocabulary_of([Entry(c, [Name(names.get(c, c))]) for c in classes], "english")


def embedded(texts: list[str], encoder: str, file: Path) -> Floats:
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        np.save(file, Encoder(encoder)(texts, harness.CORES))
    return np.load(file)


def drawn(training: Labelled, each: int, seed: int, step: int) -> Booleans:
    """So many texts of every `step`-th class. A larger draw holds the smaller ones."""
    rng, is_drawn = np.random.default_rng(seed), np.zeros(len(training.texts), bool)
    for column in rng.permutation(training.matrix().T)[::step] if each else ():
        is_drawn[rng.permutation(np.flatnonzero(column))[:each]] = True
    return is_drawn


def fitted(training: Labelled, is_drawn: Booleans, vectors: Any, **options: Any) -> Model:
    labelled, classes = training.where(is_drawn), classes_of(training.where(is_drawn).labels)
    own, others = (None if vectors is None else vectors[side] for side in (is_drawn, ~is_drawn))
    return fit_auto(
        labelled.texts,
        sparse_labels(labelled.labels, classes),
        classes,
        language="english",
        unlabelled=Unlabelled(training.where(~is_drawn).texts, others),
        embeddings=own,
        threads=harness.CORES,
        **options,
    )


def of_mixed(model: Model, test: Labelled, vectors: Any) -> dict[str, float]:
    """The accuracy in either half of the classes, and what is accepted at the precision."""
    scored, truth = model.score_batch(test.texts, vectors), test.matrix(model.classes)
    is_right = truth[np.arange(len(truth)), scored.scores.argmax(axis=1)]
    by_name = truth[:, model.rule.unchecked].any(axis=1)
    accepted = np.array([not own for own in Decider(model, PRECISION).decide(scored).reasons])
    return {
        "with_labels": 100 * is_right[~by_name].mean(),
        "by_name": 100 * is_right[by_name].mean(),
        "accepted": 100 * accepted.mean(),
        "precision": 100 * is_right[accepted].mean() if accepted.any() else np.nan,
    }


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--corpora", nargs="+", default=CORPORA)
    parser.add_argument("--labels", nargs="+", type=int, default=[0], help="for each class")
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--mixed", action="store_true")
    parser.add_argument("--encoder")
    arguments, rows = parser.parse_args(), []
    for name in arguments.corpora:
        training, test = corpora.split(name, arguments.corpora_dir)
        names = vocabulary(name, classes_of(training.labels), arguments.corpora_dir)
        vectors, test_vectors, encoder = None, None, arguments.encoder
        if encoder:
            file = arguments.folder / f"{name}-{short_name(encoder)}.npy"
            both = embedded(training.texts + test.texts, encoder, file)
            vectors, test_vectors = np.split(both, [len(training.texts)])
        for each in arguments.labels:
            for seed in range(arguments.draws if each else 1):
                is_drawn = drawn(training, each, seed, 1 + arguments.mixed)
                model = fitted(training, is_drawn, vectors, vocabulary=names, encoder=encoder)
                found = figures(
                    test.truth(model.classes), model.score_all(test.texts, test_vectors)
                )
                row = {"corpus": name, "labels": each}
                row["figure"] = found["p_at_5" if name == "medline" else "p_at_1"]
                rows.append(row | (of_mixed(model, test, test_vectors) if arguments.mixed else {}))
    table = pd.DataFrame(rows).groupby(["corpus", "labels"], sort=False)
    means = table.mean().assign(sd=table["figure"].std())
    harness.show(means.round(1).reset_index().to_dict("records"))


if __name__ == "__main__":
    main()
