"""Which of the doubtful texts would teach a model most.

A label lowers the variance of the scores of the texts that resemble its own (Cohn, Ghahramani and
Jordan 1996). The text that lowers it most where the model is unsure comes first. How much it is
lowered does not depend on the label, so a whole batch can be chosen, one text after another.
"""

import numpy as np

from conceptbag.arrays.matrices import Floats, Integers
from conceptbag.loop.ridge import NOISE

_RARITY = 0.25  # a class with 16 times the examples counts half


def useful_order(
    covariance: Floats, doubt: Floats, leaning: Integers, examples: Integers, count: int
) -> Integers:
    """Up to `count` of the texts, of which any first few are a good batch.

    `doubt` is from 0 to 1, and `leaning` is the class that a text's label may add to. `examples`
    has each class's count so far.
    """
    doubt, count = doubt.astype(np.float32), min(count, len(doubt))
    variances, sizes = covariance.diagonal().copy(), examples + 1.0
    shared = np.square(covariance) @ doubt
    # The covariance that is left is never formed. It is the first, less `told.T @ told`.
    told, chosen = np.zeros((count, len(doubt)), np.float32), np.zeros(count, int)
    for turn in range(count):
        worth = doubt * shared / (variances + NOISE) / sizes[leaning] ** _RARITY
        worth[chosen[:turn]] = -np.inf
        chosen[turn] = best = worth.argmax()
        sizes[leaning[best]] += 1
        before = told[:turn]
        news = (covariance[best] - before[:, best] @ before) / np.sqrt(variances[best] + NOISE)
        wanted = doubt * news
        overlap = covariance @ wanted - (before @ wanted) @ before
        shared += np.square(news) * (wanted @ news) - 2 * news * overlap
        variances -= np.square(news)
        told[turn] = news
    return chosen
