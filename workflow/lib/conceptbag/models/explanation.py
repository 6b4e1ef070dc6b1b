"""Which words drove a prediction: how far the class's score falls without each of them."""

from collections import Counter

import numpy as np
import regex

from conceptbag.models.model import Model

_WORD = regex.compile(r"([\p{L}\p{N}][\p{L}\p{N}\p{M}]*)")
# Each word tried costs one more prediction, so a long text is explained by its opening.
_MOST_CHARACTERS = 10_000
_MOST_WORDS = 400


def driving_words(
    model: Model, text: str, label: int, count: int, threads: int = 1
) -> list[tuple[str, float]]:
    """The words that speak most for a class, each with the score that is lost without it."""
    pieces = _WORD.split(text[:_MOST_CHARACTERS])
    keys = [piece.casefold() if place % 2 else None for place, piece in enumerate(pieces)]
    words = [word for word, _ in Counter(filter(None, keys)).most_common(_MOST_WORDS)]
    variants = [
        "".join(piece for piece, key in zip(pieces, keys, strict=True) if key != word)
        for word in ["", *words]
    ]
    evidence = model.scorer.evidence(variants, label, model.embed(variants, threads))
    losses = evidence[0] - evidence[1:]
    best = np.argsort(-losses, kind="stable")[:count]
    return [(words[place], float(losses[place])) for place in best if losses[place] > 0]
