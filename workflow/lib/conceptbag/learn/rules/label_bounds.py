"""What a corpus's labels allow: how many a text has, and which classes exclude each other."""

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Matrix
from conceptbag.learn.rules.decisions import DecisionRule

_STRAY_SHARE = 0.02  # of the documents, or of those that two classes would share by chance
_LEAST_FOR_A_STRAY = 20  # documents; with fewer, one row is no exception
_LEAST_FOR_A_TAG = 3  # documents
_LEAST_BY_CHANCE = 10  # documents that two classes would share, for their lack to be telling


def label_bounds(labels: Matrix) -> DecisionRule:
    """A rule that gives as few and as many labels as the documents have, but for a few strays."""
    labels = csr_array(labels, dtype=np.int32)
    counts, documents = labels.sum(axis=1), labels.shape[0]
    # In a large corpus, a small share is enough examples to be meant.
    strays = max(documents >= _LEAST_FOR_A_STRAY, min(_STRAY_SHARE * documents, documents**0.5 / 2))
    with_others, sizes = labels[counts > 1].sum(axis=0), labels.sum(axis=0)
    has_tag = ((with_others >= _LEAST_FOR_A_TAG) & (2 * with_others > sizes)).any()
    at_most_one = bool((counts > 1).sum() <= strays and not has_tag)
    # With one class, or one that every document has, the strays are all there is to learn.
    has_choice = np.count_nonzero(sizes > strays) > 1 or counts.all()
    at_least_one = bool((counts == 0).sum() <= strays and has_choice)
    exclusions = None if at_most_one else _exclusions(labels)
    return DecisionRule(np.zeros(labels.shape[1]), at_least_one, at_most_one, exclusions)


def _exclusions(labels: Matrix) -> Matrix | None:
    """Classes by classes: the pairs that would often share a document by chance, and never do."""
    documents, sizes = labels.shape[0], labels.sum(axis=0).astype(float)
    shared, rows, columns = labels.T @ labels, list[int](), list[int]()
    for own in np.flatnonzero(sizes**2 >= _LEAST_BY_CHANCE * documents).tolist():
        by_chance = sizes[own] * sizes / documents  # the larger of such a pair is one of these
        is_apart = shared[[own]].toarray()[0] <= _STRAY_SHARE * by_chance
        others = np.flatnonzero(is_apart & (by_chance >= _LEAST_BY_CHANCE)).tolist()
        rows, columns = rows + [own] * len(others), columns + others
    if not rows:
        return None
    places = (rows + columns, columns + rows)
    return csr_array((np.ones(2 * len(rows), bool), places), shared.shape)
