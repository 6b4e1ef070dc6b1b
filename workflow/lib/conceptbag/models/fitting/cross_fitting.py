"""Held-out decisions that a model's thresholds do not flatter.

The thresholds are tuned on the held-out scores. So they are tuned again without each part of those
documents, and then decide that part.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array, vstack

from conceptbag.arrays.matrices import Integers, Matrix
from conceptbag.auto.inner_folds import random_parts
from conceptbag.learn.rules.decisions import DecisionRule

_PARTS = 5


def fair_decisions(
    tune: Callable[[Matrix, Matrix], DecisionRule], scores: Matrix, labels: Matrix, units: Integers
) -> Matrix:
    """Each document's labels, by a rule that `tune` made from the other units' scores."""
    parts = [(np.flatnonzero(~own), np.flatnonzero(own)) for own in random_parts(units, _PARTS)]
    parts = parts or [(np.arange(len(units)),) * 2]
    decided = [csr_array(tune(scores[used], labels[used])(scores[own])) for used, own in parts]
    return vstack(decided, format="csr")[np.argsort(np.concatenate([own for _, own in parts]))]
