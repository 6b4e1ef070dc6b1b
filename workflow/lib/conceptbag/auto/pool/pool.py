"""From a user's unlabelled texts to a pool to learn from, and a note on what became of them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from conceptbag.arrays.matrices import Integers
from conceptbag.auto.pool.members import PoolMembers
from conceptbag.auto.pool.selection import are_alike, are_enough, distinct, sample
from conceptbag.auto.pool.space import PoolSpace
from conceptbag.auto.pool.teaching import BothSets
from conceptbag.auto.training_set import TrainingSet
from conceptbag.auto.views import Parts, some_parts, text_parts

_LABELLED_COMPARED = 2000


class Trial(NamedTuple):
    """How the model did on held-out labelled texts, with the pool's members and without."""

    share: float  # of the vote, for the pool's members; zero if they are better left out
    judged: int  # held-out texts
    right_without: int  # those whose first class is right
    right_with: int


@dataclass(frozen=True)
class Pool:
    given: int  # unlabelled texts
    kept: int
    set_aside: dict[str, int]  # by the reason
    members: PoolMembers | None  # None if too little is left

    def note(self, trial: Trial | None) -> str:
        reasons = [f"{count:,} {why}" for why, count in self.set_aside.items() if count]
        aside = f" Set aside: {'; '.join(reasons)}." if reasons else ""
        if trial is None:
            why = f"{self.kept:,} {'is' if self.kept == 1 else 'are'} too few to learn from"
        elif not trial.share:
            why = "held-out labelled texts were told apart no better with them"
        else:
            tried = (
                f"Of {trial.judged:,} held-out labelled texts, {trial.right_with:,} got a right "
                f"first label with them, and {trial.right_without:,} without."
                if trial.judged
                else "No class has two examples, so their worth could not be checked."
            )
            return (
                f"Unlabelled texts: used {self.kept:,} of {self.given:,}, for concept vectors and "
                f"self-training. {tried}{aside}"
            )
        return unused_note(self.given, why) + aside


def unused_note(given: int, why: str) -> str:
    return f"Unlabelled texts: used none of {given:,}, since {why}."


def open_pool(training: TrainingSet, parts: Parts, classes: int) -> Pool:
    """Choose the unlabelled texts to learn from. `parts` are those of the labelled texts."""
    texts, unlabelled, seed = training.texts, training.unlabelled, training.seed
    new = distinct(unlabelled.texts, texts)
    drawn = sample(new, seed)
    compared = [texts[row] for row in sample(np.arange(len(texts)), seed, _LABELLED_COMPARED)]
    both = text_parts([*compared, *(unlabelled.texts[row] for row in drawn)], training.read_tokens)
    alike = np.flatnonzero(are_alike(both, len(compared)))
    kept = drawn[alike]
    set_aside = {
        "empty or repeated": len(unlabelled.texts) - len(new),
        f"beyond a sample of {len(drawn):,}": len(new) - len(drawn),
        "unlike the labelled texts": len(drawn) - len(kept),
    }
    members, space = None, None
    if are_enough(len(kept), len(texts)):
        space = PoolSpace.fit(some_parts(both, alike + len(compared)), classes, seed)
    if space:
        members = PoolMembers(space, space.frequencies(parts), _embeddings(training, kept))
    return Pool(len(unlabelled.texts), len(kept), set_aside, members)


def _embeddings(training: TrainingSet, kept: Integers) -> BothSets | None:
    """The embeddings of the labelled texts and of the kept ones, if there is an encoder."""
    encoding, unlabelled = training.encoding, training.unlabelled
    if not encoding:
        return None
    if unlabelled.embeddings is not None:
        return BothSets(encoding.embeddings, unlabelled.embeddings[kept])
    return BothSets(encoding.embeddings, encoding.embed([unlabelled.texts[row] for row in kept]))
