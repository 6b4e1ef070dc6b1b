"""What counts as a term."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Terms:
    """Word n-grams from one word up, or character n-grams."""

    word_ngrams: int = 1
    char_ngrams: str | None = None

    @property
    def character_lengths(self) -> range:
        bounds = [int(bound) for bound in str(self.char_ngrams).split("-")]
        return range(bounds[0], bounds[-1] + 1)
