"""Which form of the automatic model suits the classes, the labels and the unlabelled texts."""

from collections.abc import Sequence

import numpy as np

from conceptbag.arrays.matrices import Matrix
from conceptbag.auto.pool.selection import LEAST_TEXTS, distinct
from conceptbag.auto.ranking.self_trained import MOST_CLASSES
from conceptbag.models.naming import KnownClasses

# In classes. benchmarks/many_classes/crossover.py measures where ranking overtakes stacking.
_MOST_STACKED, _MOST_STACKED_WITH_ONE_LABEL = 100, 200
_FEW_A_CLASS = 4  # labels, with which a ranker would lose what the names tell
_MOST_IN_A_HIERARCHY = 200  # classes, of which a text still gets one
_LEAST_TO_INDEX = 20  # labelled texts, with which a ranker does better than with guessed labels
_LOOKED_AT = 1000  # unlabelled texts


def is_for_indexing(known: KnownClasses) -> bool:
    """Whether a text should get several of the classes, where no label shows it.

    A list of classes sorts texts, and a thesaurus indexes them.
    """
    return len(known.names) > (_MOST_IN_A_HIERARCHY if known.broader.nnz else MOST_CLASSES)


def are_all_alike(labels: Matrix) -> bool:
    """Whether no two texts differ in their labels."""
    return bool(np.isin(labels.sum(axis=0), (0, labels.shape[0])).all())


def has_too_few_labels(labels: Matrix, known: KnownClasses) -> bool:
    """Whether the names must lead, since the labels alone could fit no useful model."""
    return are_all_alike(labels) or (is_for_indexing(known) and labels.shape[0] < _LEAST_TO_INDEX)


def should_rank(
    texts: Sequence[str], pool: Sequence[str], known: KnownClasses, by_name: int, has_one: bool
) -> bool:
    """`by_name` counts the classes with no example, and `has_one` says that a text has one label.

    `pool` has the unlabelled texts, if a vocabulary names the classes. Stacking needs them to give
    a class that has only a name.
    """
    classes = len(known.names)
    are_many = classes > (_MOST_STACKED_WITH_ONE_LABEL if has_one else _MOST_STACKED)
    if are_many and (is_for_indexing(known) or len(texts) > _FEW_A_CLASS * classes):
        return True
    if not (are_many or by_name):
        return False
    return len(pool) < LEAST_TEXTS or len(distinct(pool[:_LOOKED_AT], texts)) < LEAST_TEXTS
