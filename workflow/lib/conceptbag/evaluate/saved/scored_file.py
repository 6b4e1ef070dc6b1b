"""A saved model, and perhaps a rival, on a labelled file: the work of `conceptbag evaluate`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from conceptbag.arrays.labels import classes_of, sparse_labels
from conceptbag.arrays.matrices import Booleans, Integers, Matrix
from conceptbag.corpora.corpus import Corpus
from conceptbag.corpora.raw.reader_input import listing
from conceptbag.corpora.ties import Ties
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.errors import InputError
from conceptbag.evaluate.advice.coverage import TARGETS, Trial, coverage_table, own_classes_first
from conceptbag.evaluate.advice.limits import limit_table
from conceptbag.evaluate.advice.next_steps import NextSteps
from conceptbag.evaluate.classes.common import Change, CommonClasses, link_classes
from conceptbag.evaluate.classes.links import Side
from conceptbag.evaluate.classes.matching import class_names, common_ids
from conceptbag.evaluate.errors.documents import NamedTexts
from conceptbag.evaluate.errors.sheets import NO_LABEL
from conceptbag.evaluate.evaluation import Evaluation
from conceptbag.evaluate.held_out import HeldOut, Truth, placed
from conceptbag.evaluate.stats.hierarchy import Hierarchy
from conceptbag.models.fitting.holding_out import HoldingOut
from conceptbag.models.model import Model
from conceptbag.models.precision.deciding import marked_answers
from conceptbag.predict.scoring import score_labelled
from conceptbag.splitting.folds import SCORED

UNKNOWN, BY_NAME, ABSENT = "unknown to the model", "known by name alone", "not in the file"


class ScoredModel(NamedTuple):
    name: str
    model: Model
    result: HeldOut
    trained_on: Booleans | None  # for each document; None if the model cannot tell
    columns: Integers  # of its own classes among the result's; merged ones share a column
    familiar: Booleans  # for each document
    own_scores: Matrix  # documents by its own classes

    def on(self, common: CommonClasses) -> "ScoredModel":
        result, columns = common.result(self.result), common.columns[self.columns]
        return self._replace(result=result, columns=columns)

    @property
    def new_rows(self) -> Integers:
        """The documents that it is not known to have been trained on."""
        rows = np.arange(len(self.familiar))
        return rows if self.trained_on is None else rows[~self.trained_on]

    @property
    def statuses(self) -> NDArray[np.str_]:
        """For each of the result's classes, what the file and the model know of it."""
        truth = self.result.truth
        has_class = np.isin(np.arange(len(truth.classes)), self.columns)
        cases = [~truth.is_scored, ~has_class, truth.examples == 0]
        return np.select(cases, [ABSENT, UNKNOWN, BY_NAME], SCORED)


@dataclass(frozen=True)
class ScoredFile:
    source: str  # what to call the file
    models: list[ScoredModel]  # the model, and any rival
    evaluation: Evaluation
    copies: Integers  # shared by identical texts
    precision: float  # the target that is shown for each class
    changes: Sequence[Change]  # the classes that were merged, split or renamed
    possible_changes: Sequence[Change]  # those that may have been, and are kept apart

    @property
    def names(self) -> Mapping[str, str]:
        return self.evaluation.names

    def trained_ids(self, model: ScoredModel) -> list[str]:
        """The ids of the documents that a model is known to have been trained on."""
        marks = () if model.trained_on is None else model.trained_on
        return list(compress(self.evaluation.documents.ids, marks))

    @cached_property
    def is_new(self) -> Booleans:
        """The documents that no model is known to have been trained on."""
        known = [each.trained_on for each in self.models if each.trained_on is not None]
        return ~np.any([np.zeros(len(self.copies), bool), *known], axis=0)

    @cached_property
    def on_new(self) -> Evaluation | None:
        """The evaluation of those alone. None if all are new, or no new one has a label."""
        rows = np.flatnonzero(self.is_new)
        has_label = self.models[0].result.truth.labels[rows].nnz
        return self.evaluation.take(rows) if has_label and not self.is_new.all() else None

    @cached_property
    def next_steps(self) -> NextSteps:
        coverage = self._trial and coverage_table([self._trial], sorted({*TARGETS, self.precision}))
        return NextSteps.of(self.evaluation, coverage)

    @cached_property
    def accepted_classes(self) -> pd.DataFrame | None:
        """What is accepted at the `precision`, for each class that is in the file or is given."""
        if not self._trial:
            return None
        table = self._trial.by_class(self.precision)
        table.insert(0, "class", [*map(str, self.models[0].model.classes), NO_LABEL])
        table = table[(table["documents"] > 0) | (table["accepted"] > 0)]
        return table.sort_values(["realised_high", "realised_precision"], kind="stable")

    @cached_property
    def limits(self) -> pd.DataFrame:
        """On the texts that are new to the model, or on all if no new one has a label."""
        first, texts = self.models[0], self.evaluation.documents.texts
        truth = first.result.truth.labels
        rows = first.new_rows if truth[first.new_rows].nnz else np.arange(len(texts))
        has_text = np.array([bool(text.strip()) for text in texts])[rows]
        scores = first.model.between_0_and_1(first.own_scores[rows])  # as `predict` cuts them
        return limit_table(scores, first.columns, truth[rows], has_text)

    @cached_property
    def _trial(self) -> Trial | None:
        """On the texts that the model was not trained on, since its cuts come from the others."""
        first = self.models[0]
        model, rows = first.model, first.new_rows
        if model.held_out is None or not len(rows):
            return None
        return Trial.of(
            marked_answers(model),
            model.rule,
            model.scorer.calibrated,
            scores=first.own_scores[rows],
            labels=own_classes_first(first.result.truth.labels[rows], first.columns),
            familiar=first.familiar[rows],
            copies=self.copies[rows],
            units=self.evaluation.groups[rows],
        )


