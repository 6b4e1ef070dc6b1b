"""The loop's texts as rows of numbers. A text is read once, when it is first needed."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

import numpy as np
from scipy.sparse import csr_array, hstack

from conceptbag.arrays.matrices import Floats, Integers, Matrix, stack_sparse_rows, unit_rows
from conceptbag.auto.parts import Parts, some_parts, text_parts
from conceptbag.auto.pool.members import ENCODER, WORDS, PoolMembers
from conceptbag.auto.pool.names import PoolNames, Wordings
from conceptbag.auto.pool.space import PoolSpace
from conceptbag.auto.pool.teaching import BothSets
from conceptbag.auto.views import View, training_rows
from conceptbag.io.progress import progress
from conceptbag.represent.encoder import Encoder
from conceptbag.represent.weighting import scale_columns, smooth_idf
from conceptbag.settings.terms import Terms
from conceptbag.text.chunks import token_reader
from conceptbag.text.terms import Sequences
from conceptbag.text.tokenizer import Tokenizer, normal_form

_MOST_PAIRS = 50_000
_FILLER = "qqq zzz"  # read as a name, so that there are terms even if the texts share no word
_BATCH = 5000  # texts
_LENGTH_OF_PAIRS, _LENGTH_OF_EMBEDDING = 0.8, 1.3  # beside 1 for the other terms
_MOST_WORDS, _LEAST_SAY = 8, 0.2  # behind a suggestion; the least is a share of the best word's


class Features:
    """A row has the terms of a pool, then stems with their pairs, and then any embedding.

    The terms and their idf come from the texts in `sample`. `names` has each class's name and then
    its synonyms. No label has a part in them.
    """

    def __init__(
        self,
        texts: Sequence[str],
        sample: Integers,
        names: Sequence[Sequence[str]],
        language: str,
        encoder: str | None,
        seed: int,
        threads: int,
    ) -> None:
        self._texts, self._read = texts, token_reader(Tokenizer.for_language(language))
        self._embed = partial(Encoder(encoder), threads=threads) if encoder else None
        self._wordings, sampled = Wordings.of(names), [texts[row] for row in sample]
        with_names = text_parts([*sampled, *self._wordings.texts, _FILLER], self._read)
        parts = some_parts(with_names, np.arange(len(sample)))
        space = PoolSpace.fit(with_names, len(sample), max(1, len(names)), seed)
        assert space
        self._space = space
        self._pairs = View.fit(parts, "stems", Terms(word_ngrams=2), _MOST_PAIRS, 2)
        self._pair_idf = smooth_idf(training_rows([self._pairs], parts))
        self._embeddings = self._embed(sampled) if self._embed else None
        self._matrix = self._joined(space.rows, parts, self._embeddings)
        self._places = np.full(len(texts), -1)  # of each text in the matrix
        self._places[sample] = np.arange(len(sample))

    @property
    def width(self) -> int:
        return int(self._matrix.shape[1])

    def rows(self, rows: Integers) -> Matrix:
        self._add(rows)
        return self._matrix[self._places[rows]]

    def scores(self, rows: Integers, weights: Floats) -> Floats:
        """`self.rows(rows) @ weights`, without a copy of the rows."""
        self._add(rows)
        return (self._matrix @ weights)[self._places[rows]]

    def of_texts(self, texts: Sequence[str]) -> Matrix:
        parts = text_parts(texts, self._read)
        terms = self._space.scaled(self._space.frequencies(parts))
        return self._joined(terms, parts, self._embed(texts) if self._embed else None)

    def weights_from_names(self) -> Floats | None:
        """Features by the named classes, self-trained as a model with no labels is.

        None if the texts say nothing of any name.
        """
        space, wordings, embeddings = self._space, self._wordings, self._embeddings
        if not wordings.texts:
            return None
        none, parts = space.rows[:0], text_parts(wordings.texts, self._read)
        vectors = None if embeddings is None else BothSets(embeddings[:0], embeddings)
        names = PoolNames.fit(wordings, parts, space, none, vectors, self._embed)
        if not names.is_found.any():
            return None
        labels = np.zeros((0, len(names.is_found)), bool)
        members = PoolMembers(space, none, vectors, names).fit(labels, np.zeros(0, bool))
        weights = np.zeros((self.width, labels.shape[1]), np.float32)
        weights[: len(space.scale)] = members[WORDS]["weights"] / space.scale[:, None]
        if embeddings is not None:
            weights[-embeddings.shape[1] :] = members[ENCODER]["weights"]
        return weights

    def telling_words(self, row: int, weights: Floats) -> list[str]:
        """The words of a text that score highest by one class's weights, each taken alone."""
        tokens = {token.word: token.term for token in self._read([self._texts[row]]).words}
        typed = normal_form(self._texts[row])  # which lacks what stands for a masked address
        words = [word for word, term in tokens.items() if term and word in typed]
        if not words:
            return []
        alone = Sequences.of([word] for word in words)
        parts = {"words": alone, "title words": alone}
        parts["stems"] = Sequences.of([str(tokens[word])] for word in words)
        scale = self._space.scale
        says = self._space.frequencies(parts) @ (scale * weights[: len(scale)])
        best = np.argsort(-says, kind="stable")[:_MOST_WORDS]
        return [words[at] for at in best if says[at] > max(0, _LEAST_SAY * says.max())]

    def _joined(self, terms: Matrix, parts: Parts, embeddings: Floats | None) -> Matrix:
        pairs = unit_rows(scale_columns(training_rows([self._pairs], parts), self._pair_idf))
        blocks = [terms, _LENGTH_OF_PAIRS * pairs]
        if embeddings is not None:
            blocks.append(_LENGTH_OF_EMBEDDING * csr_array(embeddings))
        return unit_rows(hstack(blocks, format="csr", dtype=np.float32))

    def _add(self, rows: Integers) -> None:
        new = np.unique(rows[self._places[rows] < 0])
        if not len(new):
            return
        starts = progress(range(0, len(new), _BATCH), "Reading texts")
        blocks = (self.of_texts([self._texts[row] for row in new[at:][:_BATCH]]) for at in starts)
        known, self._matrix = (
            self._matrix.shape[0],
            stack_sparse_rows(chain([self._matrix], blocks)),
        )
        self._places[new] = known + np.arange(len(new))
