"""Divide a study's labelled documents into folds, once, for all its candidates."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from conceptbag.arrays.labels import sparse_labels
from conceptbag.arrays.matrices import Booleans, Integers, Matrix
from conceptbag.corpora.ties import NO_TIES, Ties, are_together, group_sizes
from conceptbag.errors import InputError
from conceptbag.io.layout import ALL
from conceptbag.io.storage import PathLike, atomic_path
from conceptbag.limits import MAX_DENSE_CLASSES
from conceptbag.settings.study import EvaluationSettings
from conceptbag.splitting.by_time import (
    UsedAndHeldOut,
    growing_windows,
    used_and_held_out,
    used_for,
)
from conceptbag.splitting.parts import Size
from conceptbag.splitting.stratified import (
    NEVER_HELD_OUT,
    held_out_parts,
    stratified_folds,
    stratified_holdout,
)
from conceptbag.text.tokens import Tokens

SCORED = "scored"
TOO_FEW = "too few examples"
TOO_FEW_NEGATIVES = "too few counter-examples"

_HOLDOUT_TEST_SHARE = 0.2


@dataclass(frozen=True)
class Folds:
    """A row for each labelled document."""

    rows: Integers  # in the tokens table
    ids: list[str]
    labels: list[list[str]]
    copies: Integers  # shared by texts with the same terms
    fold_of: Integers  # the fold of the first repeat that tests the document, or -1
    statuses: dict[str, str]  # of each class
    counts: dict[str, int]  # of the tokens table
    ties: Ties = NO_TIES  # with dates only if the split is by time
    related: Integers | None = None  # shared within a thread or the like, if those were looked for

    @property
    def kin(self) -> Integers:
        """A number for each document, shared by copies and by any related texts."""
        return self.copies if self.related is None else self.related

    @property
    def related_sizes(self) -> Integers:
        """The size of each group of related texts that was found."""
        return group_sizes(np.zeros(0, int) if self.related is None else self.related)

    @cached_property
    def units(self) -> Integers:
        """A number for each document, shared by those that are dealt and resampled together."""
        return self.ties.units(self.kin)

    @property
    def keeps_kin(self) -> bool:
        """Whether drawn folds keep all copies and related texts together."""
        return are_together(self.kin, self.units)

    def seen_in_training(self, numbers: Integers) -> tuple[int, int]:
        """How many test documents share their number with a training one, and of how many."""
        seen = np.concatenate([np.isin(numbers[own], numbers[used]) for used, own in self.parts])
        return int(seen.sum()), len(seen)

    @property
    def parts(self) -> UsedAndHeldOut:
        """The training and the test documents of each fold of the first repeat."""
        return _parts(self.fold_of, self.ties)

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
    def label_matrix(self) -> Matrix:
        """Sparse, documents by all the corpus's classes."""
        return sparse_labels(self.labels, list(self.statuses))

    @property
    def size(self) -> Size:
        """The study's counts. `training` is that of the largest training part."""
        return Size(
            documents=len(self.rows),
            training=max((int(used.sum()) for used, _ in self.parts), default=len(self.rows)),
            unlabelled=self.counts["unlabelled"],
            terms=self.counts["terms_after_threshold"],
            occurrences=self.counts["occurrences_kept"],
            classes=len(self.statuses),
            labels=sum(map(len, self.labels)),
        )

    def sides(
        self, fold: str, evaluation: EvaluationSettings, seed: int
    ) -> tuple[Booleans, Booleans, int]:
        """A fold's training documents, its test documents, and the seed of its repeat.

        A later repeat is drawn here, so that no stored file depends on how many there are.
        """
        repeat, place = divmod(0 if fold == ALL else int(fold), max(1, evaluation.folds_a_repeat))
        fold_of = self.fold_of
        if repeat and evaluation.split in ("folds", "holdout"):
            seed = int(np.random.SeedSequence([seed, repeat]).generate_state(1)[0])
            fold_of = _drawn(self.label_matrix, self.units, evaluation, seed)
        tested = (fold_of == place) & (fold != ALL) & (not repeat or fold_of is not self.fold_of)
        if fold != ALL and not tested.any():
            raise InputError(
                f"There is no fold {fold}: they count from 0 to {self.fold_of.max(initial=0)}."
            )
        used = ~tested if fold == ALL else used_for(tested, self.ties.dates)
        return used, self.ties.judging(tested), seed

    def save(self, path: PathLike) -> None:
        columns = {
            "row": self.rows,
            "id": self.ids,
            "labels": pa.array(self.labels, pa.list_(pa.string())),
            "group": self.copies,
            "fold": self.fold_of,
        }
        columns |= self.ties.columns() | ({} if self.related is None else {"related": self.related})
        described = {"statuses": self.statuses, "counts": self.counts}
        metadata = {key: json.dumps(value) for key, value in described.items()}
        with atomic_path(path) as scratch:
            pq.write_table(pa.table(columns, metadata=metadata), scratch)

    @classmethod
    def load(cls, path: PathLike) -> "Folds":
        table = pq.ParquetFile(path).read()
        columns, metadata = table.to_pydict(), table.schema.metadata
        rows, copies, fold_of = (np.array(columns[name], int) for name in ("row", "group", "fold"))
        return cls(
            rows=rows,
            ids=columns["id"],
            labels=columns["labels"],
            copies=copies,
            fold_of=fold_of,
            statuses=json.loads(metadata[b"statuses"]),
            counts=json.loads(metadata[b"counts"]),
            ties=Ties.in_table(table),
            related=np.array(columns["related"], int) if "related" in columns else None,
        )


