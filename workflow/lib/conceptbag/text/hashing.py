"""Terms as 64-bit hashes, which is all that a saved model holds of them.

All sums are modulo 2^64, and `mix` is the first output of SplitMix64 from that seed.

- A word or a character n-gram is the sum of `mix(place * 2^32 + code point)` over its characters,
  with places counted from 0, and then with the lowest bit cleared.
- An n-gram of words is `mix(all its words but the last) + its last word`, with the lowest bit set.

So one pass over a text can hash it without a string for any term. Saved models hold these hashes,
so another way to hash needs another format version.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from conceptbag.arrays.kernels import Int64s, Kernel, Uint32s, Uint64s
from conceptbag.arrays.matrices import Booleans, Integers
from conceptbag.limits import MAX_CHARACTERS_FOR_NGRAMS
from conceptbag.settings.terms import Terms
from conceptbag.text.terms import Sequences

Hashes = Uint64s

_SEVERAL_WORDS = np.uint64(1)
_PLACE = 2**32
_BLANK = ord(" ")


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
    hashes = np.empty(len(words), np.uint64)
    _hash_words(*_spelt_out(words), len(words), hashes)
    return hashes


def character_ngram_hashes(words: Sequence[str], lengths: range) -> tuple[Hashes, Integers]:
    """The hashes of each word's `character_ngrams` in turn, and where each word's start."""
    code_points, starts = _spelt_out(words)
    hashes = np.empty((len(code_points) + 2 * len(words)) * len(lengths), np.uint64)
    offsets = np.zeros(len(words) + 1, np.int64)
    limits = MAX_CHARACTERS_FOR_NGRAMS, lengths[0], lengths[-1]
    _hash_character_ngrams(code_points, starts, len(words), *limits, hashes, offsets)
    return hashes[: offsets[-1]], offsets


def extended(ngrams: Hashes, words: Hashes) -> Hashes:
    """The hash of each word or n-gram of words with one more word after it."""
    return (_mix(ngrams) + words) | _SEVERAL_WORDS


def has_several_words(hashes: Hashes) -> Booleans:
    return (hashes & _SEVERAL_WORDS).astype(bool)


def check_hashes(hashes: Hashes) -> None:
    """Refuse an array from a file that cannot be hashes of terms."""
    if hashes.dtype != np.uint64 or hashes.ndim != 1:
        raise ValueError("the terms are not a row of hashes")


def _spelt_out(words: Sequence[str]) -> tuple[Uint32s, Integers]:
    """The code points of all words in a row, and where each word starts and the last ends."""
    encoded = "".join(words).encode("utf-32-le", errors="surrogatepass")
    offsets = np.zeros(len(words) + 1, np.int64)
    np.fromiter(map(len, words), np.int64, len(words)).cumsum(out=offsets[1:])
    return np.frombuffer(encoded, "<u4"), offsets


def _mix(seed: Any) -> Any:
    """Of one number or an array."""
    mixed = seed + np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(30)
    mixed *= np.uint64(0xBF58476D1CE4E5B9)
    mixed ^= mixed >> np.uint64(27)
    mixed *= np.uint64(0x94D049BB133111EB)
    return mixed ^ (mixed >> np.uint64(31))


@Kernel
def _hash_words(code_points: Uint32s, starts: Int64s, words: int, hashes: Uint64s) -> None:
    for word in range(words):
        total = np.uint64(0)
        for place in range(starts[word + 1] - starts[word]):
            total += _mix(np.uint64(place * _PLACE + code_points[starts[word] + place]))
        hashes[word] = total & ~_SEVERAL_WORDS


@Kernel
def _hash_character_ngrams(
    code_points: Uint32s,
    starts: Int64s,
    words: int,
    most_characters: int,
    shortest: int,
    longest: int,
    hashes: Uint64s,
    offsets: Int64s,
) -> None:
    found = 0
    for word in range(words):
        length = min(starts[word + 1] - starts[word], most_characters)
        for first in range(-1, length + 1):  # a blank stands at either end
            total = np.uint64(0)
            for place in range(min(longest, length + 1 - first)):
                at = first + place
                code_point = code_points[starts[word] + at] if 0 <= at < length else _BLANK
                total += _mix(np.uint64(place * _PLACE + code_point))
                if place + 1 >= shortest:
                    hashes[found] = total & ~_SEVERAL_WORDS
                    found += 1
        offsets[word + 1] = found
