"""What a text's other likely classes say of a class, once a first ranking has found them."""

from collections.abc import Collection

import numpy as np
from scipy.special import expit

from conceptbag.arrays.matrices import Floats, Integers, Matrix, with_values
from conceptbag.arrays.shortlists import keeping, ranks, row_maxima, row_numbers
from conceptbag.auto.ranking.classes import Classes
from conceptbag.auto.ranking.members import Columns
from conceptbag.learn.tree.packed import Packed
from conceptbag.learn.tree.products import products_at, sums_at

COMMON_CLASSES = 24  # so many are told apart by the ranker; the others share its one rule
_LIKELY = 30


def context_columns(
    first: Matrix,
    classes: Classes,
    follows: Packed,
    common: Integers,
    members: Collection[str],
) -> Columns:
    """More evidence on each pair of a text and a class, for the second network.

    `first` is the shortlist with the first network's log odds. `follows` is classes by classes:
    the share of the row's documents that also have the column.
    """
    probabilities, places, rows = expit(first.data), ranks(first), row_numbers(first)
    likely = keeping(with_values(first, probabilities), places < _LIKELY)
    own = probabilities * (places < _LIKELY)

    def shared(links: Packed) -> Floats:
        """The other likely classes, each by how much its row of `links` is like the class's."""
        with_itself = links.squared_lengths[first.indices]
        return products_at(likely, links, first, through=links) - own * with_itself

    columns = {
        "rivals": [
            first.data,
            np.log1p(places),
            np.log1p(likely.sum(axis=1))[rows],
            row_maxima(first, probabilities),
        ]
    }
    sums = {}
    if "hierarchy" in members:
        up, down = classes.broader, classes.narrower
        sums["hierarchy"] = [
            products_at(likely, up, first),  # the parents
            products_at(likely, down, first),  # the children
            shared(up),  # the siblings
            products_at(likely, down, first, through=up),  # the grandchildren
        ]
    if "namesakes" in members:
        sums["namesakes"] = [shared(classes.names[k].own_vectors) for k in ("stems", "characters")]
    if "companions" in members:
        sums["companions"] = [
            sums_at(likely, follows, first),
            products_at(likely, follows, first),
            follows.row_sums[first.indices],
        ]
    columns |= {name: [np.sqrt(np.maximum(s, 0)) for s in own] for name, own in sums.items()}
    if "companions" in members:
        is_common = first.indices == common.astype(first.indices.dtype)[:, None]
        which, pairs = np.divmod(np.flatnonzero(is_common), max(1, first.nnz))
        of_common = np.zeros((len(common), first.shape[0]), np.float32)
        of_common[which, rows[pairs]] = probabilities[pairs]
        columns["companions"] += [*np.repeat(of_common, np.diff(first.indptr), axis=1), *is_common]
    return [column for own in columns.values() for column in own]
