"""A saved model, and perhaps a rival, on labelled documents: what `conceptbag evaluate` finds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from conceptbag.arrays.labels import classes_of, sparse_labels
from conceptbag.arrays.matrices import Booleans, Integers, Matrix
from conceptbag.corpora.corpus import Corpus
from conceptbag.corpora.raw.reader_input import listing
from conceptbag.corpora.ties import Ties
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.errors import InputError
from conceptbag.evaluate.advice.coverage import TARGETS, Trial, coverage_table, own_classes_first
from conceptbag.evaluate.advice.next_steps import NextSteps
from conceptbag.evaluate.assessment import Assessment
from conceptbag.evaluate.classes.common import Change, CommonClasses
from conceptbag.evaluate.classes.links import Evidence, Side, find_links
from conceptbag.evaluate.classes.matching import class_names, common_ids
from conceptbag.evaluate.errors.documents import Documents
from conceptbag.evaluate.errors.review import Review
from conceptbag.evaluate.errors.sheets import LabelCells
from conceptbag.evaluate.held_out import HeldOut, Truth, placed
from conceptbag.evaluate.stats.hierarchy import Hierarchy
from conceptbag.models.fitting.holding_out import HoldingOut
from conceptbag.models.model import Model
from conceptbag.models.precision.deciding import marked_answers
from conceptbag.predict.scoring import score_labelled

NO_LABEL = "[]"  # as a sheet writes it


class CheckedModel(NamedTuple):
    name: str
    model: Model
    result: HeldOut
    trained_on: Booleans | None  # for each document; None if the model cannot tell
    columns: Integers  # of its own classes among the result's; merged ones share a column
    familiar: Booleans  # for each document
    own_scores: Matrix  # documents by its own classes

    def on(self, common: CommonClasses) -> "CheckedModel":
        return self._replace(
            result=common.result(self.result), columns=common.columns[self.columns]
        )

    @property
    def has_class(self) -> Booleans:
        """For each of the result's classes."""
        return np.isin(np.arange(len(self.result.truth.classes)), self.columns)

    @property
    def has_examples(self) -> Booleans:
        """The classes that it saw in training, as far as it can tell."""
        return self.result.truth.examples > 0 if self.model.origin else self.has_class

    def unknown_classes(self) -> dict[str, int]:
        """The documents' classes that it cannot give, with their sizes, the largest first."""
        return self._sizes(~self.has_class)

    def classes_by_name_alone(self) -> dict[str, int]:
        """Likewise, those that it has from a vocabulary and saw no example of."""
        return self._sizes(self.has_class & ~self.has_examples)

    def _sizes(self, chosen: Booleans) -> dict[str, int]:
        truth = self.result.truth
        sizes, columns = truth.labels.sum(axis=0), np.flatnonzero(chosen & truth.is_scored)
        columns = columns[np.argsort(-sizes[columns], kind="stable")]
        return {truth.classes[column]: int(sizes[column]) for column in columns}


@dataclass(frozen=True)
class ModelCheck:
    source: str  # what to call the file
    documents: Documents
    labels: list[list[str]]
    names: dict[str, str]  # of the classes that a vocabulary names
    models: list[CheckedModel]
    whole: Assessment
    separator: str  # between the labels in a cell
    copies: Integers  # shared by identical texts
    precision: float  # the target that is shown for each class
    changes: Sequence[Change] = ()  # the classes that were merged, split or renamed
    possible_changes: Sequence[Change] = ()  # those that may have been, and are kept apart

    @cached_property
    def is_new(self) -> Booleans:
        """The documents that no model is known to have been trained on."""
        known = [each.trained_on for each in self.models if each.trained_on is not None]
        return ~np.any([np.zeros(len(self.labels), bool), *known], axis=0)

    @cached_property
    def on_new(self) -> Assessment | None:
        """None if all documents are new, or no new one has a label."""
        rows = np.flatnonzero(self.is_new)
        if self.is_new.all() or not any(self.labels[row] for row in rows):
            return None
        return self.whole.take(rows)

    @cached_property
    def review(self) -> Review:
        first, cells = self.models[0], LabelCells(self.separator, self.names)
        return Review(
            first.result,
            first.result,
            self.documents,
            self.labels,
            first.has_examples,
            first.model.scorer.calibrated,
            cells,
        )

    @property
    def confusions(self) -> pd.DataFrame:
        return self.review.confusions

    @property
    def suspects(self) -> pd.DataFrame:
        return self.review.doubts

    @property
    def conflicts(self) -> list[list[int]]:
        return self.review.copies

    @cached_property
    def next_steps(self) -> NextSteps:
        review, name = self.review, self.models[0].name
        overview = review.overview((name, "", "tuned"), True, "micro_f1")
        coverage = self._trial and coverage_table([self._trial], sorted({*TARGETS, self.precision}))
        tables = (review.confusions, review.suspects(), review.conflicts, coverage)
        return NextSteps(overview, *tables)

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
    def _trial(self) -> Trial | None:
        """On the texts that the model was not trained on, since its cuts come from the others."""
        first = self.models[0]
        is_new = np.ones(len(self.labels), bool) if first.trained_on is None else ~first.trained_on
        if first.model.held_out is None or not is_new.any():
            return None
        model, rows = first.model, np.flatnonzero(is_new)
        return Trial.of(
            marked_answers(model),
            model.rule,
            model.scorer.calibrated,
            first.own_scores[rows],
            own_classes_first(first.result.truth.labels[rows], first.columns),
            first.familiar[rows],
            self.copies[rows],
            self.whole.groups[rows],
        )


