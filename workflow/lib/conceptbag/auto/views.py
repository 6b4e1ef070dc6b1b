"""The ways in which the automatic model's members look at a text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex
from scipy.sparse import hstack, vstack

from conceptbag.artifacts import Artifact
from conceptbag.matrices import Matrix
from conceptbag.represent.weighting import term_frequency
from conceptbag.settings.representation import Terms
from conceptbag.text.terms import (
    Sequences,
    count_known_terms,
    count_terms,
    document_frequencies,
    index_of,
)
from conceptbag.text.tokenizer import Tokenizer

_OPENING_WORDS = 30  # of the lead, and at most of the title
_BATCH = 5000
_VOCABULARY_SAMPLE = 30_000  # documents; n-grams that so many lack are too rare to learn from
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_EVERY_WORD = Tokenizer(numbers=True)

Parts = dict[str, Sequences]


def text_parts(texts: Sequence[str], tokenizer: Tokenizer) -> Parts:
    """Texts and their titles, as all their words and as stems without stop words."""
    stopped = set(tokenizer.stop_words)

    def stem(word: str) -> str | None:
        return None if word in stopped or not word[0].isalpha() else tokenizer.stem(word)

    words = Sequences.of(map(_EVERY_WORD, texts))
    first_lines = (text.lstrip().partition("\n")[0] for text in texts)
    title = Sequences.of(_EVERY_WORD(line)[:_OPENING_WORDS] for line in first_lines)
    stems = words.mapped(stem)
    return {
        "words": words,
        "title words": title,
        "stems": stems,
        "title stems": title.mapped(stem),
        "lead stems": stems.first(_OPENING_WORDS),
    }


def character_lengths(words: Sequences) -> str:
    """In a script with no spaces, one character says as much as several letters."""
    letters = "".join(words.words[:5000])
    return "1-3" if len(_UNSPACED.findall(letters)) > 0.3 * len(letters) else "4-5"


@dataclass(frozen=True)
class View(Artifact):
    """The terms of one part of a text."""

    part: str
    word_ngrams: int
    char_ngrams: str | None
    vocabulary: list[str]

    @classmethod
    def fit(cls, parts: Parts, part: str, terms: Terms, most_terms: int) -> "View":
        """Keeps the terms that most documents have; n-grams need two documents."""
        documents, least = parts[part], 1 if terms == Terms() else 2
        if least > 1 and len(documents) > _VOCABULARY_SAMPLE:
            sample = np.random.default_rng(0).choice(
                len(documents), _VOCABULARY_SAMPLE, replace=False
            )
            documents = documents.take(sample).compacted()
        names, counts = count_terms(documents, terms, least)
        frequencies = document_frequencies(counts)
        if terms.word_ngrams > 1:
            least_each = np.where(np.arange(len(names)) < len(documents.words), 1, least)
        else:
            least_each = np.full(len(names), least)
        ranked = np.argsort(-frequencies, kind="stable")
        kept = ranked[(frequencies >= least_each)[ranked]][:most_terms]
        return cls(part, terms.word_ngrams, terms.char_ngrams, [names[term] for term in kept])

    @cached_property
    def _index(self) -> dict[str, int]:
        return index_of(self.vocabulary)

    def counts(self, documents: Sequences) -> Matrix:
        return count_known_terms(documents, Terms(self.word_ngrams, self.char_ngrams), self._index)


def term_frequencies(views: Sequence[View], parts: Parts) -> Matrix:
    """The views side by side, made a batch at a time to bound the memory in between."""
    count, blocks = len(parts["words"]), []
    for start in range(0, count, _BATCH):
        rows = np.arange(start, min(start + _BATCH, count))
        counts = [view.counts(parts[view.part].take(rows).compacted()) for view in views]
        blocks.append(term_frequency(hstack(counts, format="csr")))
    return vstack(blocks, format="csr") if len(blocks) > 1 else blocks[0]
