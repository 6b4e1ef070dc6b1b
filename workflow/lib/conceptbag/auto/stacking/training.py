"""Fit the automatic model: each member on inner folds and on everything, then their stack."""

from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix
from conceptbag.artifacts import Record
from conceptbag.auto.pool.members import POOL_SHARES
from conceptbag.auto.pool.pool import Pool, open_pool
from conceptbag.auto.pool.selection import Unlabelled
from conceptbag.auto.pool.trial import Trial, try_pool
from conceptbag.auto.stacking.class_names import name_examples
from conceptbag.auto.stacking.ensemble import Ensemble, FittedMember
from conceptbag.auto.stacking.members import (
    DEFAULT_MEMBERS,
    ENCODER,
    MEMBERS,
    SHORT_TEXT_MEMBERS,
    SMOOTH,
    VIEWS,
    TrainingData,
)
from conceptbag.auto.stacking.stack import Stack, fit_stack
from conceptbag.auto.views import (
    Parts,
    View,
    are_short,
    training_rows,
    typed_parts,
    words_to_learn,
)
from conceptbag.corpora.ties import NO_TIES, Ties
from conceptbag.errors import ConfigError
from conceptbag.io.progress import progress
from conceptbag.learn.rules.label_bounds import label_bounds
from conceptbag.represent.encoder import Encoder, lasting_name
from conceptbag.settings.representation import Terms
from conceptbag.splitting.by_time import (
    LATER_HALF,
    UsedAndHeldOut,
    latest_windows,
    used_and_held_out,
)
from conceptbag.splitting.stratified import NEVER_HELD_OUT, stratified_folds, stratified_holdout
from conceptbag.text.chunks import ChunkReader
from conceptbag.text.language.writing import Writing
from conceptbag.text.tokenizer import Tokenizer

_INNER_FOLDS = 5
_ENOUGH_HELD_OUT = 15_000  # documents; a larger corpus scores fewer of its inner folds
_ENOUGH_TO_SMOOTH = 2000  # documents; with fewer, so low a cost learns next to nothing
_MOST_WEIGHTS_A_VIEW = 20_000_000  # terms times classes


@dataclass(frozen=True)
class MemberScores:
    """The members' scores for training documents that they were not fitted on."""

    members: list[str]
    rows: Integers  # which of the training documents
    scores: Floats  # members by documents by classes
    labels: Booleans
    known: Booleans  # whether the members had an example of the class
    weights: Floats | None = None  # of each document
    pool_share: float = 0.0  # of the vote, for the members that learn from unlabelled texts

    def _shares(self, in_pool: bool) -> Floats:
        usual = POOL_SHARES if in_pool else {name: own.share for name, own in MEMBERS.items()}
        shares = np.array([usual.get(name, 0) for name in self.members], float)
        return shares / (shares.sum() or 1)

    def mean(self, in_pool: bool) -> Floats:
        """The scores of the usual members together, or of the pool's."""
        return np.tensordot(self._shares(in_pool).astype(np.float32), self.scores, 1)

    def fit_stack(self, exclusive: bool) -> Stack:
        shares = (1 - self.pool_share) * self._shares(False) + self.pool_share * self._shares(True)
        return fit_stack(self.scores, self.labels, self.known, shares, exclusive, self.weights)


class FittedEnsemble(NamedTuple):
    ensemble: Ensemble
    held_out: MemberScores
    notes: list[str]  # what became of the names and the unlabelled texts


def fit_ensemble(
    texts: Sequence[str],
    labels: Booleans,
    *,
    class_names: Sequence[Sequence[str]] = (),
    unlabelled: Unlabelled | None = None,
    weights: Floats | None = None,
    language: str = "english",
    members: Sequence[str] | None = None,
    encoder: str | None = None,
    encoder_spec: Record | None = None,
    embeddings: Floats | None = None,
    threads: int = 1,
    seed: int = 0,
    ties: Ties = NO_TIES,
) -> FittedEnsemble:
    """`labels` is texts by classes. `class_names` has each class's own, and then its synonyms.

    `embeddings` spares running the encoder over the texts, and `encoder_spec` says what made them.
    """
    names, exclusive = _member_names(members, encoder, texts), label_bounds(labels).gives_one
    tokenizer = Tokenizer.for_language(language)
    read_tokens, embed = ChunkReader(tokenizer.tokens), None
    if encoder:
        encode = Encoder(encoder, encoder_spec)
        encoder_spec, embed = encode.spec, partial(encode, threads=threads)
        embeddings = embed(texts) if embeddings is None else embeddings
    fold_of, dates = _inner_folds(labels, ties, seed)
    scored = np.flatnonzero(fold_of != NEVER_HELD_OUT)
    known = np.zeros_like(labels)
    folds = list(used_and_held_out(fold_of, dates))
    for used, held_out in folds:
        known[held_out] = labels[used].any(axis=0)

    named = name_examples(class_names, texts, labels, read_tokens, embeddings, embed)
    parts, notes = words_to_learn([*texts, *named.texts], read_tokens), [named.note]
    weights = np.append(np.ones(len(texts)) if weights is None else weights, [1] * len(named.texts))
    if named.texts:
        labels = np.vstack([labels, named.labels])
        always = np.ones(len(named.texts), bool)
        folds = [(np.append(used, always), np.append(own, ~always)) for used, own in folds]
        if embed and embeddings is not None:
            embeddings = np.vstack([embeddings, embed(named.texts)])

    has_typed = bool(set(names) & {*SHORT_TEXT_MEMBERS, SMOOTH})
    typed = typed_parts([*texts, *named.texts], tokenizer) if has_typed else {}
    views = _fit_views(parts | typed, names, labels.shape[1])
    member_views = {name: list(MEMBERS[name].views) for name in names}
    # One BLAS thread, so that sums are made in one order whatever the number of cores.
    with threadpool_limits(1), ThreadPoolExecutor(threads) as workers:
        fitted, scores = _fit_members(
            names, views, parts | typed, embeddings, labels, weights, folds, workers, seed
        )
        # Reviewed texts may be mostly a model's errors, which would teach it to distrust itself.
        counted = weights[scored] * ties.judging(fold_of != NEVER_HELD_OUT)[scored]
        inner = MemberScores(
            names, scored, scores[:, scored], labels[scored], known[scored], counted
        )
        if unlabelled and len(unlabelled.texts):
            pool = open_pool(
                unlabelled, texts, parts, labels.shape[1], read_tokens, embeddings, embed, seed
            )
            inner, taught, trial = _with_pool(pool, inner, labels, folds, exclusive, workers)
            if pool.members and taught:
                fitted |= taught
                views |= pool.members.space.views
                member_views |= pool.members.views
            notes.append(pool.note(trial))
        stack = inner.fit_stack(exclusive)
    encoder = encoder and lasting_name(encoder)
    ensemble = Ensemble(tokenizer, views, member_views, fitted, stack, encoder, encoder_spec)
    return FittedEnsemble(ensemble, inner, list(filter(None, notes)))


