"""The one call that fits the automatic model: for a fold, for `train` and for the estimator."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, get_args

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from conceptbag.arrays.matrices import Floats, Integers, Matrix
from conceptbag.auto.ranking.training import fit_ranker
from conceptbag.auto.stacking.training import fit_ensemble
from conceptbag.corpora.ties import NO_TIES, Ties
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.errors import ConfigError, InputError, LimitError
from conceptbag.learn.rules.label_bounds import label_bounds
from conceptbag.learn.rules.skill import lacks_skill
from conceptbag.limits import MAX_CLASSES, MAX_DENSE_CLASSES
from conceptbag.models.fitting.cross_fitting import fair_decisions, fair_probabilities
from conceptbag.models.fitting.holding_out import HoldingOut
from conceptbag.models.fitting.tuned_rule import skill_notes, tuned_rule
from conceptbag.models.glossary import Glossary
from conceptbag.models.model import Model, Scorer
from conceptbag.models.naming import KnownClasses, known_classes, only_offered, shown_names
from conceptbag.models.origin import DataSource, Origin
from conceptbag.models.precision.familiarity import Familiarity
from conceptbag.represent.encoder import Encoder
from conceptbag.settings.study import Evaluation, Language
from conceptbag.settings.validation import validate

# In classes. benchmarks/many_classes/crossover.py measures where ranking overtakes stacking.
_MOST_STACKED, _MOST_STACKED_WITH_ONE_LABEL = 100, 200
# At full weight, a sheet of mere errors teaches no more, and makes the estimate far too low.
_REVIEWED_WEIGHT = 0.5


class _Fitted(NamedTuple):
    scorer: Scorer
    rows: Integers  # of the texts that were held out
    probabilities: Matrix  # of those
    labels: Matrix  # of those, dense if the probabilities are
    notes: list[str]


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
    keep_related: bool = True,
    **options: Any,
) -> Model:
    """`labels` is texts by classes, dense or sparse. `options` are those of `fit_ensemble`.

    The model shortlists and ranks if the classes are many, or if the vocabulary offers some that
    no text has. Those then follow the others. `ranks` overrules that, to compare the two.
    """
    beta, labels = validate(Evaluation, {"beta": beta}, "auto").beta, csr_array(labels, dtype=bool)
    offered = only_offered(classes, vocabulary)
    language = options.get("language", "english")
    _check(labels, len(classes) + len(offered), members, language)
    if ranks is None:
        most = _MOST_STACKED_WITH_ONE_LABEL if label_bounds(labels).at_most_one else _MOST_STACKED
        ranks = members is None and bool(offered or len(classes) > most)
    if options.get("encoder") and options.get("embeddings") is None:  # for both fits below
        encode = Encoder(options["encoder"], options.get("encoder_spec"))
        embeddings = encode(texts, options.get("threads", 1))
        options |= {"embeddings": embeddings, "encoder_spec": encode.spec}
    holding = HoldingOut.of(texts, labels, language, ties, keep_related)
    options["ties"] = holding.ties
    if ties.reviewed is not None and not ties.reviewed.all():
        options["weights"] = np.where(ties.reviewed, _REVIEWED_WEIGHT, 1.0)
    if ranks:
        classes = [*classes, *offered]
        labels = csr_array((labels.data, labels.indices, labels.indptr), (len(texts), len(classes)))
        fitted = _fit_ranking(texts, labels, known_classes(classes, vocabulary), options)
    else:
        options |= {"members": members, "class_names": known_classes(classes, vocabulary).names}
        fitted = _fit_stacked(texts, labels, options)
    scorer, rows, probabilities, truth, notes = fitted
    tune = partial(tuned_rule, label_bounds(labels, beta), classes, beta)
    decisions = fair_decisions(tune, probabilities, truth, holding.units[rows])
    rule, names = tune(probabilities, truth), shown_names(classes, vocabulary)
    notes += skill_notes(rule, names or classes, lacks_skill(probabilities, truth))
    held_out = holding.scores(rows, probabilities, truth, decisions)
    origin = Origin.of(texts, labels, holding.passages, source)
    model = Model(classes, scorer, rule, held_out, names, [*notes, *holding.notes()], origin)
    model = replace(model, glossary=Glossary.of(classes, vocabulary))
    return with_familiarity(model, texts, labels, options.get("embeddings"))


def with_familiarity(
    model: Model, texts: Sequence[str], labels: Matrix, embeddings: Floats | None
) -> Model:
    """The model, able to tell a text that is unlike these labelled ones, which it was fitted on."""
    scorer, held_out = model.scorer, model.held_out
    assert held_out is not None
    kind = "exclusive" if scorer.exclusive else "independent" if scorer.calibrated else "margins"
    embeddings = embeddings if scorer.encoder else None
    return replace(model, familiarity=Familiarity.fit(texts, labels, embeddings, held_out, kind))


def _fit_ranking(
    texts: Sequence[str], labels: Matrix, known: KnownClasses, options: dict[str, Any]
) -> _Fitted:
    ranker, inner = fit_ranker(texts, labels, *known, **options)
    return _Fitted(ranker, inner.rows, inner.probabilities, labels[inner.rows], inner.notes)


def _fit_stacked(texts: Sequence[str], labels: Matrix, options: dict[str, Any]) -> _Fitted:
    ensemble, inner, notes = fit_ensemble(texts, labels.toarray(), **options)
    units, threads = options["ties"].groups[inner.rows], options.get("threads", 1)
    with threadpool_limits(1):
        own = ensemble.stack.probabilities(inner.scores)
        fair = fair_probabilities(inner, own, units, ensemble.exclusive, threads)
    return _Fitted(ensemble, inner.rows, fair, inner.labels, notes)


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
