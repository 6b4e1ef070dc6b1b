"""Fit the automatic model: each member on inner folds and on everything, then their stack."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from conceptbag.artifacts import Record
from conceptbag.auto.ensemble import Ensemble, FittedMember
from conceptbag.auto.members import (
    DEFAULT_MEMBERS,
    ENCODER,
    MEMBERS,
    VIEWS,
    TrainingData,
)
from conceptbag.auto.stacking import Stack, fit_stack
from conceptbag.auto.views import Parts, View, character_lengths, training_rows, words_to_learn
from conceptbag.errors import ConfigError
from conceptbag.matrices import Booleans, Floats, Integers, Matrix
from conceptbag.progress import progress
from conceptbag.represent.encoder import Encoder, lasting_name
from conceptbag.settings.representation import Terms
from conceptbag.splits import NEVER_HELD_OUT, held_out_parts, stratified_folds, stratified_holdout
from conceptbag.text.chunks import ChunkReader
from conceptbag.text.duplicates import text_groups
from conceptbag.text.tokenizer import Tokenizer

_INNER_FOLDS = 5
_ENOUGH_HELD_OUT = 15_000  # documents; a larger corpus scores fewer of its inner folds
_MOST_WEIGHTS_A_VIEW = 20_000_000  # terms times classes


@dataclass(frozen=True)
class MemberScores:
    """The members' scores for training documents that they were not fitted on."""

    members: list[str]
    rows: Integers  # which of the training documents
    scores: Floats  # members by documents by classes
    labels: Booleans
    known: Booleans  # whether the members had an example of the class

    def fit_stack(self, exclusive: bool) -> Stack:
        shares = np.array([MEMBERS[name].share for name in self.members], float)
        return fit_stack(self.scores, self.labels, self.known, shares / shares.sum(), exclusive)


def fit_ensemble(
    texts: Sequence[str],
    labels: Booleans,
    *,
    language: str = "english",
    members: Sequence[str] | None = None,
    encoder: str | None = None,
    encoder_spec: Record | None = None,
    embeddings: Floats | None = None,
    threads: int = 1,
    seed: int = 0,
) -> tuple[Ensemble, MemberScores]:
    """`labels` is texts by classes.

    `embeddings` spares running the encoder over the texts, and `encoder_spec` says what made them.
    """
    names = _member_names(members, encoder)
    tokenizer = Tokenizer.for_language(language)
    parts = words_to_learn(texts, ChunkReader(tokenizer.tokens))
    if encoder and (embeddings is None or encoder_spec is None):
        encode = Encoder(encoder, encoder_spec)
        encoder_spec = encode.spec
        embeddings = encode(texts, threads) if embeddings is None else embeddings
        del encode
    views = _fit_views(parts, names, labels.shape[1])
    fold_of = _inner_folds(labels, text_groups(texts, tokenizer), seed)
    fitted: dict[str, FittedMember] = {}
    scores = np.zeros((len(names), *labels.shape), np.float32)
    # One BLAS thread, so that sums are made in one order whatever the number of cores.
    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        for number, name in enumerate(progress(names, "Fitting members")):
            member = MEMBERS[name]
            rows: Matrix
            if name == ENCODER:
                rows, emphasis = embeddings, np.ones(0)
            else:
                rows = training_rows([views[view] for view in member.views], parts)
                emphasis = np.concatenate(
                    [weight * views[view].emphasis() for view, weight in member.views.items()]
                )
            for held_out in held_out_parts(fold_of):
                inner = member.fit(TrainingData(rows, labels, ~held_out, emphasis, pool, seed))
                scores[number, held_out] = inner(rows[held_out])
            fitted[name] = member.fit(
                TrainingData(rows, labels, np.ones(len(labels), bool), emphasis, pool, seed)
            )
            del rows
        known = np.zeros_like(labels)
        for held_out in held_out_parts(fold_of):
            known[held_out] = labels[~held_out].any(axis=0)
        scored = np.flatnonzero(fold_of != NEVER_HELD_OUT)
        inner_scores = MemberScores(names, scored, scores[:, scored], labels[scored], known[scored])
        stack = inner_scores.fit_stack(exclusive=bool((labels.sum(axis=1) == 1).all()))
    member_views = {name: list(MEMBERS[name].views) for name in names}
    encoder = encoder and lasting_name(encoder)
    ensemble = Ensemble(tokenizer, views, member_views, fitted, stack, encoder, encoder_spec)
    return ensemble, inner_scores


def _member_names(members: Sequence[str] | None, encoder: str | None) -> list[str]:
    names = list(
        dict.fromkeys(
            [*(DEFAULT_MEMBERS if members is None else members), *[ENCODER] * bool(encoder)]
        )
    )
    if not names or not set(names) <= set(MEMBERS) or (ENCODER in names and not encoder):
        known = ", ".join(name for name in MEMBERS if name != ENCODER)
        raise ConfigError(f"members is {members!r}, but should be a list out of: {known}.")
    return names


def _fit_views(parts: Parts, members: list[str], classes: int) -> dict[str, View]:
    characters = Terms(char_ngrams=character_lengths(parts["words"]))
    terms = {"words": Terms(), "pairs": Terms(word_ngrams=2), "characters": characters}
    most_terms = _MOST_WEIGHTS_A_VIEW // max(classes, 50)
    wanted = dict.fromkeys(view for name in members for view in MEMBERS[name].views)
    return {
        view: View.fit(parts, VIEWS[view][0], terms[VIEWS[view][1]], most_terms) for view in wanted
    }


def _inner_folds(labels: Booleans, groups: Integers, seed: int) -> Integers:
    if len(labels) > _INNER_FOLDS * _ENOUGH_HELD_OUT:
        return stratified_holdout(labels, groups, _ENOUGH_HELD_OUT / len(labels), seed)
    fold_of = stratified_folds(labels, groups, _INNER_FOLDS, seed)
    needed = np.ceil(_INNER_FOLDS * _ENOUGH_HELD_OUT / len(labels))
    return np.where(fold_of < needed, fold_of, NEVER_HELD_OUT)