def score_file(
    models: Sequence[tuple[str, Model]],
    corpus: Corpus,
    source: str,
    vocabulary: Vocabulary | None = None,
    *,
    beta: float = 1.0,
    seed: int = 0,
    cores: int = 1,
    separator: str = ";",
    precision: float = 0.95,
) -> ScoredFile:
    """`models` has the name of each. Documents whose labels are unknown are left out."""
    rows = [row for row, labels in enumerate(corpus.labels) if labels is not None]
    given, every_text = [corpus.labels[row] or [] for row in rows], corpus.full_texts()
    if not any(given):
        raise InputError(f"No document of {source} has a label. Check --labels.")
    plain, texts = [model for _, model in models], [every_text[row] for row in rows]
    names = class_names(plain, vocabulary)
    ids = common_ids(plain, chain.from_iterable(given), names)
    labels = [sorted({ids[label] for label in own}) for own in given]
    own_classes = [[ids[str(label)] for label in model.classes] for model in plain]
    in_file = classes_of(labels)
    classes = list(dict.fromkeys(chain(in_file, *own_classes)))
    truth = Truth.of(classes, sparse_labels(labels, classes), np.zeros(len(classes), int))
    scored = [
        _scored(name, model, own, truth, texts, cores)
        for (name, model), own in zip(models, own_classes, strict=True)
    ]
    sides = [Side.of_model(each.model, each.result, each.columns) for each in scored]
    common, widest, in_doubt = link_classes(classes, Side.of_file(truth, texts), sides)
    joined = [each.on(common) for each in scored]
    for each, own in zip(joined, own_classes, strict=True):
        if not each.result.truth.is_scored[each.columns].any():
            raise InputError(
                f"The model {each.name} has none of the labels of {source}: "
                f"{listing(in_file, '; ', 3)}. Its classes are: {listing(own, '; ', 3)}. Check "
                "--labels, --label-separator and --vocabulary."
            )
    ties = Ties.of(corpus.groups, None).take(np.array(rows))
    holding = HoldingOut.of(texts, truth.labels, plain[0].scorer.language, ties)
    evaluation = Evaluation(
        [each.result for each in joined],
        holding.units,
        seed,
        beta,
        Hierarchy.of(vocabulary),
        names=common.names(names),
        documents=NamedTexts([corpus.ids[row] for row in rows], texts, labels, separator),
        calibrated=plain[0].scorer.calibrated,
    )
    if len(in_doubt):
        if_joined = replace(evaluation, results=[widest.result(each.result) for each in scored])
        unsettled = {common.classes[at] for at in common.columns[np.isin(widest.columns, in_doubt)]}
        evaluation = replace(evaluation, unsettled=unsettled, if_joined=if_joined)
    changes, possible = list(common.changes.values()), [widest.changes[at] for at in in_doubt]
    return ScoredFile(source, joined, evaluation, holding.copies, precision, changes, possible)


def _scored(
    name: str, model: Model, classes: list[str], truth: Truth, texts: Sequence[str], cores: int
) -> ScoredModel:
    columns, width = truth.columns_of(classes), len(truth.classes)
    *outputs, familiar = score_labelled(model, texts, truth.labels[:, columns], cores)
    scores, decisions = (placed(matrix, columns, width) for matrix in outputs)
    examples = np.zeros(width, int)
    # A model that kept no class sizes is taken to have seen each of its classes.
    examples[columns] = model.origin.class_sizes if model.origin else 1
    truth = replace(truth, examples=examples)
    result = HeldOut(name, "", 0, truth, scores, decisions, model.scorer.dimensions)
    trained_on = model.origin.was_trained_on(texts) if model.origin else None
    return ScoredModel(name, model, result, trained_on, columns, familiar, outputs[0])
