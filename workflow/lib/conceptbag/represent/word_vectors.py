"""Pretrained vectors for a corpus's words, from a file or from an encoder."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from conceptbag.arrays.matrices import Floats
from conceptbag.errors import InputError
from conceptbag.represent.encoder import Encoder
from conceptbag.represent.stored import WordVectors
from conceptbag.represent.vector_files import check_opening, read_vectors
from conceptbag.text.spellings import Spellings
from conceptbag.text.tokenizer import normal_form

_LEAST_COVERED = 0.05  # of the terms' occurrences
_EXAMPLES = 3


def find_word_vectors(spellings: Spellings, model: str, threads: int = 1) -> WordVectors:
    """`model` is a file of word vectors, or else an encoder's folder or name."""
    if not spellings.words:
        raise InputError("No term occurs in enough documents. Lower min_documents.")
    if Path(model).is_file():
        vectors = _look_up(spellings.words, Path(model))
    else:
        vectors = Encoder(model)(spellings.words, threads)
    found = np.flatnonzero(vectors.any(axis=1))
    terms = [spellings.terms[word] for word in found]
    missing, note = _missing_terms(spellings, set(terms), model)
    words = [spellings.words[word] for word in found]
    return WordVectors(words, terms, vectors[found], missing, note)


def _look_up(words: Sequence[str], path: Path) -> Floats:
    """Each word as written, else in lower case, else as the file first has it; else zeros."""
    vectors = np.zeros((len(words), check_opening(path)), np.float32)
    forms = set(map(normal_form, words))
    as_written: dict[str, Floats] = {}
    in_any_case: dict[str, Floats] = {}
    for word, vector in read_vectors(path, lambda word: normal_form(word) in forms):
        as_written.setdefault(word, vector)
        in_any_case.setdefault(normal_form(word), vector)
    for row, word in enumerate(words):
        otherwise = as_written.get(word.lower(), in_any_case.get(normal_form(word), 0))
        vectors[row] = as_written.get(word, otherwise)
    return vectors


def _missing_terms(
    spellings: Spellings, found: set[str], model: str
) -> tuple[list[str], str | None]:
    uses: dict[str, float] = dict.fromkeys(spellings.terms, 0)
    example: dict[str, str] = {}
    counts = spellings.counts.sum(axis=0, dtype=float)
    for word in np.argsort(-counts, kind="stable"):
        uses[spellings.terms[word]] += counts[word]
        example.setdefault(spellings.terms[word], spellings.words[word])
    missing = sorted(uses.keys() - found, key=lambda term: (-uses[term], term))
    if not missing:
        return [], None
    share = sum(map(uses.__getitem__, missing)) / counts.sum()
    examples = ", ".join(f'"{example[term]}"' for term in missing[:_EXAMPLES])
    note = (
        f"{model} has no vector for {len(missing):,} of the {len(uses):,} terms, such as "
        f"{examples}. They make up {share:.1%} of the terms' occurrences"
    )
    if 1 - share < _LEAST_COVERED:
        raise InputError(f"{note}. Name vectors of plain words in the corpus's language as model.")
    return missing, f"{note}, and count for nothing in its concepts."
