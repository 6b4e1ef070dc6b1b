"""The words that a model takes each class to mean, from the texts that it gives the class.

They are worked out from the texts each time, since a saved model holds none of their words.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Floats
from conceptbag.auto.pool.selection import sample
from conceptbag.models.model import Model
from conceptbag.text.chunks import token_reader
from conceptbag.text.tokenizer import Tokenizer

_MOST_TEXTS, _MOST_TO_ENCODE = 5000, 1500


class ClassWords(NamedTuple):
    label: Any
    name: str
    share: float  # of the texts that get the class
    words: list[str]  # the most telling first


def class_words(
    model: Model,
    texts: Sequence[str],
    count: int = 8,
    embeddings: Floats | None = None,
    threads: int = 1,
) -> list[ClassWords]:
    """For every class, the commonest first. Of many texts, a sample is read."""
    must_encode = model.scorer.encoder and embeddings is None
    rows = sample(np.arange(len(texts)), 0, _MOST_TO_ENCODE if must_encode else _MOST_TEXTS)
    texts = [texts[row] for row in rows]
    scores = model.score_all(texts, None if embeddings is None else embeddings[rows], threads)
    given = csr_array(model.rule(scores)).T.tocsr().astype(np.float32)
    tokens = token_reader(Tokenizer.for_language(model.scorer.language))(texts)
    stems = tokens.mapped(lambda token: token.term)
    spelling_of = {}
    for number, _ in reversed(Counter(tokens.ids.tolist()).most_common()):
        spelling_of[tokens.words[number].term] = tokens.words[number].word
    present = stems.word_counts().sign().astype(np.float32)
    inside, sizes, everywhere = (given @ present).tocsr(), given.sum(axis=1), present.sum(axis=0)

    def words(column: int) -> list[str]:
        own = slice(*inside.indptr[column : column + 2])
        terms, counts, size = inside.indices[own], inside.data[own], sizes[column]
        # A word tells by how many of the class's texts have it, and how much rarer it is in others.
        outside = (everywhere[terms] - counts + 1) / (len(texts) - size + 1)
        worth = np.sqrt(counts) * np.log(counts / (size + 1) / outside)
        best = np.argsort(-worth, kind="stable")[:count]
        return [spelling_of[stems.words[term]] for term in terms[best[worth[best] > 0]]]

    names = model.names or list(map(str, model.classes))
    return [
        ClassWords(model.classes[c], names[c], float(sizes[c] / max(1, len(texts))), words(c))
        for c in np.argsort(-sizes, kind="stable").tolist()
    ]
