"""A study's candidate, gathered from its folds for a `Review` and for its coverage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from conceptbag.arrays.matrices import Booleans, Integers, Matrix, is_sparse
from conceptbag.arrays.shortlists import row_numbers, with_values
from conceptbag.artifacts import load_record
from conceptbag.evaluate.advice.coverage import Trial, own_classes_first
from conceptbag.evaluate.errors.documents import Documents
from conceptbag.evaluate.errors.review import Review
from conceptbag.evaluate.errors.sheets import LabelCells
from conceptbag.evaluate.held_out import HeldOut, HeldOutReader, Truth, placed
from conceptbag.evaluate.pooling import pooled
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.rules.held_out_scores import HeldOutScores
from conceptbag.models.precision.cuts import MarkedAnswers
from conceptbag.settings.study import AUTO


class _Fold(NamedTuple):
    result: HeldOut  # with probabilities, if it is the automatic model's
    columns: Integers  # of the model's classes among the result's
    training: Integers  # the places in the study's folds of the documents of `held_out`
    held_out: HeldOutScores
    rule: DecisionRule
    familiar: Booleans | None
    test_familiar: Booleans | None


class _Part(NamedTuple):
    places: Integers  # in the study's folds
    result: HeldOut


@dataclass(frozen=True)
class CandidateFolds:
    reader: HeldOutReader
    candidate: tuple[str, str, str]
    model_files: Sequence[str]  # one for each fold

    @property
    def calibrated(self) -> bool:
        return self.candidate[0] == AUTO

    def _folds(self) -> Iterator[_Fold]:
        results = self.reader.read([self.candidate[:2]], self.model_files)
        for result, file in zip(results, self.model_files, strict=True):
            stored = load_record(file, ["classes", "thresholds", "deciding", "test_familiar"])
            own = stored["deciding"]
            rule = DecisionRule.named(self.candidate[2], stored["thresholds"])
            if self.calibrated:
                rule = DecisionRule(**own["rule"])
                result = replace(result, scores=_probabilities(result.scores))
            else:
                result = replace(result, tuned_decisions=result.decisions(self.candidate[2]))
            classes = stored["classes"] or self.reader.trained_classes[result.fold]
            held_out = HeldOutScores(**own["held_out"])
            training = self.reader.training[result.fold][held_out.rows]
            yield _Fold(
                result,
                result.truth.columns_of(classes),
                training,
                held_out,
                rule,
                own.get("familiar"),
                stored["test_familiar"],
            )

    def trials(self) -> Iterator[Trial]:
        folds = self.reader.folds
        for result, columns, training, held_out, rule, familiar, test_familiar in self._folds():
            if held_out.groups is None:
                held_out = replace(
                    held_out, groups=folds.groups[training], units=folds.units[training]
                ).judging(folds.ties.take(training))
            tested = self.reader.tested[result.fold]
            yield Trial.of(
                MarkedAnswers.of(held_out, rule, self.calibrated, familiar),
                rule,
                self.calibrated,
                result.scores[:, columns],
                own_classes_first(result.truth.labels, columns),
                test_familiar,
                folds.groups[tested],
                folds.units[tested],
            )

    def review(self, texts: Sequence[str], cells: LabelCells) -> Review:
        """`texts` are those of the study's folds."""
        folds, (tested, untested) = self.reader.folds, self._parts
        places = np.concatenate([part.places for part in (*tested, *untested)])
        places = np.append(places, np.setdiff1d(np.arange(len(folds.ids)), places)).tolist()
        documents = Documents([folds.ids[at] for at in places], [texts[at] for at in places])
        results = [part.result for part in (*tested, *untested)]
        scored = pooled(results, "tuned")
        unlearnt = {
            truth.classes[column]
            for truth in (result.truth for result in results)
            for column in np.flatnonzero(truth.is_scored & (truth.examples <= 0))
        }
        on_test = scored.take(np.arange(sum(len(part.places) for part in tested)))
        if self.calibrated and not untested:
            mean = self.mean_probabilities(scored.truth)
            scored = replace(scored, scores=mean[places])
        return Review(
            on_test,
            scored,
            documents,
            [folds.labels[at] for at in places],
            np.array([name not in unlearnt for name in scored.truth.classes]),
            self.calibrated,
            cells,
        )

    def mean_probabilities(self, truth: Truth) -> Matrix:
        """For each of the study's documents, over all models that were fitted without it.

        Those are its own fold's and the other folds' inner ones. The mean is steadier than any one.
        """
        shape = (len(self.reader.folds.ids), len(truth.classes))
        sums, counts = csr_array(shape, dtype=np.float32), np.zeros(shape[0], np.float32)
        for fold in self._folds():
            columns = truth.columns_of(fold.result.truth.classes)
            tested = self.reader.tested[fold.result.fold]
            for rows, own, scores in (
                (tested, columns, pooled([fold.result], "tuned").scores),
                (fold.training, columns[fold.columns], fold.held_out.scores),
            ):
                cells = (rows[row_numbers(scores)], own[scores.indices])
                sums += csr_array((scores.data, cells), shape)
                counts[rows] += 1
        return with_values(sums, sums.data / counts[row_numbers(sums)])

    @cached_property
    def _parts(self) -> tuple[list[_Part], list[_Part]]:
        """The tested documents, and the first fold's training ones if no fold tests those."""
        tested, untested = [], []
        for fold in self._folds():
            places = self.reader.tested[fold.result.fold]
            tested.append(_Part(places, pooled([fold.result], "tuned")))
            if not fold.result.fold and (self.reader.folds.fold_of[fold.training] < 0).all():
                untested.append(_Part(fold.training, _on_training(fold)))
        return tested, untested


def _probabilities(log_odds: Matrix) -> Matrix:
    return with_values(log_odds, expit(log_odds.data)) if is_sparse(log_odds) else expit(log_odds)


def _on_training(fold: _Fold) -> HeldOut:
    truth, own = fold.result.truth, fold.held_out
    matrices = (own.labels, own.scores, csr_array(fold.rule(own.scores), dtype=bool))
    labels, scores, decisions = (placed(m, fold.columns, len(truth.classes)) for m in matrices)
    # A document is no example for the model that scored it.
    truth = Truth.of(truth.classes, labels, truth.examples - 1)
    return replace(fold.result, truth=truth, scores=scores, tuned_decisions=decisions)
