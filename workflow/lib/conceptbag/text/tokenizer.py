"""Split texts into words, drop stop words, and stem the rest."""

import string
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import regex

from conceptbag.artifacts import Artifact
from conceptbag.text.language import stemming

_LETTERS = r"\p{L}[\p{L}\p{M}]*"
_WORD_OR_NUMBER = regex.compile(rf"{_LETTERS}(?:'{_LETTERS})*|\p{{N}}+")
# Soft hyphens and joiners sit inside words. The zero-width space stands between them.
_INVISIBLE = regex.compile(r"(?!\u200b)\p{Cf}")
_WORDS_REMEMBERED = 30_000
_LONGEST_WORD = 100


class Token(NamedTuple):
    word: str
    term: str | None  # the stem; None for a stop word or a number


class _Memo(dict[str, Any]):
    """Remembers a function of a word, in bounded memory."""

    def __init__(self, function: Callable[[str], Any]) -> None:
        self._function = function

    def __missing__(self, word: str) -> Any:
        result = self._function(word)
        if len(self) >= _WORDS_REMEMBERED:
            self.clear()
        if len(word) <= _LONGEST_WORD:
            self[word] = result
        return result


@dataclass(frozen=True)
class Tokenizer(Artifact):
    """Takes a text to its terms. It holds its stop words, so a saved model needs no list."""

    stem_language: str = "none"
    stop_words: list[str] = field(default_factory=list)
    lowercase: bool = True
    old_stems: bool = False  # see `stemming.stemmer`
    mask: bool = True  # for `ChunkReader`, which masks whole texts, as a number may span chunks

    @classmethod
    def for_language(cls, language: str) -> "Tokenizer":
        return cls(language, stemming.stop_words(language))

    def __call__(self, text: str) -> list[str]:
        """The text's terms: the stems of its words, but for stop words."""
        tokens = chain.from_iterable(map(self.tokens, text.split()))
        return [token.term for token in tokens if token.term]

    @cached_property
    def stem(self) -> Callable[[str], str]:
        stem = stemming.stemmer(self.stem_language, self.old_stems)
        return lambda word: (len(word) <= _LONGEST_WORD and stem(word)) or word

    @cached_property
    def stopped(self) -> frozenset[str]:
        """The stop words, in the form in which words are compared with them."""
        return frozenset(normal_form(self.respelt(word)) for word in self.stop_words)

    def respelt(self, text: str) -> str:
        """The text with Romanian's two ways to type ș and ț made one."""
        has_two_forms = self.stem_language == "romanian" and not self.old_stems
        return stemming.with_commas(_normalise(text)) if has_two_forms else text

    def tokens(self, chunk: str) -> Sequence[Token]:
        """Every word and number of a chunk, which is a run of characters between blanks."""
        chunk = normal_form(chunk) if self.lowercase else _normalise(chunk)
        bare = chunk.strip(string.punctuation)
        if bare.isascii() and bare.isalpha():  # as most are, which spares the pattern
            return self._tokens_of_word[bare]
        words = _WORD_OR_NUMBER.findall(self.respelt(chunk))
        return list(chain.from_iterable(map(self._tokens_of_word.__getitem__, words)))

    @cached_property
    def _tokens_of_word(self) -> _Memo:
        stopped = self.stopped

        def token(part: str, may_be_term: bool) -> Token:
            is_term = may_be_term and part.casefold() not in stopped
            return Token(part, self.stem(part) if is_term else None)

        def tokens(word: str) -> list[Token]:
            # Stop lists hold both "don't" and the "l" of "l'eau".
            has_terms = word[0].isalpha() and word.casefold() not in stopped
            if "'" not in word:
                return [Token(word, self.stem(word) if has_terms else None)]
            return [token(part, has_terms) for part in word.split("'")]

        return _Memo(tokens)


def normal_form(text: str) -> str:
    """The text in lower case and one Unicode form, as it is compared with the stop list."""
    return text.lower() if text.isascii() else _normalise(text).casefold()


def _normalise(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).replace("’", "'")
