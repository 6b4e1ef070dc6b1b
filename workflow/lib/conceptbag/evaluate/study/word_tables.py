"""Tables that show words: each class's best few, and what each cluster holds."""

import numpy as np
import pandas as pd

from conceptbag.evaluate.study.results import Results
from conceptbag.io import layout
from conceptbag.learn.measures import Confusion, crossing_point
from conceptbag.reduce.ranking import Ranking
from conceptbag.reduce.selection import RankingStep
from conceptbag.represent.bag import Bag
from conceptbag.represent.clusters import word_class_counts
from conceptbag.represent.features import Features
from conceptbag.represent.kinds.clusters import ClusterCounts
from conceptbag.represent.kinds.words import Words
from conceptbag.splitting.parts import TrainingPart

_WORDS_A_CLUSTER = 10


def best_words_table(results: Results) -> pd.DataFrame:
    """Each class's words, signed, and the break-even of the one candidate that sees only them."""
    (own_words,), rows = results.study.representations, []
    assert isinstance(own_words, Words)
    for result in results.all_held_out():
        classes = results.reader.trained_classes[result.fold]
        ranking = Ranking.load(results.path(RankingStep.of(own_words).artifact, result.fold))
        vocabulary = Bag.load(results.path(own_words.bag.artifact, result.fold)).vocabulary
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


def cluster_table(results: Results) -> pd.DataFrame:
    """Each cluster's most frequent words and its main class, in the first training part."""
    (clusters,) = results.study.representations
    assert isinstance(clusters, ClusterCounts)
    (membership,) = Features.load(results.path(clusters.artifact)).feature_map["factors"]
    bag = Bag.load(results.path(clusters.bag.artifact))
    part, counts = TrainingPart.load(results.path(layout.TRAINING)), bag.rows("counts")
    frequencies = counts.sum(axis=0)
    by_class = membership.T @ word_class_counts(counts, part.labels)
    classes, members = [*part.classes, "(no class)"], membership.T.tocsr()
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
