"""Fit the stacked model: each member on inner folds and on all texts, and then their stack."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from conceptbag.arrays.matrices import Booleans, Floats, Matrix
from conceptbag.auto.inner_folds import folds_for_stacking
from conceptbag.auto.parts import Parts, some_parts, typed_parts, words_to_learn
from conceptbag.auto.pool.pool import open_pool
from conceptbag.auto.stacking.class_names import name_examples
from conceptbag.auto.stacking.ensemble import Ensemble, FittedMember
from conceptbag.auto.stacking.member_scores import MemberScores
from conceptbag.auto.stacking.members import (
    DEFAULT_MEMBERS,
    ENCODER,
    MEMBERS,
    SHORT_TEXT_MEMBERS,
    SMOOTH,
    VIEWS,
    Member,
    MemberData,
)
from conceptbag.auto.stacking.with_pool import with_pool
from conceptbag.auto.training_set import FittedScorer, TrainingSet
from conceptbag.auto.views import View, are_short, training_rows
from conceptbag.errors import ConfigError
from conceptbag.io.progress import progress
from conceptbag.settings.terms import Terms
from conceptbag.splitting.by_time import UsedAndHeldOut
from conceptbag.text.language.writing import Writing

_ENOUGH_TO_SMOOTH = 2000  # documents; with fewer, so low a cost learns next to nothing
_MOST_WEIGHTS_A_VIEW = 20_000_000  # terms times classes


def fit_stacked(
    training: TrainingSet,
    class_names: Sequence[Sequence[str]],
    members: Sequence[str] | None,
    by_name: int = 0,
) -> FittedScorer:
    """`class_names` has each class's name and then its synonyms. No `members` means the usual.

    The last `by_name` classes have no example, and are learned from the unlabelled texts.
    """
    ensemble, held_out, notes = fit_ensemble(training, class_names, members, by_name)
    units = np.asarray(training.ties.groups)[held_out.rows]
    fair = held_out.fair_probabilities(ensemble.stack, units, training.workers)
    return FittedScorer(ensemble, held_out.rows, fair, notes)


def fit_ensemble(
    training: TrainingSet,
    class_names: Sequence[Sequence[str]],
    members: Sequence[str] | None,
    by_name: int = 0,
) -> tuple[Ensemble, MemberScores, list[str]]:
    """The model, its members' held-out scores, and notes for the user."""
    names = _member_names(members, bool(training.encoding), training.texts)
    labels = training.labels.toarray()
    folds = folds_for_stacking(labels, training.ties, training.seed)
    is_held_out, known = np.zeros(len(labels), bool), np.zeros_like(labels)
    for used, held_out in folds:
        is_held_out[held_out], known[held_out] = True, labels[used].any(axis=0)
    # Reviewed texts may be mostly a model's errors, which would teach it to distrust itself.
    counted = training.weights * training.ties.calibrating(is_held_out)

    # The names of small classes become further texts, which no fold holds out.
    named, given, given_folds = name_examples(class_names, training, labels), training, folds
    texts, labels = [*training.texts, *named.texts], np.vstack([labels, named.labels])
    always = np.ones(len(named.texts), bool)
    folds = [(np.append(used, always), np.append(own, ~always)) for used, own in folds]
    encoding = training.encoding
    if encoding and named.texts:
        embeddings = np.vstack([encoding.embeddings, encoding.embed(named.texts)])
        training = replace(training, encoding=encoding._replace(embeddings=embeddings))

    parts, notes = words_to_learn(texts, training.read_tokens), [named.note] if named.note else []
    has_typed = bool(set(names) & {*SHORT_TEXT_MEMBERS, SMOOTH})
    all_parts = parts | (typed_parts(texts, training.tokenizer) if has_typed else {})
    views = _fit_views(all_parts, names, labels.shape[1])
    member_views = {name: list(MEMBERS[name].views) for name in names}
    fitted, scores = _fit_members(training, names, views, all_parts, labels, folds)
    rows = np.flatnonzero(is_held_out)
    inner = MemberScores(names, rows, scores[:, rows], labels[rows], known[rows], counted[rows])

    if len(training.unlabelled.texts):
        own = np.arange(len(given.texts))
        pool, trial = open_pool(given, some_parts(parts, own), class_names, by_name > 0), None
        if pool.members:
            inner = replace(inner, by_name=by_name)
            both, taught, trial = with_pool(
                pool.members, inner, labels[own], given_folds, training.exclusive, training.workers
            )
            if trial.share or by_name:
                inner = both
                fitted |= taught
                views |= pool.members.space.views
                member_views |= pool.members.views
        has_only_name = np.arange(labels.shape[1]) >= labels.shape[1] - by_name
        notes += [pool.note(trial, by_name > 0), *pool.name_notes(class_names, has_only_name)]
    ensemble = Ensemble(
        views=views,
        member_views=member_views,
        members=fitted,
        stack=inner.fit_stack(training.exclusive),
        **training.scorer_fields(),
    )
    return ensemble, inner, notes


def _fit_members(
    training: TrainingSet,
    names: list[str],
    views: dict[str, View],
    parts: Parts,
    labels: Booleans,
    folds: UsedAndHeldOut,
) -> tuple[dict[str, FittedMember], Floats]:
    """The members fitted on all texts, and held-out scores (members by texts by classes)."""
    fitted, scores = {}, np.zeros((len(names), *labels.shape), np.float32)
    every = np.ones(len(labels), bool)
    weights = np.append(training.weights, np.ones(len(labels) - len(training.weights)))
    for number, name in enumerate(progress(names, "Fitting members")):
        member = MEMBERS[name]
        rows: Matrix
        if name == ENCODER:
            rows, emphasis = training.embeddings, np.ones(0)
        else:
            rows = training_rows([views[view] for view in member.views], parts, training.workers)
            emphasis = np.concatenate(
                [weight * views[view].emphasis() for view, weight in member.views.items()]
            )
        data = MemberData(rows, labels, every, weights, emphasis, training.seed)
        whole = training.workers.submit(member.fit, data)
        found = training.workers.map(partial(_held_out_scores, member, data), folds)
        for (_, held_out), own in zip(folds, found, strict=True):
            scores[number, held_out] = own
        fitted[name] = whole.result()
        del rows, data
    return fitted, scores


def _held_out_scores(member: Member, data: MemberData, fold: tuple[Booleans, Booleans]) -> Floats:
    used, held_out = fold
    return member.fit(replace(data, used=used))(data.rows[held_out])


def _member_names(
    members: Sequence[str] | None, has_encoder: bool, texts: Sequence[str]
) -> list[str]:
    typed = [*SHORT_TEXT_MEMBERS, *[SMOOTH] * (len(texts) >= _ENOUGH_TO_SMOOTH)]
    usual = [*DEFAULT_MEMBERS, *typed * are_short(texts)]
    chosen = usual if members is None else members
    names = list(dict.fromkeys([*chosen, *[ENCODER] * has_encoder]))
    if not names or not set(names) <= set(MEMBERS) or (ENCODER in names and not has_encoder):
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
