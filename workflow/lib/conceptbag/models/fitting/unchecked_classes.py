"""Allow for the classes that have only a name, of which no held-out text can tell.

Some of their texts are taken for other classes, and the held-out texts show none of those errors.
"""

from dataclasses import replace

import numpy as np

from conceptbag.arrays.matrices import Booleans, Floats
from conceptbag.auto.pool.selection import sample
from conceptbag.auto.stacking.ensemble import Ensemble
from conceptbag.auto.training_set import TrainingSet
from conceptbag.learn.rules.decisions import DecisionRule

_TEXTS_SCORED = 1000
_MISSED_FOR_EACH_FOUND = 0.7  # a name alone finds about 60% of its class's texts


def with_unchecked(
    rule: DecisionRule,
    count: int,
    scorer: Ensemble,
    training: TrainingSet,
    probabilities: Floats,
    truth: Booleans,
) -> tuple[DecisionRule, str]:
    """The rule with its last `count` classes marked as unchecked, and a note for the user.

    `probabilities` and `truth` are those of the held-out texts. The share of texts that are of the
    unchecked classes is how much more of the unlabelled texts they take than of those.
    """
    unchecked, unlabelled = np.arange(truth.shape[1]) >= truth.shape[1] - count, training.unlabelled
    rows = sample(np.arange(len(unlabelled.texts)), training.seed, _TEXTS_SCORED)
    embeddings = unlabelled.embedded(rows, training.encoding.embed) if training.encoding else None
    given = scorer.score([unlabelled.texts[row] for row in rows], embeddings)[0].argmax(axis=1)
    best = probabilities.argmax(axis=1)
    taken, wrongly_taken = unchecked[given].mean(), unchecked[best].mean()
    found = max(0, taken - wrongly_taken) / max(1 - wrongly_taken, 0.1)
    found *= len(unlabelled.texts) / (len(unlabelled.texts) + len(training.texts))
    is_wrong = ~truth[np.arange(len(best)), best] & ~unchecked[best] & truth.any(axis=1)
    errors = (is_wrong.sum() + 1) / (len(best) + 2) * max(1 - found, 0.1)
    factor = 1 + _MISSED_FOR_EACH_FOUND * found / errors
    note = (
        f"Classes with only a name are the first choice for {taken:.0%} of the unlabelled texts. "
        "No labelled text has checked them, so at a precision their texts go to review."
    )
    return replace(rule, unchecked=unchecked, error_factor=float(factor)), note
