"""From a user's unlabelled texts to a pool to learn from, and what to say of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from conceptbag.arrays.matrices import Floats
from conceptbag.auto.pool.members import PoolMembers
from conceptbag.auto.pool.selection import Unlabelled, are_alike, are_enough, distinct, sample
from conceptbag.auto.pool.space import PoolSpace
from conceptbag.auto.pool.teaching import Features
from conceptbag.auto.pool.trial import Trial
from conceptbag.auto.stacking.class_names import Embed
from conceptbag.auto.views import Parts, some_parts, text_parts
from conceptbag.text.chunks import ChunkReader

_LABELLED_COMPARED = 2000


@dataclass(frozen=True)
class Pool:
    given: int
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


def open_pool(
    unlabelled: Unlabelled,
    texts: Sequence[str],
    parts: Parts,
    classes: int,
    read_tokens: ChunkReader,
    embeddings: Floats | None,
    embed: Embed | None,
    seed: int,
) -> Pool:
    """`texts`, `parts` and `embeddings` are the labelled ones."""
    new = distinct(unlabelled.texts, texts)
    drawn = sample(new, seed)
    compared = [texts[row] for row in sample(np.arange(len(texts)), seed, _LABELLED_COMPARED)]
    both = text_parts([*compared, *(unlabelled.texts[row] for row in drawn)], read_tokens)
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
        vectors = None
        if embed and unlabelled.embeddings is None:
            vectors = Features(embeddings, embed([unlabelled.texts[row] for row in kept]))
        elif unlabelled.embeddings is not None:
            vectors = Features(embeddings, unlabelled.embeddings[kept])
        members = PoolMembers(space, space.frequencies(parts), vectors)
    return Pool(len(unlabelled.texts), len(kept), set_aside, members)
