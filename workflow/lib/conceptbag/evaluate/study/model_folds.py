"""The model that a study saves, or else its best candidate, gathered from its folds."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import expit

from conceptbag.arrays.matrices import Booleans, Integers, Matrix, is_sparse
from conceptbag.arrays.shortlists import row_numbers, with_values
from conceptbag.evaluate.advice.coverage import Trial, coverage_table, own_classes_first
from conceptbag.evaluate.advice.next_steps import NextSteps, Overview
from conceptbag.evaluate.errors.documents import Documents
from conceptbag.evaluate.errors.review import Review
from conceptbag.evaluate.errors.sheets import MOST_SUSPECTS, LabelCells
from conceptbag.evaluate.held_out import HeldOut, Truth, placed
from conceptbag.evaluate.pooling import pooled
from conceptbag.evaluate.study.results import Results
from conceptbag.io import layout
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.rules.held_out_scores import HeldOutScores
from conceptbag.models.precision.cuts import MarkedAnswers


class _Fold(NamedTuple):
    result: HeldOut  # with probabilities, if it is the automatic model's
    columns: Integers  # of the model's classes among the result's
    training: Integers  # the places in the study's folds of the documents of `held_out`
    held_out: HeldOutScores
    rule: DecisionRule
    familiar: Booleans | None
    test_familiar: Booleans | None


def study_next_steps(results: Results) -> NextSteps:
    """The model's confusions, suspect labels and coverage, from the first repeat."""
    results = results.first_repeat
    folds, calibrated = results.folds, bool(results.study.auto)
    parts, places = [pooled([fold.result], "tuned") for fold in _folds(results)], results.tested
    first = next(_folds(results))
    if is_untested := (folds.fold_of[first.training] < 0).all():
        parts, places = [*parts, _on_training(first)], np.append(places, first.training)
    places = np.append(places, np.setdiff1d(np.arange(len(folds.ids)), places))
    texts = results.texts(folds.rows.tolist())
    documents = Documents(
        [folds.ids[at] for at in places], [texts[folds.rows[at]] for at in places]
    )
    scored = pooled(parts, "tuned")
    unlearnt = {
        truth.classes[column]
        for truth in (result.truth for result in parts)
        for column in np.flatnonzero(truth.is_scored & (truth.examples <= 0))
    }
    on_test = scored.take(np.arange(len(results.tested)))
    if calibrated and not is_untested:
        scored = replace(scored, scores=mean_probabilities(results, scored.truth)[places])
    review = Review(
        on_test,
        scored,
        documents,
        [folds.labels[at] for at in places],
        np.array([name not in unlearnt for name in scored.truth.classes]),
        calibrated,
        LabelCells(results.separator, results.names),
    )
    overview = review.overview(results.model, calibrated, folds.leading_measure)
    tables = (review.confusions, review.suspects(MOST_SUSPECTS), review.conflicts)
    return NextSteps(overview, *tables, coverage_table(_trials(results)))


def read_next_steps(results: Results) -> NextSteps:
    """From the tables that the study wrote."""

    def unless_empty(pattern: str) -> pd.DataFrame | None:
        table = results.table(pattern)
        return table if len(table) else None

    has_curve = bool(results.study.curve_shares)
    return NextSteps(
        overview=Overview(**json.loads(results.path(layout.OVERVIEW).read_bytes())),
        confusions=results.table(layout.CONFUSIONS),
        suspects=results.table(layout.SUSPECTS),
        conflicts=results.table(layout.CONFLICTS),
        coverage=results.table(layout.COVERAGE),
        curve=results.table(layout.CURVE) if has_curve else None,
        curve_classes=unless_empty(layout.CURVE_CLASSES) if has_curve else None,
        label_next=unless_empty(layout.LABEL_NEXT),
        is_study=True,
    )


def _folds(results: Results) -> Iterator[_Fold]:
    model, reader = results.model, results.reader
    keys = ["classes", "thresholds", "deciding", "test_familiar"]
    records = results.fitted(model.representation, model.learner, keys)
    for result, stored in zip(results.held_out(model), records, strict=True):
        deciding = stored["deciding"]
        if results.study.auto:
            rule = DecisionRule(**deciding["rule"])
            result = replace(result, scores=_probabilities(result.scores))
        else:
            rule = DecisionRule.named(model.threshold, stored["thresholds"])
            result = replace(result, tuned_decisions=result.decisions(model.threshold))
        inner = HeldOutScores(**deciding["held_out"])
        yield _Fold(
            result=result,
            columns=result.truth.columns_of(
                stored["classes"] or reader.trained_classes[result.fold]
            ),
            training=reader.training[result.fold][inner.rows],
            held_out=inner,
            rule=rule,
            familiar=deciding.get("familiar"),
            test_familiar=stored["test_familiar"],
        )


def _trials(results: Results) -> Iterator[Trial]:
    folds, calibrated = results.folds, bool(results.study.auto)
    for result, columns, training, held_out, rule, familiar, test_familiar in _folds(results):
        if held_out.groups is None:
            held_out = replace(
                held_out, groups=folds.groups[training], units=folds.units[training]
            ).judging(folds.ties.take(training))
        tested = results.reader.tested[result.fold]
        yield Trial.of(
            MarkedAnswers.of(held_out, rule, calibrated, familiar),
            rule,
            calibrated,
            scores=result.scores[:, columns],
            labels=own_classes_first(result.truth.labels, columns),
            familiar=test_familiar,
            groups=folds.groups[tested],
            units=folds.units[tested],
        )


def mean_probabilities(results: Results, truth: Truth) -> Matrix:
    """For each of the study's documents, the mean over all models that were fitted without it.

    Those are its own fold's and the other folds' inner ones. The mean is steadier than any one.
    """
    shape = (len(results.folds.ids), len(truth.classes))
    sums, counts = csr_array(shape, dtype=np.float32), np.zeros(shape[0], np.float32)
    for fold in _folds(results):
        columns = truth.columns_of(fold.result.truth.classes)
        tested = results.reader.tested[fold.result.fold]
        for rows, own, scores in (
            (tested, columns, pooled([fold.result], "tuned").scores),
            (fold.training, columns[fold.columns], fold.held_out.scores),
        ):
            cells = (rows[row_numbers(scores)], own[scores.indices])
            sums += csr_array((scores.data, cells), shape)
            counts[rows] += 1
    return with_values(sums, sums.data / counts[row_numbers(sums)])


def _probabilities(log_odds: Matrix) -> Matrix:
    return with_values(log_odds, expit(log_odds.data)) if is_sparse(log_odds) else expit(log_odds)


def _on_training(fold: _Fold) -> HeldOut:
    truth, own = fold.result.truth, fold.held_out
    matrices = (own.labels, own.scores, csr_array(fold.rule(own.scores), dtype=bool))
    labels, scores, decisions = (placed(m, fold.columns, len(truth.classes)) for m in matrices)
    # A document is no example for the model that scored it.
    truth = Truth.of(truth.classes, labels, truth.examples - 1)
    return replace(fold.result, truth=truth, scores=scores, tuned_decisions=decisions)
