"""How a corpus is written: how much one letter tells, and whether blanks part its words."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple, Self
from unicodedata import east_asian_width

import numpy as np

from conceptbag.arrays.matrices import Integers
from conceptbag.text.chunks import token_reader
from conceptbag.text.terms import Sequences
from conceptbag.text.tokenizer import Tokenizer

_DOCUMENTS, _CHARACTERS, _WORDS = 2000, 1000, 100  # the sample, and how much of each is read
_LONGEST_RUN = 30  # letters that count, so that a few gene sequences or keys change nothing
# A letter has 4.0 to 4.7 bits in English, Finnish, Russian and Arabic; about 5.3 in Thai, Hindi
# and Vietnamese; and 6.3 to 9 in Amharic, Korean, Japanese and Chinese.
_RICH_LETTER_BITS, _SYLLABLE_BITS = 5.0, 6.0
_MOST_WORD_BITS = 45  # a Finnish word has 36, and a Chinese clause over 50


class Lengths(NamedTuple):
    """The lengths of character n-grams that suit a script, for each use."""

    usual: str
    wide: str  # all that are of use: for short texts, and in place of words
    narrow: str  # for short texts in many classes
    single: str  # where there is room for one length only


_ALPHABET = Lengths("4-5", "2-5", "3-4", "4-4")
_RICH_ALPHABET = Lengths("3-5", "1-5", "2-3", "3-3")
_SYLLABARY = Lengths("1-3", "1-3", "1-2", "2-2")


class Writing(NamedTuple):
    letter_bits: float  # the entropy of a letter
    word_letters: float  # the mean length of a run of letters

    @classmethod
    def of(cls, documents: Sequences) -> Self:
        """Measure documents whose words are as written, with their stop words."""
        drawn = documents.take(evenly_spread(len(documents), _DOCUMENTS)).first(_WORDS)
        words = map(drawn.words.__getitem__, drawn.ids.tolist())
        runs = [word[:_LONGEST_RUN] for word in words if word[0].isalpha()]
        if not runs:
            return cls(0.0, 0.0)
        letters = Counter("".join(runs))
        shares = np.array(list(letters.values())) / letters.total()
        bits = float(-shares @ np.log2(shares))
        # A few texts cannot show that a script has thousands of letters, but their width does.
        if shares @ [east_asian_width(letter) == "W" for letter in letters] > 0.5:
            bits = max(bits, _SYLLABLE_BITS)
        return cls(bits, letters.total() / len(runs))

    @classmethod
    def of_texts(cls, texts: Sequence[str]) -> Self:
        openings = (texts[row][:_CHARACTERS] for row in evenly_spread(len(texts), _DOCUMENTS))
        return cls.of(token_reader(Tokenizer())(openings).mapped(attrgetter("word")))

    @property
    def lengths(self) -> Lengths:
        """The n-gram lengths for this script. The more a letter tells, the shorter they are."""
        if self.letter_bits < _RICH_LETTER_BITS:
            return _ALPHABET
        return _RICH_ALPHABET if self.letter_bits < _SYLLABLE_BITS else _SYLLABARY

    @property
    def is_spaced(self) -> bool:
        """Whether a run of letters is a word, and not a whole clause."""
        return self.letter_bits * self.word_letters <= _MOST_WORD_BITS

    @property
    def needs_characters(self) -> bool:
        """Whether character n-grams make better terms than whole runs of letters."""
        return not self.is_spaced or self.lengths == _SYLLABARY


def evenly_spread(count: int, most: int) -> Integers:
    """Rows from all over a corpus, which may be sorted by class or by source."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)
