"""Terms as 64-bit hashes, which is all that a saved model holds of them.

All sums are modulo 2^64, and `mix` is the first output of SplitMix64 from that seed.

- A word or a character n-gram is the sum of `mix(place * 2^32 + code point)` over its characters,
  with places counted from 0, and then with the lowest bit cleared.
- An n-gram of words is `mix(all its words but the last) + its last word`, with the lowest bit set.

So one pass over a text can hash it without a string for any term. Saved models hold these hashes,
so another way to hash needs another format version.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from conceptbag.arrays.matrices import Booleans, Integers
from conceptbag.limits import MAX_CHARACTERS_FOR_NGRAMS
from conceptbag.settings.terms import Terms
from conceptbag.text.terms import Sequences

Hashes = NDArray[np.uint64]

_SEVERAL_WORDS = np.uint64(1)
_PLACE = 2**32


def term_hashes(names: Sequence[str], terms: Terms) -> Hashes:
    """The hashes of terms as `count_terms` spells them, with a blank between an n-gram's words."""
    if terms.word_ngrams == 1:
        return word_hashes(names)
    runs = Sequences.of(name.split(" ") for name in names)
    words, starts = word_hashes(runs.words)[runs.ids], runs.offsets[:-1]
    hashes = words[starts]
    for place in range(1, terms.word_ngrams):
        longer = np.diff(runs.offsets) > place
        hashes[longer] = extended(hashes[longer], words[starts[longer] + place])
    return hashes


def word_hashes(words: Sequence[str]) -> Hashes:
    code_points, offsets = _spelt_out(words)
    places = np.arange(len(code_points)) - np.repeat(offsets[:-1], np.diff(offsets))
    sums = np.zeros(len(code_points) + 1, np.uint64)
    np.cumsum(_mix(places.astype(np.uint64) * _PLACE + code_points), out=sums[1:])
    return np.diff(sums[offsets]) & ~_SEVERAL_WORDS


def extended(ngrams: Hashes, words: Hashes) -> Hashes:
    """The hash of each word or n-gram of words with one more word after it."""
    return (_mix(ngrams) + words) | _SEVERAL_WORDS


def has_several_words(hashes: Hashes) -> Booleans:
    return (hashes & _SEVERAL_WORDS).astype(bool)


def check_hashes(hashes: Hashes) -> None:
    """Refuse an array from a file that cannot be hashes of terms."""
    if hashes.dtype != np.uint64 or hashes.ndim != 1:
        raise ValueError("the terms are not a row of hashes")


def character_ngram_hashes(words: Sequence[str], lengths: range) -> tuple[Hashes, Integers]:
    """The hashes of each word's `character_ngrams` in turn, and the number of each one's word."""
    code_points, offsets = _spelt_out([f" {word[:MAX_CHARACTERS_FOR_NGRAMS]} " for word in words])
    owners = np.repeat(np.arange(len(words), dtype=np.int32), np.diff(offsets))
    sums = np.zeros(len(code_points), np.uint64)  # of the n-gram that starts at each character
    by_length = np.empty((len(sums), len(lengths)), np.uint64)
    for place in range(lengths[-1]):
        sums[: max(0, len(sums) - place)] += _mix(code_points[place:] + place * _PLACE)
        if place + 1 in lengths:
            by_length[:, lengths.index(place + 1)] = sums
    room = offsets[1:][owners] - np.arange(len(sums))
    fitting = np.flatnonzero(room[:, None] >= np.array(lengths))
    return by_length.ravel()[fitting] & ~_SEVERAL_WORDS, owners[fitting // len(lengths)]


def _spelt_out(words: Sequence[str]) -> tuple[Hashes, Integers]:
    """The code points of all words in a row, and where each word starts and the last ends."""
    encoded = "".join(words).encode("utf-32-le", errors="surrogatepass")
    offsets = np.zeros(len(words) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, words), np.int64, len(words)), out=offsets[1:])
    return np.frombuffer(encoded, "<u4").astype(np.uint64), offsets


def _mix(seeds: Hashes) -> Hashes:
    mixed = seeds + 0x9E3779B97F4A7C15
    mixed ^= mixed >> 30
    mixed *= 0xBF58476D1CE4E5B9
    mixed ^= mixed >> 27
    mixed *= 0x94D049BB133111EB
    mixed ^= mixed >> 31
    return mixed
