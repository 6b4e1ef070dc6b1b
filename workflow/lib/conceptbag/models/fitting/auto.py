"""The one call that fits the automatic model: for a fold, for `train` and for the estimator."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, get_args

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Floats, Matrix
from conceptbag.arrays.threads import worker_threads
from conceptbag.artifacts import Record
from conceptbag.auto.pool.selection import Unlabelled
from conceptbag.auto.ranking.training import fit_ranker
from conceptbag.auto.stacking.training import fit_stacked
from conceptbag.auto.training_set import Encoding, TrainingSet
from conceptbag.corpora.ties import NO_TIES, REVIEWED, Ties
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.errors import ConfigError, InputError, LimitError
from conceptbag.learn.rules.held_out_scores import HeldOutScores
from conceptbag.learn.rules.label_bounds import label_bounds
from conceptbag.learn.rules.skill import lacks_skill
from conceptbag.limits import MAX_CLASSES, MAX_DENSE_CLASSES
from conceptbag.models.fitting.cross_fitting import fair_decisions
from conceptbag.models.fitting.form import are_all_alike, has_too_few_labels, should_rank
from conceptbag.models.fitting.from_names import fit_from_names
from conceptbag.models.fitting.holding_out import HoldingOut
from conceptbag.models.fitting.tuned_rule import skill_notes, tuned_rule
from conceptbag.models.fitting.unchecked_classes import with_unchecked
from conceptbag.models.glossary import Glossary
from conceptbag.models.model import Model
from conceptbag.models.naming import known_classes, only_offered, shown_names
from conceptbag.models.origin import DataSource, Origin
from conceptbag.models.precision.familiarity import Familiarity
from conceptbag.settings.study import EvaluationSettings, Language
from conceptbag.settings.validation import validate
from conceptbag.text.tokenizer import Tokenizer

# At full weight, a sheet of mere errors teaches no more, and makes the estimate far too low.
_REVIEWED_WEIGHT = 0.5


def fit_auto(
    texts: Sequence[str],
    labels: Matrix,
    classes: list[Any],
    *,
    language: str,
    beta: float = 1.0,
    vocabulary: Vocabulary | None = None,
    unlabelled: Unlabelled | None = None,
    weights: Floats | None = None,
    ties: Ties = NO_TIES,
    keep_related: bool = True,
    source: DataSource | None = None,
    encoder: str | None = None,
    encoder_spec: Record | None = None,
    embeddings: Floats | None = None,
    members: Sequence[str] | None = None,
    ranks: bool | None = None,
    without: Collection[str] = (),
    threads: int = 1,
    seed: int = 0,
) -> Model:
    """Fit the automatic model. `labels` is texts by classes, dense or sparse.

    The classes that only the vocabulary offers follow the others. With those and `unlabelled`
    texts, `texts` may be empty. `form.py` says whether the model ranks or stacks, but it always
    stacks if its `members` are named.
    `embeddings` spares running the encoder over the texts, and `encoder_spec` says what made them.
    For benchmarks, `ranks` forces one of the two forms, and `without` leaves ranking members out.
    """
    beta, labels = (
        validate(EvaluationSettings, {"beta": beta}, "auto").beta,
        csr_array(labels, dtype=bool),
    )
    may_rank, unlabelled = members is None if ranks is None else ranks, unlabelled or Unlabelled()
    offered = only_offered(classes, vocabulary) if may_rank else []
    classes = [*classes, *offered]
    _check(labels, len(classes), members, language)
    labels = csr_array((labels.data, labels.indices, labels.indptr), (len(texts), len(classes)))
    known = known_classes(classes, vocabulary)
    from_names = bool(offered and len(unlabelled.texts) and has_too_few_labels(labels, known))
    if not from_names and are_all_alike(labels):
        raise InputError("There is only one class: no two texts differ in their labels.")
    bounds, pool = label_bounds(labels), unlabelled.texts if vocabulary else ()
    if ranks is None:
        ranks = may_rank and should_rank(texts, pool, known, len(offered), bounds.at_most_one)
    weights = np.ones(len(texts)) if weights is None else weights
    if ties.reviewed is not None and not ties.reviewed.all():
        weights = weights * np.where(ties.reviewed == REVIEWED, _REVIEWED_WEIGHT, 1.0)
    encoding = Encoding.of(texts, encoder, encoder_spec, embeddings, threads) if encoder else None
    holding = HoldingOut.of(texts, labels, language, ties, keep_related)
    origin = Origin.of(texts, labels, holding.passages, source)
    names, glossary = shown_names(classes, vocabulary), Glossary.of(classes, vocabulary)
    with worker_threads(threads) as workers:
        training = TrainingSet(
            texts=texts,
            labels=labels,
            exclusive=bounds.gives_one,
            weights=weights,
            ties=holding.ties,
            unlabelled=unlabelled,
            tokenizer=Tokenizer.for_language(language),
            encoding=encoding,
            workers=workers,
            seed=seed,
        )
        if from_names:
            scorer, rule, notes = fit_from_names(training, known, beta)
            held_out = HeldOutScores.of_no_text(len(classes))
            return Model(classes, scorer, rule, held_out, names, notes, origin, glossary=glossary)
        if ranks:
            scorer, rows, probabilities, notes = fit_ranker(training, *known, without)
        else:
            scorer, rows, probabilities, notes = fit_stacked(
                training, known.names, members, len(offered)
            )
        truth = labels[rows] if ranks else labels[rows].toarray()
        if offered and not ranks:
            bounds, note = with_unchecked(
                bounds, len(offered), scorer, training, probabilities, truth
            )
            notes.append(note)
        # Picked texts are those that a model finds hard, so they would hide its skill.
        is_random = ties.take(rows).judging(np.ones(len(rows), bool))
        lacks = lacks_skill(probabilities[is_random], truth[is_random])
        tune = partial(tuned_rule, bounds, classes, beta, lacks=None if is_random.all() else lacks)
        decisions = fair_decisions(tune, probabilities, truth, holding.units[rows])
        rule = tune(probabilities, truth, lacks=lacks)
        notes += [*skill_notes(rule, names or classes, lacks), *holding.notes()]
        held_out = holding.scores(rows, probabilities, truth, decisions)
        model = Model(classes, scorer, rule, held_out, names, notes, origin, glossary=glossary)
        return with_familiarity(model, texts, labels, training.embeddings)


def with_familiarity(
    model: Model, texts: Sequence[str], labels: Matrix, embeddings: Floats | None
) -> Model:
    """The model, with the means to tell a text that is unlike these, its training texts."""
    scorer, held_out = model.scorer, model.held_out
    assert held_out is not None
    kind = "exclusive" if scorer.exclusive else "independent" if scorer.calibrated else "margins"
    embeddings = embeddings if scorer.encoder else None
    return replace(model, familiarity=Familiarity.fit(texts, labels, embeddings, held_out, kind))


def _check(labels: Matrix, classes: int, members: Sequence[str] | None, language: str) -> None:
    if language not in get_args(Language):
        raise ConfigError(
            f'The language is "{language}". Use one of: {", ".join(get_args(Language))}.'
        )
    if classes > MAX_CLASSES:
        raise LimitError(f"There are {classes:,} classes, and the limit is {MAX_CLASSES:,}.")
    if members is not None and labels.shape[1] > MAX_DENSE_CLASSES:
        raise LimitError(
            f"There are {labels.shape[1]:,} classes, and the members that can be named take "
            f"{MAX_DENSE_CLASSES:,}. Leave members out."
        )