def make_folds(
    tokens: Tokens,
    evaluation: EvaluationSettings,
    seed: int,
    related: Integers | None = None,
    has_names: bool = False,
) -> Folds:
    """`related` has a number for each labelled document, shared within a thread or the like.

    If the classes have names in a vocabulary, a given training part need have no labels.
    """
    rows = np.flatnonzero([labels is not None for labels in tokens.labels])
    names = [tokens.labels[row] or [] for row in rows]
    classes, copies = list(tokens.class_sizes), tokens.groups[rows]
    labels = sparse_labels(names, classes)
    if evaluation.split == "none":
        fold_of, statuses = np.full(len(rows), NEVER_HELD_OUT), dict.fromkeys(classes, TOO_FEW)
        ids, ties = [tokens.ids[row] for row in rows], tokens.ties._replace(dates=None).take(rows)
        return Folds(rows, ids, names, copies, fold_of, statuses, tokens.counts, ties, related)
    if not len(rows):
        raise InputError(
            "No document of the corpus has a label. Check its labels setting. To start with no "
            "labels, list the classes in a file, and give it as the corpus's vocabulary."
        )
    if np.isin(labels.sum(axis=0), (0, len(rows))).all():
        raise InputError(
            f"There is only one class: every document has {', '.join(names[0]) or 'no class'}. "
            "A classifier needs at least two. Check the corpus's labels setting."
        )
    all_ties = tokens.ties if evaluation.split == "time" else tokens.ties._replace(dates=None)
    ties, ids = all_ties.take(rows), [tokens.ids[row] for row in rows]
    by_names = has_names and len(tokens.unlabelled) > 0
    if evaluation.split == "given":
        fold_of = _given_split([tokens.splits[row] for row in rows], by_names)
    elif evaluation.split == "time":
        fold_of = _by_time(ties, ids, evaluation.folds)
    else:
        ties.check_groups(max(2, evaluation.folds_a_repeat))
        units = ties.units(copies if related is None else related)
        fold_of = _drawn(labels, units, evaluation, seed)
    parts, count = _parts(fold_of, ties), evaluation.folds_a_repeat
    statuses = dict(zip(classes, _statuses(labels, parts, count), strict=True))
    if by_names and len(parts) == 1 and not ties.judging(parts[0][0]).any():
        is_tested = labels[parts[0][1]].sum(axis=0) > 0
        statuses = dict(zip(classes, np.where(is_tested, SCORED, TOO_FEW).tolist(), strict=True))
    if SCORED not in statuses.values() and not _has_figures_over_all(labels, parts, count):
        if ties.reviewed is not None and (picked := np.count_nonzero(ties.reviewed)):
            raise InputError(
                f"No class can be scored: {picked:,} of the {len(rows):,} labelled documents came "
                "through review or were chosen, and only a random sample can test a model. Label "
                "more with conceptbag next or label, without --find, or use conceptbag train."
            )
        keys = [
            key for key, own in zip(("group", "date"), ties[:2], strict=True) if own is not None
        ]
        raise InputError(
            f"No class can be scored: none has examples in all {count} test "
            "parts and their training parts. "
            f"The largest has {labels.sum(axis=0).max()} of "
            f"{len(rows)} documents, and {len(set(copies))} of those differ in their terms. "
            f"Check the {' and the '.join(['labels', *keys])} setting, or use fewer folds."
        )
    return Folds(rows, ids, names, copies, fold_of, statuses, tokens.counts, ties, related)


