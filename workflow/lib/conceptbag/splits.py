"""Stratified parts of labelled documents, for single- and multi-label data alike."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np

from conceptbag.artifacts import Artifact
from conceptbag.matrices import Booleans, Integers, Matrix

NEVER_HELD_OUT = -1


@dataclass(frozen=True)
class Split(Artifact):
    """One fold. Every matrix of a fold has the `train` rows first and then the `test` rows."""

    classes: list[str]  # those of the training rows, whatever the test rows have
    train: Integers  # rows of the tokens table
    test: Integers
    train_labels: Booleans
    test_labels: Booleans
    inner_fold: Integers  # for each training row, the inner fold that holds it out
    counts: dict[str, int] = field(default_factory=dict)  # of all terms, to size the jobs by


def held_out_parts(fold_of: Integers) -> Iterator[Booleans]:
    return (fold_of == fold for fold in np.unique(fold_of) if fold != NEVER_HELD_OUT)


def stratify(labels: Booleans, groups: Integers, shares: Sequence[float], seed: int) -> Integers:
    """Deal documents into parts of the given shares, keeping each group whole.

    This is iterative stratification (Sechidis, Tsoumakas and Vlahavas 2011): the class with the
    fewest documents left goes first, and each goes to the part that most lacks that class.
    """
    # Numbered by first appearance, so that only which documents go together matters.
    _, firsts, group_of = np.unique(groups, return_index=True, return_inverse=True)
    group_of = np.argsort(np.argsort(firsts))[group_of]
    sizes = np.bincount(group_of)
    # The last column makes the documents without a class a stratum of their own.
    holds = np.zeros((len(sizes), labels.shape[1] + 1), np.int32)
    documents, classes = np.nonzero(np.column_stack([labels, ~labels.any(axis=1)]))
    np.add.at(holds, (group_of[documents], classes), 1)
    left = holds.sum(axis=0)
    # Plain lists, a row for each class, since the loop below takes one group at a time.
    lacks, has = np.outer(left, shares).tolist(), [[False] * len(shares) for _ in left]
    room, size_of = np.multiply(shares, sizes.sum()).tolist(), sizes.tolist()
    part_of = np.full(len(sizes), -1)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    shuffled = shuffled[np.argsort(-sizes[shuffled], kind="stable")]
    parts = range(len(shares))
    while left.any():
        label = int(np.argmin(np.where(left > 0, left, left.max() + 1)))
        waiting = shuffled[(part_of[shuffled] < 0) & (holds[shuffled, label] > 0)]
        places, columns = np.nonzero(holds[waiting])
        entries = zip(columns.tolist(), holds[waiting[places], columns].tolist(), strict=True)
        for group, count in zip(waiting.tolist(), np.bincount(places).tolist(), strict=True):
            own = list(islice(entries, count))
            missing = [sum([not has[column][part] for column, _ in own]) for part in parts]
            wants = zip(has[label], lacks[label], missing, room, parts, strict=True)
            part = max([(not got, round(lack, 6), *rest) for got, lack, *rest in wants])[-1]
            part_of[group] = part
            for column, held in own:
                lacks[column][part] -= held
                has[column][part] = True
            room[part] -= size_of[group]
        left = left - holds[waiting].sum(axis=0)
    return part_of[group_of]


def stratified_folds(labels: Booleans, groups: Integers, count: int, seed: int) -> Integers:
    return stratify(labels, groups, [1 / count] * count, seed)


def stratified_holdout(labels: Booleans, groups: Integers, share: float, seed: int) -> Integers:
    """Fold 0 for the held-out share. A class's only document stays in the larger part."""
    held_out = stratify(labels, groups, [share, 1 - share], seed) == 0
    return np.where(held_out, 0, NEVER_HELD_OUT)


def classes_of(labels: Iterable[Sequence[str] | None]) -> list[str]:
    return sorted({name for names in labels for name in names or ()})


def sparse_labels(labels: Sequence[Sequence[str] | None], classes: Sequence[str]) -> Matrix:
    """Documents by classes. Labels that are not among the classes are left out."""
    from scipy.sparse import csr_array  # the Snakefile imports this module, and needs no scipy

    column_of = {name: column for column, name in enumerate(classes)}
    rows = [sorted({column_of[n] for n in names or () if n in column_of}) for names in labels]
    columns = np.fromiter(chain.from_iterable(rows), np.int32)
    offsets = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return csr_array((np.ones(len(columns), bool), columns, offsets), (len(rows), len(classes)))


def label_matrix(labels: Sequence[Sequence[str] | None], classes: Sequence[str]) -> Booleans:
    return sparse_labels(labels, classes).toarray()
