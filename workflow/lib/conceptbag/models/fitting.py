"""The one call that fits the automatic model: for a fold, for `train` and for the estimator."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, get_args

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from conceptbag.auto.ranking.training import fit_ranker
from conceptbag.auto.training import fit_ensemble
from conceptbag.corpora.vocabulary import Vocabulary
from conceptbag.errors import ConfigError, InputError, LimitError
from conceptbag.learn.decisions import DecisionRule
from conceptbag.learn.held_out_scores import HeldOutScores
from conceptbag.learn.thresholds import tune_on_probabilities
from conceptbag.limits import MAX_CLASSES, MAX_DENSE_CLASSES
from conceptbag.matrices import Floats, Integers, Matrix
from conceptbag.models.cross_fitting import fair_probabilities
from conceptbag.models.familiarity import Familiarity
from conceptbag.models.model import Model
from conceptbag.models.naming import known_classes, only_offered, shown_names
from conceptbag.models.origin import DataSource, Origin
from conceptbag.represent.encoder import Encoder
from conceptbag.settings.study import Evaluation, Language
from conceptbag.settings.validation import validate
from conceptbag.text.duplicates import text_groups
from conceptbag.text.tokenizer import Tokenizer
from conceptbag.ties import NO_TIES, Ties
from conceptbag.time_splits import LATER_HALF, latest_windows

# In classes. benchmarks/crossover.py measures where ranking overtakes stacking.
_MOST_STACKED, _MOST_STACKED_WITH_ONE_LABEL = 100, 200


def fit_auto(
    texts: Sequence[str],
    labels: Matrix,
    classes: list[Any],
    *,
    beta: float = 1.0,
    vocabulary: Vocabulary | None = None,
    members: Sequence[str] | None = None,
    ranks: bool | None = None,
    source: DataSource | None = None,
    ties: Ties = NO_TIES,
    **options: Any,
) -> Model:
    """`labels` is texts by classes, dense or sparse. `options` are those of `fit_ensemble`.

    The model shortlists and ranks if the classes are many, or if the vocabulary offers some that
    no text has. Those then follow the others. `ranks` overrules that, to compare the two.
    """
    beta, labels = validate(Evaluation, {"beta": beta}, "auto").beta, csr_array(labels, dtype=bool)
    offered = only_offered(classes, vocabulary)
    _check(labels, len(classes) + len(offered), members, options.get("language", "english"))
    if ranks is None:
        most = _MOST_STACKED if labels.sum(axis=1).max() > 1 else _MOST_STACKED_WITH_ONE_LABEL
        ranks = members is None and bool(offered or len(classes) > most)
    if options.get("encoder") and options.get("embeddings") is None:  # for both fits below
        encode = Encoder(options["encoder"], options.get("encoder_spec"))
        embeddings = encode(texts, options.get("threads", 1))
        options |= {"embeddings": embeddings, "encoder_spec": encode.spec}
    options["ties"] = ties
    if ranks:
        classes = [*classes, *offered]
        labels = csr_array((labels.data, labels.indices, labels.indptr), (len(texts), len(classes)))
        model = _fit_ranking(texts, labels, classes, beta, vocabulary, options)
    else:
        options |= {"members": members, "class_names": known_classes(classes, vocabulary).names}
        model = _fit_stacked(texts, labels, classes, beta, options)
    model = with_familiarity(model, texts, labels, options.get("embeddings"))
    origin = Origin.of(texts, labels, source)
    notes = [*model.notes, *_held_out_notes(ties)]
    return replace(model, names=shown_names(classes, vocabulary), notes=notes, origin=origin)


def _held_out_notes(ties: Ties) -> Iterator[str]:
    purpose = "for its estimate and its precision targets"
    if latest_windows(ties, 1, LATER_HALF) is not None:
        later = "Later documents" if ties.groups is None else "Later documents of new groups"
        yield f"{later} were held out from earlier ones, {purpose}."
        return
    if ties.dates is not None:
        why = "the dates are too alike" if ties.groups is None else "too few later groups are new"
        yield f"Nothing was held out by time, since {why}."
    if ties.groups is not None:
        yield f"The {len(np.unique(ties.groups)):,} groups were held out whole, {purpose}."


def with_familiarity(
    model: Model, texts: Sequence[str], labels: Matrix, embeddings: Floats | None
) -> Model:
    """The model, able to tell a text that is unlike these labelled ones, which it was fitted on."""
    scorer, held_out = model.scorer, model.held_out
    assert held_out is not None
    kind = "exclusive" if scorer.exclusive else "independent" if scorer.calibrated else "margins"
    embeddings = embeddings if scorer.encoder else None
    return replace(model, familiarity=Familiarity.fit(texts, labels, embeddings, held_out, kind))


def identical_texts(texts: Sequence[str], rows: Integers, language: str) -> Integers:
    """A number for each of these rows, shared by those that look the same to a model."""
    return text_groups([texts[row] for row in rows], Tokenizer.for_language(language))


def _fit_ranking(
    texts: Sequence[str], labels: Matrix, classes: list[Any], beta: float,
    vocabulary: Vocabulary | None, options: dict[str, Any],
) -> Model:  # fmt: skip
    ranker, inner = fit_ranker(texts, labels, *known_classes(classes, vocabulary), **options)
    truth = labels[inner.rows]
    rule = tune_on_probabilities(label_bounds(labels, beta), inner.probabilities, truth, beta)
    groups = identical_texts(texts, inner.rows, ranker.language)
    held_out = HeldOutScores.of(inner.rows, inner.fair_probabilities, truth, groups)
    held_out = held_out.with_ties(options["ties"])
    return Model(classes, ranker, rule, held_out, notes=inner.notes)


def _fit_stacked(
    texts: Sequence[str], labels: Matrix, classes: list[Any], beta: float, options: dict[str, Any]
) -> Model:
    ensemble, inner, notes = fit_ensemble(texts, labels.toarray(), **options)
    groups = identical_texts(texts, inner.rows, ensemble.language)
    with threadpool_limits(1):
        probabilities = ensemble.stack.probabilities(inner.scores)
        units = options["ties"].take(inner.rows).units(groups)
        fair = fair_probabilities(inner, probabilities, units, ensemble.exclusive)
    rule = tune_on_probabilities(label_bounds(labels, beta), probabilities, inner.labels, beta)
    held_out = HeldOutScores.of(inner.rows, fair, inner.labels, groups).with_ties(options["ties"])
    return Model(classes, ensemble, rule, held_out, notes=notes)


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
    if np.isin(labels.sum(axis=0), (0, labels.shape[0])).all():
        raise InputError("There is only one class: no two texts differ in their labels.")


def label_bounds(labels: Matrix, beta: float = 1.0) -> DecisionRule:
    """A rule that gives as few and as many labels as the training documents have.

    A β below 1 asks for precision, so a text may get no label. One above asks for recall, so a
    text may get several.
    """
    counts = labels.sum(axis=1)
    at_least_one, at_most_one = counts.min() >= 1 and beta >= 1, counts.max() <= 1 and beta <= 1
    return DecisionRule(np.zeros(labels.shape[1]), bool(at_least_one), bool(at_most_one))