def check_models(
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
) -> ModelCheck:
    """`models` has the name of each. Documents whose labels are unknown are left out."""
    rows = [row for row, labels in enumerate(corpus.labels) if labels is not None]
    given, texts = [corpus.labels[row] or [] for row in rows], corpus.full_texts()
    if not any(given):
        raise InputError(f"No document of {source} has a label. Check --labels.")
    documents = Documents([corpus.ids[row] for row in rows], [texts[row] for row in rows])
    plain = [model for _, model in models]
    names = class_names(plain, vocabulary)
    ids = common_ids(plain, chain.from_iterable(given), names)
    labels = [sorted({ids[label] for label in own}) for own in given]
    own_classes = [[ids[str(label)] for label in model.classes] for model in plain]
    in_file = classes_of(labels)
    classes = list(dict.fromkeys(chain(in_file, *own_classes)))
    truth = Truth.of(classes, sparse_labels(labels, classes), np.zeros(len(classes), int))
    checked = [
        _checked(name, model, own, truth, documents.texts, cores)
        for (name, model), own in zip(models, own_classes, strict=True)
    ]
    sides = [Side.of_model(each.model, each.result, each.columns) for each in checked]
    file = Side.of_file(truth, documents.texts)
    links = find_links(file, sides)
    sure = [link for link in links if link.evidence != Evidence.UNSURE]
    common = CommonClasses(classes, [side.has for side in (file, *sides)], sure)
    ends = [common.columns[list(link[:2])] for link in links]
    doubts = [link for link, (first, second) in zip(links, ends, strict=True) if first != second]
    widest = replace(common, links=[*sure, *doubts])
    joined = [each.on(common) for each in checked]
    for each, own in zip(joined, own_classes, strict=True):
        _check_some_are_known(each, own, source, in_file)
    ties = Ties.of(corpus.groups, None).take(np.array(rows))
    holding = HoldingOut.of(documents.texts, truth.labels, plain[0].scorer.language, ties)
    whole = Assessment(
        [each.result for each in joined], holding.units, seed, beta, Hierarchy.of(vocabulary)
    )
    in_doubt = np.unique(widest.columns[[link.lacked for link in doubts]])
    if doubts:
        if_joined = replace(whole, results=[widest.result(each.result) for each in checked])
        unsettled = {common.classes[at] for at in common.columns[np.isin(widest.columns, in_doubt)]}
        whole = replace(whole, unsettled=unsettled, if_joined=if_joined)
    return ModelCheck(
        source,
        documents,
        labels,
        common.names(names),
        joined,
        whole,
        separator,
        holding.copies,
        precision,
        list(common.changes.values()),
        [widest.changes[column] for column in in_doubt],
    )


def _checked(
    name: str, model: Model, classes: list[str], truth: Truth, texts: Sequence[str], cores: int
) -> CheckedModel:
    columns, width = truth.columns_of(classes), len(truth.classes)
    *outputs, familiar = score_labelled(model, texts, truth.labels[:, columns], cores)
    scores, decisions = (placed(matrix, columns, width) for matrix in outputs)
    examples = np.zeros(width, int)
    examples[columns] = model.origin.class_sizes if model.origin else 0
    truth = replace(truth, examples=examples)
    result = HeldOut(name, "", 0, truth, scores, decisions, model.scorer.dimensions)
    trained_on = model.origin.was_trained_on(texts) if model.origin else None
    return CheckedModel(name, model, result, trained_on, columns, familiar, outputs[0])


def _check_some_are_known(
    checked: CheckedModel, classes: list[str], source: str, labels: list[str]
) -> None:
    name = checked.name
    if not checked.result.truth.is_scored[checked.columns].any():
        raise InputError(
            f"The model {name} has none of the labels of {source}: {listing(labels, '; ', 3)}. Its "
            f"classes are: {listing(classes, '; ', 3)}. Check --labels, --label-separator and "
            "--vocabulary."
        )
