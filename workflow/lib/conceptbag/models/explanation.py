"""Which words drove a prediction: how far the class's score falls without each of them."""

from collections import Counter
from itertools import chain

import numpy as np
import regex

from conceptbag.models.model import Model
from conceptbag.text.pieces import UNSPACED, pieces

_WORD = regex.compile(r"([\p{L}\p{N}][\p{L}\p{N}\p{M}]*)")
# Each word tried costs one more prediction, so a long text is explained by its opening.
_MOST_CHARACTERS = 10_000
_MOST_WORDS = 400


def driving_words(
    model: Model, text: str, label: int, count: int, threads: int = 1
) -> list[tuple[str, float]]:
    """The words that speak most for a class, each with the score that is lost without it."""
    parts = _WORD.split(text[:_MOST_CHARACTERS])
    keys = [part.casefold() if place % 2 else "" for place, part in enumerate(parts)]
    found = [pieces(key, ideographs=2, letters=3) if key else [] for key in keys]
    words = [word for word, _ in Counter(chain.from_iterable(found)).most_common(_MOST_WORDS)]

    def without(word: str) -> str:
        # A blank takes a piece's place, so that its neighbours make no new n-gram.
        return "".join(
            "" if key == word else key.replace(word, " ") if word in own else part
            for part, key, own in zip(parts, keys, found, strict=True)
        )

    variants = ["".join(parts), *map(without, words)]
    evidence = model.scorer.evidence(variants, label, model.embed(variants, threads))
    losses = evidence[0] - evidence[1:]
    best: list[tuple[str, float]] = []
    for place in np.argsort(-losses, kind="stable"):
        if len(best) >= count or not losses[place] > 0:
            break
        if not any(_overlap(words[place], word, keys) for word, _ in best):
            best.append((words[place], float(losses[place])))
    return best


def _overlap(first: str, second: str, runs: list[str]) -> bool:
    """Whether two pieces of a script with no spaces share a letter somewhere in the text."""
    if not (UNSPACED.search(first) and UNSPACED.search(second)):
        return False
    return any(second in run and second not in run.replace(first, " ") for run in runs)
