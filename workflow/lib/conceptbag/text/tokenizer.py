"""Split texts into words, drop stop words, and stem the rest."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any

import regex

from conceptbag.artifacts import Artifact
from conceptbag.text import languages

_LETTERS = r"\p{L}[\p{L}\p{M}]*"
_WORD = regex.compile(rf"{_LETTERS}(?:'{_LETTERS})*")
_WORD_OR_NUMBER = regex.compile(rf"{_WORD.pattern}|\p{{N}}+")
# Soft hyphens and joiners sit inside words. The zero-width space stands between them.
_INVISIBLE = regex.compile(r"(?!\u200b)\p{Cf}")
_MEMO_SIZE = 500_000
_LONGEST_WORD = 100


class Memo(dict[str, Any]):
    """Remembers a function of a word, in bounded memory."""

    def __init__(self, function: Callable[[str], Any]) -> None:
        self._function = function

    def __missing__(self, word: str) -> Any:
        result = self._function(word)
        if len(self) >= _MEMO_SIZE:
            self.clear()
        if len(word) <= _LONGEST_WORD:
            self[word] = result
        return result


@dataclass(frozen=True)
class Tokenizer(Artifact):
    """Holds its stop words, so that a saved model does not depend on a later list."""

    stem_language: str = "none"
    stop_words: list[str] = field(default_factory=list)
    lowercase: bool = True
    numbers: bool = False

    @classmethod
    def for_language(cls, language: str) -> "Tokenizer":
        return cls(language, languages.stop_words(language))

    def __call__(self, text: str) -> list[str]:
        return list(chain.from_iterable(map(self._tokens_of_chunk.__getitem__, text.split())))

    def __getstate__(self) -> dict[str, Any]:
        return self.record()  # without the memos, which hold functions

    @cached_property
    def stem(self) -> Callable[[str], str]:
        """Stems each distinct word once."""
        stem = languages.stemmer(self.stem_language)
        return Memo(lambda word: (len(word) <= _LONGEST_WORD and stem(word)) or word).__getitem__

    @cached_property
    def _tokens_of_chunk(self) -> Memo:
        """The tokens of a run of characters between blanks."""
        stopped = {_normalise(word).casefold() for word in self.stop_words}
        pattern = _WORD_OR_NUMBER if self.numbers else _WORD

        def tokens(chunk: str) -> tuple[str, ...]:
            chunk = _normalise(chunk)
            # Stop lists hold both "don't" and the "l" of "l'eau".
            return tuple(
                self.stem(part)
                for word in pattern.findall(chunk.casefold() if self.lowercase else chunk)
                if word.casefold() not in stopped
                for part in word.split("'")
                if part.casefold() not in stopped
            )

        return Memo(tokens)


def _normalise(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).replace("’", "'")
