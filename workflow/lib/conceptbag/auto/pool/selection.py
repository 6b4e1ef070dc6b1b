"""Which unlabelled texts are worth learning from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from conceptbag.arrays.matrices import Booleans, Floats, Integers, unit_rows
from conceptbag.auto.parts import Parts
from conceptbag.limits import MAX_UNLABELLED_TEXTS
from conceptbag.represent.weighting import smooth_idf, term_frequency
from conceptbag.settings.terms import Terms
from conceptbag.text.language.writing import Writing
from conceptbag.text.masking import masked
from conceptbag.text.terms import count_terms

LEAST_TEXTS, _LEAST_SHARE_OF_LABELLED = 20, 0.1
_ODD_SHARE = 0.05  # of the labelled texts, which would themselves be set aside
_MARGIN = 0.8


@dataclass(frozen=True)
class Unlabelled:
    """Texts with no labels. If their `embeddings` are given, the encoder need not be run."""

    texts: Sequence[str] = ()
    embeddings: Floats | None = None

    def embedded(self, rows: Integers, embed: Callable[[Sequence[str]], Floats]) -> Floats:
        """The embeddings of some of the texts."""
        if self.embeddings is None:
            return embed([self.texts[row] for row in rows])
        return self.embeddings[rows]


def are_enough(unlabelled: int, labelled: int) -> bool:
    return unlabelled >= max(
        LEAST_TEXTS, min(_LEAST_SHARE_OF_LABELLED * labelled, MAX_UNLABELLED_TEXTS / 2)
    )


def distinct(texts: Sequence[str], labelled: Sequence[str]) -> Integers:
    """The rows of texts that are neither empty nor repeats, ignoring blanks, case and masking."""

    def key(text: str) -> str:
        return "".join(masked(text).casefold().split())

    seen, rows = {"", *map(key, labelled)}, []
    for row, text in enumerate(texts):
        if (own := key(text)) not in seen:
            seen.add(own)
            rows.append(row)
    return np.array(rows, int)


def sample(rows: Integers, seed: int, most: int = MAX_UNLABELLED_TEXTS) -> Integers:
    return np.sort(np.random.default_rng(seed).permutation(rows)[:most])


def are_alike(parts: Parts, labelled: int) -> Booleans:
    """Whether each text after the labelled ones may come from the same source as those.

    A text's mean cosine with the labelled texts is set against that with the unlabelled ones.
    """
    writing = Writing.of(parts["words"].take(np.arange(labelled)))
    terms = Terms(char_ngrams=writing.lengths.single if writing.needs_characters else None)
    counts = term_frequency(count_terms(parts["words"], terms)[1])
    rows = unit_rows((counts * smooth_idf(counts)).tocsr())
    is_labelled = np.arange(rows.shape[0]) < labelled
    own = np.diff(rows.indptr) > 0  # its cosine with itself
    likeness = [
        (rows @ rows[side].sum(axis=0) - own * side) / np.maximum(side.sum() - side, 1)
        for side in (is_labelled, ~is_labelled)
    ]
    ratios = likeness[0] / (likeness[1] + 1e-6)
    return ratios[labelled:] >= _MARGIN * np.quantile(ratios[:labelled], _ODD_SHARE)
