"""The automatic model for classes that have names, where labels are too few to learn from.

It learns from guesses. No guess is kept as a held-out text, so the model has no estimate, and
accepts nothing at a precision.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from conceptbag.auto.parts import text_parts, words_to_learn
from conceptbag.auto.pool.pool import open_pool
from conceptbag.auto.pool.selection import Unlabelled, distinct, sample
from conceptbag.auto.ranking.guessed_labels import guess_labels
from conceptbag.auto.ranking.training import fit_ranker
from conceptbag.auto.stacking.by_name import pool_ensemble
from conceptbag.auto.training_set import TrainingSet
from conceptbag.corpora.raw.reader_input import shortened
from conceptbag.corpora.ties import Ties
from conceptbag.errors import InputError
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.rules.thresholds import tune_on_probabilities
from conceptbag.models.fitting.form import is_for_indexing
from conceptbag.models.naming import KnownClasses

_MOST_GUESSED, _LEAST_GUESSED = 4000, 10  # texts for a ranker


class FromNames(NamedTuple):
    scorer: Any  # an Ensemble or a Ranker
    rule: DecisionRule
    notes: list[str]


def fit_from_names(training: TrainingSet, known: KnownClasses, beta: float = 1) -> FromNames:
    """`training` has unlabelled texts, and any few labelled ones."""
    if len(known.names) < 2:
        raise InputError(
            "The vocabulary has one class, and names alone can only tell classes apart. Add the "
            'other classes, or one called "other".'
        )
    scorer, rule, notes = (
        _indexing(training, known, beta) if is_for_indexing(known) else _sorting(training, known)
    )
    return FromNames(scorer, replace(rule, unchecked=np.ones(len(known.names), bool)), notes)


def _sorting(training: TrainingSet, known: KnownClasses) -> FromNames:
    parts = text_parts(training.texts, training.read_tokens)
    pool = open_pool(training, parts, known.names, by_name=True)
    if not (pool.members and pool.members.names and pool.members.names.is_found.any()):
        raise _nothing_found(known)
    notes = [
        f"It learned from the names of {len(known.names):,} classes and from {pool.kept:,} "
        f"unlabelled texts, whose labels it guessed.{pool.set_aside_note}",
        "Each text gets one label, until labelled texts show that it may have several.",
        *pool.name_notes(known.names, training.labels.sum(axis=0) == 0),
    ]
    rule = DecisionRule(np.zeros(len(known.names)), at_least_one=True, at_most_one=True)
    return FromNames(pool_ensemble(pool.members, training), rule, notes)


def _indexing(training: TrainingSet, known: KnownClasses, beta: float) -> FromNames:
    unlabelled = training.unlabelled
    rows = sample(distinct(unlabelled.texts, training.texts), training.seed)
    parts = words_to_learn([unlabelled.texts[row] for row in rows], training.read_tokens)
    guesses = guess_labels(parts, known.names, training.read_tokens)
    read, found = len(rows), np.count_nonzero(guesses.sum(axis=0))
    has_guess = sample(np.flatnonzero(np.diff(guesses.indptr)), training.seed, _MOST_GUESSED)
    if len(has_guess) < _LEAST_GUESSED:
        raise _nothing_found(known)
    rows, labels = rows[has_guess], vstack([training.labels, guesses[has_guess]], format="csr")
    texts, encoding = [*training.texts, *(unlabelled.texts[row] for row in rows)], training.encoding
    if encoding:
        embeddings = np.vstack([encoding.embeddings, unlabelled.embedded(rows, encoding.embed)])
        encoding = encoding._replace(embeddings=embeddings)
    guessed = replace(
        training,
        texts=texts,
        labels=csr_array(labels, dtype=bool),
        exclusive=False,
        weights=np.ones(len(texts)),
        ties=Ties(groups=np.arange(len(texts))),
        unlabelled=Unlabelled(),
        encoding=encoding,
    )
    scorer, held_out, probabilities, _ = fit_ranker(guessed, *known)
    bounds = DecisionRule(np.zeros(len(known.names)))
    rule = tune_on_probabilities(bounds, probabilities, guessed.labels[held_out], beta)
    notes = [
        f"It learned from the names of {len(known.names):,} classes and from {read:,} "
        f"unlabelled texts, whose labels it guessed. Those texts name {found:,} of the classes.",
        "A text may get several labels, since the vocabulary is large.",
    ]
    return FromNames(scorer, rule, notes)


def _nothing_found(known: KnownClasses) -> InputError:
    examples = "; ".join(shortened(own[0]) for own in known.names[:3])
    return InputError(
        f"The texts do not hold the classes' names, such as: {examples}. Name the classes in "
        "words that the texts use, add synonyms or descriptions, or label some texts."
    )
