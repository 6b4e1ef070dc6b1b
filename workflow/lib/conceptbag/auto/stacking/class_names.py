"""Use a small class's name as one more example of it, if the classes' texts resemble the names."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from conceptbag.arrays.matrices import Booleans, Floats, unit_rows
from conceptbag.auto.parts import text_parts
from conceptbag.auto.pool.names import are_readable, words_of_name
from conceptbag.auto.training_set import TrainingSet
from conceptbag.represent.weighting import scale_columns, smooth_idf
from conceptbag.settings.terms import Terms
from conceptbag.text.chunks import ChunkReader
from conceptbag.text.language.writing import Writing
from conceptbag.text.terms import count_terms

_SMALL_CLASS = 50  # examples; beside more, a name adds nothing
_MOST_SYNONYMS = 5
_EXAMPLES_CHECKED = 10  # of each class
_LEAST_STANDARD_ERRORS = 1.0


class NameExamples(NamedTuple):
    texts: list[str]
    labels: Booleans
    note: str | None = None


def readable_names(names: Sequence[Sequence[str]]) -> list[str]:
    """A text for each class: its name, and a synonym a line. Empty for a code such as C14."""
    return [
        "\n".join(" ".join(words_of_name(name)) for name in own[: 1 + _MOST_SYNONYMS]) * is_readable
        for own, is_readable in zip(names, are_readable(names), strict=True)
    ]


def name_examples(
    names: Sequence[Sequence[str]], training: TrainingSet, labels: Booleans
) -> NameExamples:
    """`names` has each class's name and then its synonyms. `labels` are the set's, made dense."""
    readable, sizes = readable_names(names), labels.sum(axis=0)
    named = [c for c, name in enumerate(readable) if name and 0 < sizes[c] <= _SMALL_CLASS]
    own = np.eye(labels.shape[1], dtype=bool)[named]
    if not named:
        return NameExamples([], own)
    titles = [readable[c] for c in named]
    examples = [np.flatnonzero(column)[:_EXAMPLES_CHECKED] for column in labels.T]
    rows = np.unique(np.concatenate(examples))
    texts = [training.texts[row] for row in rows]
    likenesses = [_spelling_likeness(texts, titles, training.read_tokens)]
    if encoding := training.encoding:
        likenesses.append(encoding.embeddings[rows] @ encoding.embed(titles).T)
    if max(_lead(each, labels[rows][:, named]) for each in likenesses) < _LEAST_STANDARD_ERRORS:
        why = "a class's texts are no more like its name than other texts are"
        return NameExamples([], own[:0], f"Class names: not used, since {why}.")
    return NameExamples(
        titles,
        own,
        f"Class names: used as one more example for {len(named):,} classes with few, since their "
        "texts resemble them.",
    )


def _spelling_likeness(texts: list[str], names: list[str], read_tokens: ChunkReader) -> Floats:
    words = text_parts([*texts, *names], read_tokens)["words"]
    counts = count_terms(words, Terms(char_ngrams=Writing.of(words).lengths.usual))[1].sign()
    rows = unit_rows(scale_columns(counts, smooth_idf(counts)))
    return (rows[: len(texts)] @ rows[len(texts) :].T).toarray()


def _lead(likeness: Floats, labels: Booleans) -> float:
    """How much closer texts are to their own class's name than others are, in standard errors."""
    ahead = (likeness - likeness.mean(axis=0)) * labels
    return float(ahead.sum() / np.sqrt(likeness.var(axis=0) @ labels.sum(axis=0) + 1e-12))
