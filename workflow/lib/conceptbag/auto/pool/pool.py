"""From a user's unlabelled texts to a pool to learn from, and a note on what became of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from conceptbag.arrays.matrices import Booleans
from conceptbag.auto.parts import Parts, some_parts, text_parts
from conceptbag.auto.pool.members import PoolMembers
from conceptbag.auto.pool.names import FEW_HOLDERS, PoolNames, Wordings
from conceptbag.auto.pool.selection import are_alike, are_enough, distinct, sample
from conceptbag.auto.pool.space import PoolSpace
from conceptbag.auto.pool.teaching import BothSets
from conceptbag.auto.training_set import TrainingSet
from conceptbag.corpora.raw.reader_input import listing

_LABELLED_COMPARED = 2000
_MOST_LISTED = 50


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

    @property
    def set_aside_note(self) -> str:
        reasons = [f"{count:,} {why}" for why, count in self.set_aside.items() if count]
        return f" Set aside: {'; '.join(reasons)}." if reasons else ""

    def name_notes(self, names: Sequence[Sequence[str]], by_name: Booleans) -> Iterator[str]:
        """Notes on those of the classes `by_name` whose names few texts hold, or none."""

        def listed(marked: Booleans) -> str:
            return listing((own[0] for own in compress(names, marked)), "; ", _MOST_LISTED)

        named = self.members and self.members.names
        if (lacking := by_name & ~named.is_found if named else by_name).any():
            yield (
                f"Found nothing for: {listed(lacking)}. Give such a class a name, synonyms or a "
                "description in words that the texts use, or label a text of it."
            )
        if named and (seldom := by_name & named.is_seldom).any():
            yield f"Under {FEW_HOLDERS} texts name these, so check their words: {listed(seldom)}."

    def note(self, trial: Trial | None, by_name: bool = False) -> str:
        """`by_name` says that some classes have nothing else to learn from."""
        aside = self.set_aside_note
        if trial is None:
            why = f"{self.kept:,} {'is' if self.kept == 1 else 'are'} too few to learn from"
        elif by_name and not trial.share:
            used = f"used {self.kept:,} of {self.given:,}"
            return f"Unlabelled texts: {used}, for the classes that have only a name.{aside}"
        elif not trial.share:
            why = "held-out labelled texts were told apart no better with them"
        else:
            return (
                f"Unlabelled texts: used {self.kept:,} of {self.given:,}, for concept vectors and "
                f"self-training. {_what_it_showed(trial)}{aside}"
            )
        return unused_note(self.given, why) + aside


def _what_it_showed(trial: Trial) -> str:
    if not trial.judged:
        return "No class has two examples, so their worth could not be checked."
    if trial.right_with == trial.right_without == trial.judged:  # as is always so with one class
        return "The held-out labelled texts could not show their worth."
    return (
        f"Of {trial.judged:,} held-out labelled texts, {trial.right_with:,} got a right first "
        f"label with them, and {trial.right_without:,} without."
    )


def unused_note(given: int, why: str) -> str:
    return f"Unlabelled texts: used none of {given:,}, since {why}."


def open_pool(
    training: TrainingSet, parts: Parts, names: Sequence[Sequence[str]], by_name: bool = False
) -> Pool:
    """Choose the unlabelled texts to learn from. `parts` are those of the labelled texts.

    `names` has each class's name and then its synonyms. `by_name` says that some classes have
    nothing else. Their texts are unlike the labelled ones, so none is then set aside for that.
    """
    texts, unlabelled, seed = training.texts, training.unlabelled, training.seed
    new = distinct(unlabelled.texts, texts)
    drawn, wordings = sample(new, seed), Wordings.of(names)
    compared = sample(np.arange(0 if by_name else len(texts)), seed, _LABELLED_COMPARED)
    both = [*(texts[row] for row in compared), *(unlabelled.texts[row] for row in drawn)]
    read = text_parts([*both, *wordings.texts], training.read_tokens)
    alike, of_names = np.arange(len(drawn)), len(both) + np.arange(len(wordings.texts))
    if not by_name:
        alike = np.flatnonzero(are_alike(some_parts(read, np.arange(len(both))), len(compared)))
    kept = drawn[alike]
    set_aside = {
        "empty or repeated": len(unlabelled.texts) - len(new),
        f"beyond a sample of {len(drawn):,}": len(new) - len(drawn),
        "unlike the labelled texts": len(drawn) - len(kept),
    }
    members, space = None, None
    if len(kept) if by_name else are_enough(len(kept), len(texts)):
        with_names = some_parts(read, np.append(alike + len(compared), of_names))
        space = PoolSpace.fit(with_names, len(kept), len(names), seed)
    if space:
        frequencies, encoding, named = space.frequencies(parts), training.encoding, None
        embed = encoding.embed if encoding else None
        vectors = encoding and BothSets(
            encoding.embeddings, unlabelled.embedded(kept, encoding.embed)
        )
        if wordings.texts:
            own, labelled = some_parts(read, of_names), space.scaled(frequencies)
            named = PoolNames.fit(wordings, own, space, labelled, vectors, embed)
        members = PoolMembers(space, frequencies, vectors, named)
    return Pool(len(unlabelled.texts), len(kept), set_aside, members)
