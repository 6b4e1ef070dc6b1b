"""Which words drove a prediction: how far the class's score falls without each of them."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
import regex

from conceptbag.arrays.matrices import Floats, dense
from conceptbag.models.model import Model
from conceptbag.predict.noise_words import noise_words
from conceptbag.text.language.pieces import UNSPACED, pieces
from conceptbag.text.masking import masked

# "didn't" is one word.
_WORD = regex.compile(r"([\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:(?<=[nN])['’][tT]\b)?)")
# Each word tried costs one more prediction, so a long text is explained by its opening.
_MOST_CHARACTERS = 10_000
_MOST_WORDS = 400
_WORDS_A_STEP = 100
_DECIDING_LOSS = 0.5  # in log odds, or in margin


def driving_words(
    model: Model, text: str, label: int, count: int, threads: int = 1
) -> list[tuple[str, float]]:
    """The words that speak most for a class, each with the score that is lost without it.

    A function word such as "the" is left out, unless it decides the label: the class is more
    likely than not, and no other word speaks as much for it. A negation counts as any other word.
    """
    return driving_words_by_class(model, text, [label], count, threads)[0]


def driving_words_by_class(
    model: Model,
    text: str,
    labels: Sequence[int],
    count: int,
    threads: int = 1,
    between_steps: Callable[[], None] = lambda: None,
) -> list[list[tuple[str, float]]]:
    """`driving_words` of several classes, which share the work. `between_steps` may raise."""
    text = model.excerpt(text, threads)[:_MOST_CHARACTERS]
    opening = _Opening(text)
    # A word inside an address is no term, though the address may fall apart without it.
    read = set(_Opening(masked(text)).words())
    words = [word for word in opening.words() if word in read][:_MOST_WORDS]
    losses = np.zeros((len(labels), len(words)))
    for start in range(0, len(words) if labels else 0, _WORDS_A_STEP):
        between_steps()
        step = slice(start, start + _WORDS_A_STEP)
        # The whole text is in each step, since evidence is comparable only within one call.
        variants = ["".join(opening.parts), *map(opening.without, words[step])]
        evidence = model.scorer.evidence(variants, list(labels), model.embed(variants, threads)).T
        losses[:, step] = evidence[:, :1] - evidence[:, 1:]
    noise = noise_words(model.scorer.language)
    is_noise = np.array([word in noise for word in words], bool)
    decides = is_noise & (losses >= losses.max(axis=1, keepdims=True, initial=_DECIDING_LOSS))
    if decides.any():
        chances = dense(model.between_0_and_1(model.score([text], threads)[0]))[0]
        decides &= chances[list(labels), None] > 0.5
    losses[is_noise & ~decides] = 0
    return [_best(words, own, count, opening) for own in losses]


class _Opening:
    """A text's start, cut into runs of letters and what lies between them."""

    def __init__(self, text: str) -> None:
        self.parts = _WORD.split(text)
        self.keys = [part.casefold() if place % 2 else "" for place, part in enumerate(self.parts)]
        self._places: dict[str, list[int]] = defaultdict(list)  # one for each use of a word
        for place, key in enumerate(self.keys):
            for word in pieces(key, ideographs=2, letters=3) if key else []:
                self._places[word].append(place)

    def words(self) -> list[str]:
        """The commonest first."""
        return sorted(self._places, key=lambda word: -len(self._places[word]))

    def spelling(self, word: str) -> str:
        """In lower case, but with the letters that folding replaces, such as ß."""
        place = self._places[word][0]
        return self.parts[place].lower() if self.keys[place] == word else word

    def without(self, word: str) -> str:
        parts = self.parts.copy()
        for place in set(self._places[word]):
            # A blank takes a piece's place, so that its neighbours make no new n-gram.
            parts[place] = "" if self.keys[place] == word else self.keys[place].replace(word, " ")
        return "".join(parts)


def _best(
    words: list[str], losses: Floats, count: int, opening: _Opening
) -> list[tuple[str, float]]:
    best: list[tuple[str, float]] = []
    for place in np.argsort(-losses, kind="stable"):
        if len(best) >= count or not losses[place] > 0:
            break
        if not any(_overlap(words[place], word, opening.keys) for word, _ in best):
            best.append((words[place], float(losses[place])))
    return [(opening.spelling(word), loss) for word, loss in best]


def _overlap(first: str, second: str, runs: list[str]) -> bool:
    """Whether two pieces of a script with no spaces share a letter somewhere in the text."""
    if not (UNSPACED.search(first) and UNSPACED.search(second)):
        return False
    return any(second in run and second not in run.replace(first, " ") for run in runs)
