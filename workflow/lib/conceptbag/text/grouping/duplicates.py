"""Which texts look the same to the models, so that they stay on one side of every split."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from conceptbag.arrays.matrices import Booleans, Integers, by_first_appearance
from conceptbag.text.chunks import ChunkReader
from conceptbag.text.language.pieces import pieces
from conceptbag.text.terms import Sequences, document_frequencies
from conceptbag.text.tokenizer import Tokenizer

# Numbers, and runs of letters and digits such as INC0042 or 7f3a.
_CODE = re.compile(r"(?<![A-Za-z\d])[A-Za-z]*+\d[A-Za-z\d]*+")
_DIGIT = re.compile(r"\d")
_TELLING_TERMS = 3


def text_groups(
    texts: Sequence[str], tokenizer: Tokenizer, counted: Booleans | None = None
) -> Integers:
    """A number for each text, shared by those that have the same terms.

    Order, letter case, stop words, numbers and codes make no difference, and nor do a few words
    that no other text has. A text with under three terms goes by all its words and numbers.
    `counted` marks the texts in which words are looked for; test texts are left out of that.
    """
    tokenizer = tokenizer if tokenizer.lowercase else replace(tokenizer, lowercase=True)
    counted = np.ones(len(texts), bool) if counted is None else counted

    def terms(chunk: str) -> list[str]:
        # A comma parts words as a blank does, and keeps the chunk whole.
        plain = _CODE.sub(",", chunk) if _DIGIT.search(chunk) else chunk
        return _in_pieces(token.term for token in tokenizer.tokens(plain) if token.term)

    def words(chunk: str) -> list[str]:
        parts = _CODE.sub(" ", chunk).split()
        plain = _in_pieces(token.word for part in parts for token in tokenizer.tokens(part))
        return plain + _CODE.findall(chunk.casefold())

    keys, sizes = _set_keys(ChunkReader(terms, tokenizer.mask)(texts), counted, 0)
    short = np.flatnonzero(sizes < _TELLING_TERMS)
    all_words = ChunkReader(words, tokenizer.mask)(texts[row] for row in short.tolist())
    keys[short] = _set_keys(all_words, counted[short], 1)[0]
    return by_first_appearance(keys)


def _in_pieces(words: Iterable[str]) -> list[str]:
    """Cut up the words of a script with no blanks, or a clause would pass for one rare word."""
    return [part for word in words for part in pieces(word, ideographs=2, letters=3)]


def _set_keys(documents: Sequences, counted: Booleans, seed: int) -> tuple[Integers, Integers]:
    """A 64-bit hash of each document's set of words, and the size of that set."""
    present = documents.word_counts().astype(bool)
    recurs = document_frequencies(present[counted]) > 1
    hashes = np.random.default_rng(seed).integers(2**64, size=len(recurs), dtype=np.uint64)
    sizes, recurring = np.diff(present.indptr), present @ recurs.astype(np.int64)
    mostly_recurs = 3 * recurring >= 2 * sizes
    return np.where(mostly_recurs, present @ (hashes * recurs), present @ hashes), sizes
