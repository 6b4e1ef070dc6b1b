"""Tell the texts that are unlike a model's labelled ones, with no example of such a text.

A few signs say how well a text fits its likeliest classes. Each is standardised on held-out texts,
and a text is unfamiliar if their sum is lower than that of nearly all of those.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.special import betaincinv, logit

from conceptbag.arrays.matrices import Booleans, Floats, Matrix
from conceptbag.arrays.shortlists import best_first, keeping, row_numbers
from conceptbag.artifacts import Artifact
from conceptbag.learn.rules.held_out_scores import HeldOutScores
from conceptbag.models.precision.answers import best_two
from conceptbag.models.precision.profiles import OPENING, Profiles, TextTerms

USUAL_SHARE = 0.05  # of texts like the labelled ones are called unfamiliar all the same

_FOLDS = 10
_LIKELIEST = 3  # classes that a text is compared with
_MOST_TERMS = 2_000_000  # in all profiles, which bounds the time to fit and to load them
_CHARACTERS_A_TERM = 4
_WEIGHTS = (3, 2, 1, 6)  # of the scores, the cosine, the cover and the encoder
_SUREST = 1e-6
_FAR_MORE, _SURE_OF_IT = 2, 0.99


@dataclass(frozen=True)
class Familiarity(Artifact):
    profiles: Profiles  # of the classes, and last of the texts that have no label
    score_kind: str  # exclusive or independent probabilities, or margins
    weights: Floats  # of the signs
    held_out: Floats  # the weighted sum for each of the model's held-out texts

    @classmethod
    def fit(
        cls,
        texts: Sequence[str],
        labels: Matrix,
        embeddings: Floats | None,
        held_out: HeldOutScores,
        score_kind: str,
    ) -> Self:
        """Fit the profiles, and weigh the signs on texts that the profiles were fitted without."""
        is_negative = labels.sum(axis=1) == 0
        labels = hstack([csr_array(labels), csr_array(is_negative[:, None])], format="csr")
        labels = _affordable(labels, texts)
        read = np.union1d(np.flatnonzero(np.diff(labels.indptr)), held_out.rows)
        terms, labels = TextTerms.of([texts[row] for row in read]), labels[read]
        scored, fold_of = np.searchsorted(read, held_out.rows), np.full(len(read), -1)
        fold_of[scored] = held_out.independent % _FOLDS
        embeddings = None if embeddings is None else embeddings[read]
        signs = np.zeros((len(scored), len(_WEIGHTS) - (embeddings is None)))
        for fold in np.unique(fold_of[scored]):
            own = np.flatnonzero(fold_of[scored] == fold)
            others = keeping(labels, (fold_of != fold)[row_numbers(labels)])
            signs[own] = _signs(
                Profiles.fit(terms, others, embeddings),
                score_kind,
                terms.take(scored[own]),
                held_out.scores[own],
                None if embeddings is None else embeddings[scored[own]],
            )
        spreads = signs.std(axis=0) if len(signs) else np.zeros(signs.shape[1])
        weights = _WEIGHTS[: len(spreads)] / np.where(spreads > 1e-3, spreads, np.inf)
        # Where texts may be in no class, low scores are an answer and no sign of anything new.
        weights[0] *= is_negative.mean() < USUAL_SHARE / 5
        return cls(Profiles.fit(terms, labels, embeddings), score_kind, weights, signs @ weights)

    @cached_property
    def _rank(self) -> int:
        """The cut's place among the held-out texts, from the least familiar. Zero for no cut."""
        return int(USUAL_SHARE * (len(self.held_out) + 1))

    @cached_property
    def cut(self) -> float:
        return float(np.sort(self.held_out)[self._rank - 1]) if self._rank else -np.inf

    def is_unfamiliar(
        self, texts: Sequence[str], scores: Matrix, embeddings: Floats | None
    ) -> Booleans:
        return self.measure(texts, scores, embeddings) < self.cut

    def measure(self, texts: Sequence[str], scores: Matrix, embeddings: Floats | None) -> Floats:
        """How familiar each text is, on the scale of `held_out`."""
        terms = TextTerms.of(texts, self.profiles.mask)
        return _signs(self.profiles, self.score_kind, terms, scores, embeddings) @ self.weights

    def is_far_more(self, share: float, measured: int) -> bool:
        """Whether this share of unfamiliar texts is beyond the luck of either sample."""
        if not (self._rank and share):
            return False
        usual = betaincinv(self._rank, len(self.held_out) + 1 - self._rank, _SURE_OF_IT)
        least = betaincinv(share * measured, (1 - share) * measured + 1, 1 - _SURE_OF_IT)
        return bool(least > max(usual, _FAR_MORE * USUAL_SHARE))

    def fits(self, classes: int, held_out: HeldOutScores | None) -> bool:
        """Whether the parts fit each other and the model."""
        own = self.profiles
        lengths = {own.counts.shape[1], len(own.scales), classes + 1}
        lengths |= set() if own.directions is None else {len(own.directions)}
        return (
            len(lengths) == 1
            and own.hashes.shape == own.frequencies.shape == own.counts.shape[:1]
            and self.weights.shape == (len(_WEIGHTS) - (own.directions is None),)
            and held_out is not None
            and self.held_out.shape == held_out.rows.shape
        )


def _signs(
    profiles: Profiles, score_kind: str, terms: TextTerms, scores: Matrix, embeddings: Floats | None
) -> Floats:
    """Texts by signs: how sure the scores are, and the likeness to the likeliest classes."""
    best = best_first(scores, _LIKELIEST)[0]
    classes = np.full((len(best), best.shape[1] + 1), scores.shape[1])  # the texts with no label
    np.copyto(classes[:, :-1], best, where=best >= 0)
    # Two classes count, since a text that is torn between them is unsure and not unfamiliar.
    first, second = best_two(scores).astype(float).T
    if score_kind != "margins":
        either = first + second - first * second * (score_kind == "independent")
        first = logit(either.clip(_SUREST, 1 - _SUREST))
    return np.column_stack([first, profiles.likeness(terms, classes, embeddings)])


def _affordable(labels: Matrix, texts: Sequence[str]) -> Matrix:
    """The labels whose texts fit into the profiles. A class's share goes by its size's root."""
    lengths = np.fromiter(map(len, texts), int, len(texts)).clip(max=OPENING)
    costs = lengths[row_numbers(labels)] / _CHARACTERS_A_TERM
    shuffled = np.random.default_rng(0).permutation(labels.nnz)
    by_class = shuffled[np.argsort(labels.indices[shuffled], kind="stable")]
    classes, sizes = labels.indices[by_class], np.bincount(labels.indices)
    turns = np.arange(labels.nnz) - (np.cumsum(sizes) - sizes)[classes] + 1
    order = by_class[np.argsort(turns / np.sqrt(sizes[classes]), kind="stable")]
    kept = np.zeros(labels.nnz, bool)
    kept[order[np.cumsum(costs[order]) <= _MOST_TERMS]] = True
    return keeping(labels, kept)
