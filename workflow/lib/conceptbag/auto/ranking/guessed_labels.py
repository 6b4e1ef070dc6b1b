"""Guess texts' labels in a large vocabulary, from the names that each text holds."""

from collections.abc import Sequence

import numpy as np

from conceptbag.arrays.matrices import Booleans, Floats, Matrix, with_values
from conceptbag.arrays.shortlists import keeping, marking, ranks, row_maxima, values_at
from conceptbag.auto.parts import Parts, text_parts
from conceptbag.auto.ranking.names import fit_names
from conceptbag.text.chunks import ChunkReader

_PROPOSED, _MOST_LABELS = 60, 6  # for a text
_NEARLY_WHOLE, _WHOLE = 0.7, 0.99  # shares of a name's weight
_WITHIN_A_NAME = 10  # other names
_USUAL_IN_TITLE, _USUAL_WITHIN = 0.3, 0.15
_MOST_BEHIND = 4  # the text's best score


def guess_labels(parts: Parts, names: Sequence[Sequence[str]], read_tokens: ChunkReader) -> Matrix:
    """A 0/1 matrix, texts by classes. `names` has each class's name and then its synonyms.

    A name counts for more if the text holds it whole, word for word, often and in the title, if its
    words are rare, and if the texts that hold it tend to have it in their titles. It counts for
    less if it is only a part of another name that the text holds, or often is in other texts.
    """
    fitted = fit_names(names, parts, read_tokens)
    stems = fitted["stems"]
    counts = stems.frequencies(parts)
    pairs = stems.best_held(counts.sign(), _PROPOSED).sorted_indices()
    pairs = keeping(pairs, stems.held(counts.sign(), pairs) > _NEARLY_WHOLE)

    def held(kind: str, place: str = "") -> Floats:
        return fitted[kind].held(fitted[kind].frequencies(parts, place).sign(), pairs)

    is_whole, in_title, as_phrase = held("stems") > _WHOLE, held("stems", "title "), held("phrases")
    named = with_values(pairs, np.float32(is_whole & (as_phrase > _WHOLE)))

    def rate(marks: Booleans, usual: float) -> Floats:
        """For each pair, the share of the texts that name its class in which it is marked."""
        marked = with_values(pairs, named.data * marks).sum(axis=0)
        return ((marked + 2 * usual) / (named.sum(axis=0) + 2))[pairs.indices]

    own_names = stems.frequencies(text_parts([own[0] for own in names], read_tokens)).sign()
    holders = values_at(named @ stems.held_whole(own_names, _WITHIN_A_NAME), pairs)
    scores = (
        2 * is_whole
        + as_phrase
        + in_title
        + 2 * held("characters") ** 3
        + stems.held(counts, pairs) / 2
        + np.log(stems.own_totals[pairs.indices])
        + 2 * rate(in_title > _WHOLE, _USUAL_IN_TITLE)
        - np.log(np.maximum(holders, 1))
        - rate(holders > 1, _USUAL_WITHIN)
    )
    scored = with_values(pairs, scores)
    is_near = scores > row_maxima(pairs, scores) - _MOST_BEHIND
    return marking(scored, is_near & (ranks(scored) < _MOST_LABELS))
