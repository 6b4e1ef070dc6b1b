"""The groups of related texts among a study's labelled documents."""

import numpy as np

from conceptbag.arrays.labels import sparse_labels
from conceptbag.arrays.matrices import Integers
from conceptbag.corpora.corpus import Corpus
from conceptbag.settings.study import EvaluationSettings
from conceptbag.text.grouping.related import find_related
from conceptbag.text.tokens import Tokens


def related_in_study(
    corpus: Corpus, tokens: Tokens, evaluation: EvaluationSettings
) -> Integers | None:
    """A number for each labelled row of the tokens, or None if the study does not look for groups.

    A text of a given test part may join a group, but has no say in the training part's groups.
    """
    if not evaluation.keep_related or not tokens.counts["documents"]:
        return None
    rows, texts = np.flatnonzero([own is not None for own in tokens.labels]), corpus.full_texts()

    def groups_of(own: Integers) -> Integers:
        labels = sparse_labels([tokens.labels[row] for row in own], list(tokens.class_sizes))
        return find_related([texts[at] for at in tokens.rows[own]], tokens.groups[own], labels)[0]

    groups, is_trained = groups_of(rows), np.array([tokens.splits[row] != "test" for row in rows])
    if evaluation.split != "given" or is_trained.all() or not is_trained.any():
        return groups
    trained, renumbered = groups_of(rows[is_trained]), len(rows) + np.arange(len(rows))
    renumbered[groups[is_trained]] = trained
    groups = renumbered[groups]
    groups[is_trained] = trained
    return groups