def _parts(fold_of: Integers, ties: Ties) -> UsedAndHeldOut:
    """A reviewed document is left out of its fold's training part, but is not tested."""
    return [(used, ties.judging(own)) for used, own in used_and_held_out(fold_of, ties.dates)]


def _drawn(labels: Matrix, units: Integers, evaluation: EvaluationSettings, seed: int) -> Integers:
    if evaluation.split == "holdout":
        return stratified_holdout(labels, units, _HOLDOUT_TEST_SHARE, seed)
    return stratified_folds(labels, units, evaluation.folds, seed)


def _by_time(ties: Ties, ids: list[str], count: int) -> Integers:
    ties.check_dated(ids, "split: time")
    if (dates := len(np.unique(np.asarray(ties.dates)))) <= count:
        raise InputError(
            f"split: time with {count} folds needs {count + 1} different dates, and the labelled "
            f"documents have {dates}. Use fewer folds, or finer dates."
        )
    fold_of = growing_windows(ties, count)
    if len(list(held_out_parts(fold_of))) < count:
        raise InputError(
            "With group, split: time tests only the groups that are new in a window, and some "
            "window has none. Use fewer folds, or leave out group to test known groups too."
        )
    return fold_of


def _given_split(splits: list[str | None], by_names: bool) -> Integers:
    if None in splits or "test" not in splits or not (by_names or "train" in splits):
        raise InputError(
            "split: given needs every labelled document marked train or test, and some of each. "
            f"There are {splits.count('train'):,} train, {splits.count('test'):,} test and "
            f"{splits.count(None):,} unmarked. Set the corpus's split column, or use folds."
        )
    return np.where(np.array(splits) == "test", 0, NEVER_HELD_OUT)


def _has_figures_over_all(labels: Matrix, parts: UsedAndHeldOut, folds: int) -> bool:
    """Many classes are judged together, so it is enough that some test label can be learned."""
    learnt = (labels[tested].sum(axis=0) * labels[used].sum(axis=0) for used, tested in parts)
    return labels.shape[1] > MAX_DENSE_CLASSES and len(parts) == folds and any(map(np.any, learnt))


def _statuses(labels: Matrix, parts: UsedAndHeldOut, folds: int) -> Iterator[str]:
    in_every_part = np.full(labels.shape[1], len(parts) == folds)
    has_negatives = np.ones(labels.shape[1], bool)
    for used, tested in parts:
        trained = labels[used].sum(axis=0)
        in_every_part &= (trained > 0) & (labels[tested].sum(axis=0) > 0)
        has_negatives &= trained < used.sum()
    for present, contrasted in zip(in_every_part, has_negatives, strict=True):
        yield TOO_FEW if not present else SCORED if contrasted else TOO_FEW_NEGATIVES
