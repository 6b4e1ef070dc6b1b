"""Divide a study's labelled documents into folds, once, for all its candidates."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from conceptbag.errors import InputError
from conceptbag.layout import ALL
from conceptbag.limits import MAX_DENSE_CLASSES
from conceptbag.matrices import Integers, Matrix
from conceptbag.settings.study import Evaluation
from conceptbag.splits import (
    NEVER_HELD_OUT,
    Split,
    classes_of,
    held_out_parts,
    sparse_labels,
    stratified_folds,
    stratified_holdout,
)
from conceptbag.storage import PathLike, atomic_path
from conceptbag.text.tokens import Tokens

SCORED = "scored"
TOO_FEW = "too few examples"
TOO_FEW_NEGATIVES = "too few counter-examples"

_HOLDOUT_TEST_SHARE = 0.2
_METADATA_KEY, _COUNTS_KEY = b"conceptbag", b"conceptbag.counts"


@dataclass(frozen=True)
class Folds:
    """A row for each labelled document."""

    rows: Integers  # in the tokens table
    ids: list[str]
    labels: list[list[str]]
    groups: Integers
    fold_of: Integers  # the fold that tests the document, or -1
    statuses: dict[str, str]  # of each class
    counts: dict[str, int]  # of the tokens table

    @property
    def scored_classes(self) -> list[str]:
        return [name for name, status in self.statuses.items() if status == SCORED]

    @property
    def has_many_classes(self) -> bool:
        return len(self.statuses) > MAX_DENSE_CLASSES

    @property
    def leading_measure(self) -> str:
        """What ranks the candidates. Of many classes, most are too small to be scored."""
        return "micro_f1_all_classes" if self.has_many_classes else "micro_f1"

    @property
    def one_label_each(self) -> bool:
        return all(len(names) == 1 for names in self.labels)

    def split(self, fold: str, evaluation: Evaluation, seed: int) -> Split:
        tested = self.fold_of == int(fold) if fold != ALL else np.zeros(len(self.rows), bool)
        if fold != ALL and not tested.any():
            raise InputError(f"There is no fold {fold}: they count from 0 to {self.fold_of.max()}.")
        classes = classes_of(compress(self.labels, ~tested))
        labels = sparse_labels(self.labels, classes)
        labels = labels if self.has_many_classes else labels.toarray()
        training = (labels[~tested], self.groups[~tested])
        if share := evaluation.validation_share:
            inner = stratified_holdout(*training, share, seed + 1)
        else:
            inner = stratified_folds(*training, evaluation.inner_folds, seed + 1)
        return Split(
            classes,
            self.rows[~tested],
            self.rows[tested],
            training[0],
            labels[tested],
            inner,
            self.counts,
        )

    def save(self, path: PathLike) -> None:
        columns = {
            "row": self.rows,
            "id": self.ids,
            "labels": pa.array(self.labels, pa.list_(pa.string())),
            "group": self.groups,
            "fold": self.fold_of,
        }
        metadata = {_METADATA_KEY: json.dumps(self.statuses), _COUNTS_KEY: json.dumps(self.counts)}
        table = pa.table(columns, metadata=metadata)
        with atomic_path(path) as scratch:
            pq.write_table(table, scratch)

    @classmethod
    def load(cls, path: PathLike) -> "Folds":
        table = pq.ParquetFile(path).read()
        columns = table.to_pydict()
        rows, groups, fold_of = (np.array(columns[name]) for name in ("row", "group", "fold"))
        statuses = json.loads(table.schema.metadata[_METADATA_KEY])
        counts = json.loads(table.schema.metadata.get(_COUNTS_KEY, "{}"))
        return cls(rows, columns["id"], columns["labels"], groups, fold_of, statuses, counts)


def make_folds(tokens: Tokens, evaluation: Evaluation, seed: int) -> Folds:
    rows = np.flatnonzero([labels is not None for labels in tokens.labels])
    names = [tokens.labels[row] or [] for row in rows]
    classes, groups = list(tokens.class_sizes), tokens.groups[rows]
    labels = sparse_labels(names, classes)
    if np.isin(labels.sum(axis=0), (0, len(rows))).all():
        raise InputError(
            f"There is only one class: every document has {', '.join(names[0]) or 'no class'}. "
            "A classifier needs at least two. Check the corpus's labels setting."
        )
    if evaluation.split == "given":
        fold_of = _given_split([tokens.splits[row] for row in rows])
    elif evaluation.split == "holdout":
        fold_of = stratified_holdout(labels, groups, _HOLDOUT_TEST_SHARE, seed)
    else:
        fold_of = stratified_folds(labels, groups, evaluation.folds, seed)
    statuses = dict(zip(classes, _statuses(labels, fold_of, evaluation.fold_count), strict=True))
    if SCORED not in statuses.values() and not _has_figures_over_all(labels, fold_of, evaluation):
        raise InputError(
            f"No class can be scored: none has examples in all {evaluation.fold_count} test "
            "parts and their training parts. "
            f"The largest has {labels.sum(axis=0).max()} of "
            f"{len(rows)} documents, and {len(set(groups))} of those differ in their terms. "
            "Check the labels setting, or use fewer folds."
        )
    ids = [tokens.ids[row] for row in rows]
    return Folds(rows, ids, names, groups, fold_of, statuses, tokens.counts)


def _given_split(splits: list[str | None]) -> Integers:
    if None in splits or len(set(splits)) < 2:
        raise InputError(
            "split: given needs every labelled document marked train or test, and some of each. "
            f"There are {splits.count('train'):,} train, {splits.count('test'):,} test and "
            f"{splits.count(None):,} unmarked. Set the corpus's split column, or use folds."
        )
    return np.where(np.array(splits) == "test", 0, NEVER_HELD_OUT)


def _has_figures_over_all(labels: Matrix, fold_of: Integers, evaluation: Evaluation) -> bool:
    """Many classes are judged together, so it is enough that some test label can be learned."""
    tests = list(held_out_parts(fold_of))
    return (
        labels.shape[1] > MAX_DENSE_CLASSES
        and len(tests) == evaluation.fold_count
        and any(
            (labels[tested].sum(axis=0) * labels[~tested].sum(axis=0)).any() for tested in tests
        )
    )


def _statuses(labels: Matrix, fold_of: Integers, folds: int) -> Iterator[str]:
    tests, sizes = list(held_out_parts(fold_of)), labels.sum(axis=0)
    in_every_part = np.full(labels.shape[1], len(tests) == folds)
    has_negatives = np.ones(labels.shape[1], bool)
    for tested in tests:
        trained = sizes - labels[tested].sum(axis=0)
        in_every_part &= (trained > 0) & (trained < sizes)
        has_negatives &= trained < (~tested).sum()
    for present, contrasted in zip(in_every_part, has_negatives, strict=True):
        yield TOO_FEW if not present else SCORED if contrasted else TOO_FEW_NEGATIVES
