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

from conceptbag.arrays.kernels import Int32s, Int64s, Kernel, Uint32s, Uint64s
from conceptbag.arrays.matrices import Booleans, Integers
from conceptbag.limits import MAX_CHARACTERS_FOR_NGRAMS
from conceptbag.settings.terms import Terms
from conceptbag.text.packed_words import PackedWords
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
    words = word_hashes(runs.words)
    by_length = np.vstack([words[runs.ids], word_ngram_hashes(words, runs.ids, terms.word_ngrams)])
    return by_length[np.diff(runs.offsets) - 1, runs.offsets[:-1]]


def word_hashes(words: Sequence[str]) -> Hashes:
    packed, hashes = PackedWords.of(words), np.empty(len(words), np.uint64)
    _hash_words(packed.code_points, packed.starts, packed.ends, len(words), hashes)
    return hashes


def character_ngram_hashes(words: Sequence[str], lengths: range) -> Hashes:
    """The hashes of each word's `character_ngrams` in turn."""
    packed, found = PackedWords.of(words), np.zeros(1, np.int64)
    hashes = np.empty(most_character_ngrams(packed, lengths), np.uint64)
    spelling = packed.code_points, packed.starts, packed.ends, len(words)
    _hash_character_ngrams(*spelling, lengths[0], lengths[-1], hashes, found)
    return hashes[: found[0]]


def most_character_ngrams(words: PackedWords, lengths: range) -> int:
    return (len(words.code_points) + 2 * len(words)) * len(lengths)


def word_ngram_hashes(words: Hashes, ids: Integers, longest: int) -> Hashes:
    """Lengths from two up, by tokens: the hash of the n-gram that starts at the token.

    `ids` number the `words`. An n-gram that would pass the last token means nothing.
    """
    hashes = np.empty((longest - 1, len(ids)), np.uint64)
    _hash_word_ngrams(words, ids, len(ids), longest, hashes)
    return hashes


def extended(ngrams: Any, words: Any) -> Any:
    """The hash of a word or n-gram of words with one more word after it. Takes arrays too."""
    return (_mix(ngrams) + words) | _SEVERAL_WORDS


def has_several_words(hashes: Hashes) -> Booleans:
    return (hashes & _SEVERAL_WORDS).astype(bool)


def check_hashes(hashes: Hashes) -> None:
    """Refuse an array from a file that cannot be hashes of terms."""
    if hashes.dtype != np.uint64 or hashes.ndim != 1:
        raise ValueError("the terms are not a row of hashes")


def _mix(seed: Any) -> Any:
    mixed = seed + np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(30)
    mixed *= np.uint64(0xBF58476D1CE4E5B9)
    mixed ^= mixed >> np.uint64(27)
    mixed *= np.uint64(0x94D049BB133111EB)
    return mixed ^ (mixed >> np.uint64(31))


def word_hash(code_points: Uint32s, start: int, end: int) -> np.uint64:
    """In a kernel: the hash of one packed word."""
    total = np.uint64(0)
    for place in range(end - start):
        total += _mix(np.uint64(place * _PLACE + code_points[start + place]))
    return total & ~_SEVERAL_WORDS


def list_character_ngrams(
    code_points: Uint32s, start: int, end: int, lengths: tuple[int, int], hashes: Hashes, found: int
) -> int:
    """In a kernel: add a packed word's n-grams to the `found` hashes, and give their new number."""
    (shortest, longest), length = lengths, min(end - start, MAX_CHARACTERS_FOR_NGRAMS)
    for first in range(-1, length + 1):  # a blank stands at either end
        total = np.uint64(0)
        for place in range(min(longest, length + 1 - first)):
            at = first + place
            code_point = code_points[start + at] if 0 <= at < length else _BLANK
            total += _mix(np.uint64(place * _PLACE + code_point))
            if place + 1 >= shortest:
                hashes[found] = total & ~_SEVERAL_WORDS
                found += 1
    return found


@Kernel
def _hash_words(
    code_points: Uint32s, starts: Int64s, ends: Int64s, words: int, hashes: Uint64s
) -> None:
    for word in range(words):
        hashes[word] = word_hash(code_points, starts[word], ends[word])


@Kernel
def _hash_word_ngrams(
    words: Uint64s, ids: Int32s, tokens: int, longest: int, hashes: Uint64s
) -> None:
    for first in range(tokens):
        ngram = words[ids[first]]
        for step in range(1, longest):
            ngram = extended(ngram, words[ids[min(first + step, tokens - 1)]])
            hashes[(step - 1) * tokens + first] = ngram


@Kernel
def _hash_character_ngrams(
    code_points: Uint32s,
    starts: Int64s,
    ends: Int64s,
    words: int,
    shortest: int,
    longest: int,
    hashes: Uint64s,
    found: Int64s,
) -> None:
    lengths = shortest, longest
    for word in range(words):
        start, end = starts[word], ends[word]
        found[0] = list_character_ngrams(code_points, start, end, lengths, hashes, found[0])
