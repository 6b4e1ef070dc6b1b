"""The words as they are written, behind the terms that stemming and lower case make of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from conceptbag.arrays.matrices import Matrix
from conceptbag.corpora.corpus import Corpus
from conceptbag.text.chunks import words_as_written
from conceptbag.text.terms import document_frequencies
from conceptbag.text.tokenizer import Tokenizer
from conceptbag.text.tokens import Tokens


@dataclass(frozen=True)
class Spellings:
    words: list[str]  # in alphabetical order
    terms: list[str]  # each word's
    counts: Matrix  # documents by words

    def commonest(self) -> dict[str, str]:
        """The commonest spelling of each term."""
        order = np.argsort(-self.counts.sum(axis=0), kind="stable")[::-1]
        return {self.terms[column]: self.words[column] for column in order.tolist()}


def count_spellings(texts: Sequence[str], tokenizer: Tokenizer, min_documents: int) -> Spellings:
    """Count the spellings of the terms that at least `min_documents` texts have."""
    written = words_as_written(texts, tokenizer)
    term_of = {word: next(iter(tokenizer(word)), None) for word in written.words}
    stems = written.mapped(term_of.get)
    is_frequent = document_frequencies(stems.word_counts()) >= min_documents
    frequent = {stems.words[column] for column in np.flatnonzero(is_frequent)}
    words = sorted(word for word, term in term_of.items() if term in frequent)
    terms = [str(term_of[word]) for word in words]
    return Spellings(words, terms, written.restricted_to(words).word_counts())


def study_spellings(
    corpora: Iterable[Corpus], tokens: Tokens, min_documents: int, prebuild: bool
) -> Spellings:
    """The spellings in a study's documents. Unlabelled ones are read only to pre-build."""
    texts = [text for corpus in corpora for text in corpus.full_texts()]
    rows = zip(tokens.rows, tokens.labels, strict=True)
    read = [texts[row] if prebuild or labels is not None else "" for row, labels in rows]
    return count_spellings(read, Tokenizer(**tokens.tokenizer), min_documents)
