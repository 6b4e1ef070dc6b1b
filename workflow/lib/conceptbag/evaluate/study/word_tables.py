"""Tables that show words: each class's best few, and what each cluster holds."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from conceptbag.arrays.matrices import Matrix
from conceptbag.evaluate.held_out import HeldOut
from conceptbag.learn.measures import Confusion, crossing_point
from conceptbag.reduce.ranking import Ranking
from conceptbag.represent.bag import Bag
from conceptbag.represent.clusters import word_class_counts
from conceptbag.splitting.stratified import Split

_WORDS_A_CLUSTER = 10


def best_words(folds: Iterable[tuple[HeldOut, list[str], Ranking, list[str]]]) -> pd.DataFrame:
    """Each class's words, signed, and the break-even of a model that sees only them.

    Each fold comes with the classes and the vocabulary of its ranking.
    """
    rows = []
    for result, classes, ranking, vocabulary in folds:
        truth = result.truth.labels.toarray()
        breakevens = Confusion.of(truth, result.decisions("zero").toarray()).breakeven
        places = result.truth.columns_of(classes)
        for label, (own, columns) in enumerate(
            zip(places, ranking.best(result.dimensions), strict=True)
        ):
            if not result.truth.is_scored[own]:
                continue
            words = {
                f"word_{place}": vocabulary[column]
                + ("+" if ranking.signs[label, column] > 0 else "-")
                for place, column in enumerate(columns, 1)
            }
            crossing = crossing_point(truth[:, own], result.scores[:, own])
            measures = {"breakeven": breakevens[own], "breakeven_crossing": crossing}
            rows.append({"class": classes[label], "fold": result.fold} | words | measures)
    return pd.DataFrame(rows).sort_values(["class", "fold"])


def cluster_contents(bag: Bag, membership: Matrix, split: Split) -> pd.DataFrame:
    """Each cluster's most frequent words and its main class, in the training documents."""
    counts = bag.counts[: len(split.train)]
    frequencies = counts.sum(axis=0)
    by_class = membership.T @ word_class_counts(counts, split.train_labels)
    classes, members = [*split.classes, "(no class)"], membership.T.tocsr()
    rows = []
    for cluster, words in enumerate(np.split(members.indices, members.indptr[1:-1])):
        top = words[np.argsort(-frequencies[words], kind="stable")[:_WORDS_A_CLUSTER]]
        rows.append(
            {
                "cluster": cluster,
                "words": len(words),
                "occurrences": int(frequencies[words].sum()),
                "main_class": classes[by_class[cluster].argmax()],
                "main_class_share": by_class[cluster].max() / by_class[cluster].sum(),
                "most_frequent_words": ", ".join(bag.vocabulary[word] for word in top),
            }
        )
    return pd.DataFrame(rows).sort_values(
        ["main_class", "main_class_share"], ascending=[True, False]
    )
