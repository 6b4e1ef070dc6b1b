"""The model that a study saves, or else its best candidate, gathered from its folds."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import expit

from conceptbag.arrays.matrices import Booleans, Integers, Matrix, is_sparse, with_values
from conceptbag.arrays.shortlists import row_numbers
from conceptbag.evaluate.advice.coverage import Trial, coverage_table, own_classes_first
from conceptbag.evaluate.advice.next_steps import NextSteps, Overview
from conceptbag.evaluate.errors.documents import NamedTexts
from conceptbag.evaluate.evaluation import Evaluation
from conceptbag.evaluate.held_out import HeldOut, Truth, placed
from conceptbag.evaluate.pooling import pooled
from conceptbag.evaluate.study.results import Results
from conceptbag.io import layout
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.rules.held_out_scores import HeldOutScores
from conceptbag.models.precision.cuts import MarkedAnswers

_MOST_SUSPECTS = 10_000


class _Fold(NamedTuple):
    result: HeldOut
    columns: Integers  # of the model's classes among the result's
    training: Integers  # the places in the study's folds of the documents of `held_out`
    held_out: HeldOutScores  # from the inner folds
    rule: DecisionRule
    familiar: Booleans | None  # for each document of `held_out`
    test_familiar: Booleans | None


def evaluate_study(results: Results, untested: Sequence[int] = ()) -> Evaluation:
    """The model on the first repeat. `untested` are the places of the documents to list next."""
    results, folds = results.first_repeat, results.folds
    places = np.append(results.tested, untested).astype(int)
    places = np.append(places, np.setdiff1d(np.arange(len(folds.ids)), places))
    texts = results.texts(folds.rows.tolist())
    documents = NamedTexts(
        ids=[folds.ids[at] for at in places],
        texts=[texts[row] for row in folds.rows[places]],
        labels=[folds.labels[at] for at in places],
        separator=results.separator,
    )
    return Evaluation(
        [pooled(_predictions(results))],
        results.drawing.groups,
        results.study.seed,
        names=results.names,
        documents=documents,
        calibrated=bool(results.study.auto),
    )


def study_next_steps(results: Results) -> NextSteps:
    """The model's confusions, suspect labels and coverage."""
    results = results.first_repeat
    first = next(_folds(results))
    # If no fold tests the training documents, the inner folds' scores judge their labels.
    is_split_once = (results.folds.fold_of[first.training] < 0).all()
    evaluation = evaluate_study(results, first.training.tolist() if is_split_once else ())
    judged = evaluation.results[0]
    if is_split_once:
        judged = pooled([judged, _on_training(first)])
    elif evaluation.calibrated:
        judged = replace(judged, scores=mean_probabilities(results, judged.truth)[results.tested])
    steps = NextSteps.of(evaluation, coverage_table(_trials(results)), judged)
    overview = steps.overview._replace(
        candidate=results.model,
        is_saved=bool(results.study.auto),
        leading_measure=results.folds.leading_measure,
    )
    return replace(steps, overview=overview, suspects=steps.suspects[:_MOST_SUSPECTS])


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


def _predictions(results: Results) -> Iterator[HeldOut]:
    """Each fold's, with the model's own decisions. The automatic model's are probabilities."""
    for result in results.held_out(results.model):
        if results.study.auto:
            odds = result.scores
            chances = with_values(odds, expit(odds.data)) if is_sparse(odds) else expit(odds)
            yield replace(result, scores=chances)
        else:
            yield replace(result, tuned_decisions=result.decisions(results.model.threshold))


def _folds(results: Results) -> Iterator[_Fold]:
    model, reader = results.model, results.reader
    keys = ["classes", "thresholds", "deciding", "test_familiar"]
    records = results.fitted(model.representation, model.learner, keys)
    for result, stored in zip(_predictions(results), records, strict=True):
        deciding = stored["deciding"]
        rule = DecisionRule.named(model.threshold, stored["thresholds"])
        inner = HeldOutScores(**deciding["held_out"])
        yield _Fold(
            result=result,
            columns=result.truth.columns_of(
                stored["classes"] or reader.trained_classes[result.fold]
            ),
            training=reader.training[result.fold][inner.rows],
            held_out=inner,
            rule=DecisionRule(**deciding["rule"]) if results.study.auto else rule,
            familiar=deciding.get("familiar"),
            test_familiar=stored["test_familiar"],
        )


def _trials(results: Results) -> Iterator[Trial]:
    folds, calibrated = results.folds, bool(results.study.auto)
    for result, columns, training, held_out, rule, familiar, test_familiar in _folds(results):
        if held_out.groups is None:
            held_out = replace(
                held_out, groups=folds.copies[training], units=folds.units[training]
            ).judging(folds.ties.take(training))
        tested = results.reader.tested[result.fold]
        yield Trial.of(
            MarkedAnswers.of(held_out, rule, calibrated, familiar),
            rule,
            calibrated,
            scores=result.scores[:, columns],
            labels=own_classes_first(result.truth.labels, columns),
            familiar=test_familiar,
            copies=folds.copies[tested],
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
            (tested, columns, pooled([fold.result]).scores),
            (fold.training, columns[fold.columns], fold.held_out.scores),
        ):
            cells = (rows[row_numbers(scores)], own[scores.indices])
            sums += csr_array((scores.data, cells), shape)
            counts[rows] += 1
    return with_values(sums, sums.data / counts[row_numbers(sums)])


def _on_training(fold: _Fold) -> HeldOut:
    truth, own = fold.result.truth, fold.held_out
    matrices = (own.labels, own.scores, csr_array(fold.rule(own.scores), dtype=bool))
    labels, scores, decisions = (placed(m, fold.columns, len(truth.classes)) for m in matrices)
    # A document is no example for the model that scored it.
    truth = Truth.of(truth.classes, labels, truth.examples - 1)
    return replace(fold.result, truth=truth, scores=scores, tuned_decisions=decisions)


def mistake_tables(results: Results) -> list[Any]:
    """The confusions, the suspect and the conflicting labels, the coverage, and their totals."""
    steps = study_next_steps(results)
    tables = [steps.confusions, steps.suspects, steps.conflicts, steps.coverage]
    return [*tables, steps.overview._asdict()]