def _fit_members(
    names: list[str],
    views: dict[str, View],
    parts: Parts,
    embeddings: Floats | None,
    labels: Booleans,
    weights: Floats,
    folds: UsedAndHeldOut,
    workers: Executor,
    seed: int,
) -> tuple[dict[str, FittedMember], Floats]:
    """Each fitted on all texts, and their scores for the texts of each inner fold."""
    fitted, scores = {}, np.zeros((len(names), *labels.shape), np.float32)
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
        data = TrainingData(
            rows, labels, np.ones(len(labels), bool), emphasis, workers, seed, weights
        )
        for used, held_out in folds:
            scores[number, held_out] = member.fit(replace(data, used=used))(rows[held_out])
        fitted[name] = member.fit(data)
        del rows, data
    return fitted, scores


def _with_pool(
    pool: Pool,
    usual: MemberScores,
    labels: Booleans,
    folds: UsedAndHeldOut,
    exclusive: bool,
    workers: Executor,
) -> tuple[MemberScores, dict[str, FittedMember], Trial | None]:
    """The scores with those of the pool's members, and these, if they earn a share of the vote."""
    if not pool.members:
        return usual, {}, None
    taught, scores = pool.members.fit_all(labels, folds, usual.mean(in_pool=False), workers)
    members, scores = [*usual.members, *taught], np.concatenate([usual.scores, scores])
    both = replace(usual, members=members, scores=scores)
    means = both.mean(in_pool=False), both.mean(in_pool=True)
    trial = try_pool(*means, both.labels, both.known, exclusive)
    if not trial.share:
        return usual, {}, trial
    return replace(both, pool_share=trial.share), taught, trial


def _member_names(
    members: Sequence[str] | None, encoder: str | None, texts: Sequence[str]
) -> list[str]:
    typed = [*SHORT_TEXT_MEMBERS, *[SMOOTH] * (len(texts) >= _ENOUGH_TO_SMOOTH)]
    usual = [*DEFAULT_MEMBERS, *typed * are_short(texts)]
    chosen = usual if members is None else members
    names = list(dict.fromkeys([*chosen, *[ENCODER] * bool(encoder)]))
    if not names or not set(names) <= set(MEMBERS) or (ENCODER in names and not encoder):
        known = ", ".join(name for name in MEMBERS if name != ENCODER)
        raise ConfigError(f"members is {members!r}, but should be a list out of: {known}.")
    return names


def _fit_views(parts: Parts, members: list[str], classes: int) -> dict[str, View]:
    lengths = Writing.of(parts["words"]).lengths
    terms = {
        "words": Terms(),
        "pairs": Terms(word_ngrams=2),
        "characters": Terms(char_ngrams=lengths.usual),
        "short characters": Terms(char_ngrams=lengths.wide),
    }
    most_terms = _MOST_WEIGHTS_A_VIEW // max(classes, 50)
    wanted = dict.fromkeys(view for name in members for view in MEMBERS[name].views)
    return {
        view: View.fit(parts, VIEWS[view][0], terms[VIEWS[view][1]], most_terms) for view in wanted
    }


def _inner_folds(labels: Booleans, ties: Ties, seed: int) -> tuple[Integers, Integers | None]:
    """Each text's fold, and the dates if the folds are by time."""
    enough, units = _ENOUGH_HELD_OUT / len(labels), ties.units(np.arange(len(labels)))
    needed = int(np.ceil(_INNER_FOLDS * min(1, enough)))
    if (windows := latest_windows(ties, needed, min(LATER_HALF, enough))) is not None:
        return windows, ties.dates
    if _INNER_FOLDS * enough < 1:
        return stratified_holdout(labels, units, enough, seed), None
    fold_of = stratified_folds(labels, units, _INNER_FOLDS, seed)
    return np.where(fold_of < needed, fold_of, NEVER_HELD_OUT), None
