"""Held-out predictions beside the truth: the table that every score is worked out from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.labels import sparse_labels
from conceptbag.arrays.matrices import Booleans, Floats, Integers, Matrix, is_sparse, with_values
from conceptbag.arrays.shortlists import marking, row_numbers
from conceptbag.artifacts import Record, load_record
from conceptbag.evaluate.stats.bootstrap import Drawing
from conceptbag.evaluate.stats.ranking_measures import TOP
from conceptbag.learn.fold_scores import load_scores
from conceptbag.learn.measures import NO_CLASS, best_classes
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.splitting.folds import SCORED, Folds


@dataclass(frozen=True)
class Truth:
    """The labels of one fold's test documents."""

    classes: list[str]  # all of the corpus, and then any that only a model has
    labels: Matrix  # sparse, documents by classes
    is_scored: Booleans  # for each class
    examples: Integers  # each class's documents in the training part

    @classmethod
    def of(cls, classes: list[str], labels: Matrix, examples: Integers) -> "Truth":
        """With no folds to ask, every class that these documents have is scored."""
        return cls(classes, labels, labels.sum(axis=0) > 0, examples)

    @property
    def scored_classes(self) -> list[str]:
        return list(compress(self.classes, self.is_scored))

    def columns_of(self, classes: Sequence[str]) -> Integers:
        column_of = {name: column for column, name in enumerate(self.classes)}
        return np.array([column_of[name] for name in classes], np.int32)

    def including(self, classes: Sequence[str]) -> "Truth":
        """With an empty column for each of these that the corpus lacks."""
        known = set(self.classes)
        extra = [name for name in classes if name not in known]
        labels = placed(self.labels, np.arange(len(known)), len(known) + len(extra))
        ends = (0, len(extra))
        is_scored, examples = np.pad(self.is_scored, ends), np.pad(self.examples, ends)
        return Truth(self.classes + extra, labels, is_scored, examples)


@dataclass(frozen=True)
class HeldOut:
    """One representation and learner on one fold. Matrices have a column for every class."""

    representation: str
    learner: str
    fold: int
    truth: Truth
    scores: Matrix  # a shortlist, or dense with minus infinity for a class that the model lacks
    tuned_decisions: Matrix  # sparse
    dimensions: int
    withheld: Sequence[int] = ()  # the classes that tuned thresholds give to no document

    @cached_property
    def best(self) -> Integers:
        """Each document's top classes, the best first."""
        return best_classes(self.scores, TOP)

    def top(self, count: int) -> Matrix:
        """Sparse marks on up to TOP of each document's best classes."""
        best = self.best[:, :count]
        is_class = best != NO_CLASS
        offsets = np.concatenate([[0], np.cumsum(is_class.sum(axis=1))])
        return csr_array((is_class[is_class], best[is_class], offsets), self.scores.shape)

    def decisions(self, threshold: str) -> Matrix:
        """Sparse, whatever the scores are."""
        if threshold == "zero":
            scores = self.scores
            return marking(scores, scores.data > 0) if is_sparse(scores) else csr_array(scores > 0)
        if threshold == "tuned":
            return self.tuned_decisions
        if threshold == "top":
            return self.top(1)
        thresholds, best = np.zeros(self.scores.shape[1]), self.top(TOP)
        thresholds[list(self.withheld)] = np.inf
        in_order = with_values(best, -np.arange(best.nnz, dtype=float))
        return DecisionRule.named(threshold, thresholds).bounded(self.tuned_decisions, in_order)

    def scores_at(self, entries: Matrix) -> Floats:
        """The score at each entry of a sparse matrix; minus infinity where there is none."""
        if not entries.nnz:
            return np.zeros(0, np.float32)
        cells = (row_numbers(entries), entries.indices)
        if not is_sparse(self.scores):
            return self.scores[cells]
        places = with_values(self.scores, np.arange(1, self.scores.nnz + 1))[cells]
        return np.concatenate([[-np.inf], self.scores.data], dtype=np.float32)[places]

    def take(self, rows: Integers) -> "HeldOut":
        """Some of the documents, as a test set of their own."""
        truth = Truth.of(self.truth.classes, self.truth.labels[rows], self.truth.examples)
        scores, decisions = self.scores[rows], self.tuned_decisions[rows]
        return replace(self, truth=truth, scores=scores, tuned_decisions=decisions)

    def errors(self) -> tuple[Matrix, Matrix]:
        """Sparse marks on the labels that the tuned decisions miss, and on their wrong ones."""
        truth, given = self.truth.labels, self.tuned_decisions
        return truth > given, given > truth

    def scored(self, matrix: Matrix) -> Matrix:
        """The columns of the scored classes."""
        return matrix[:, np.flatnonzero(self.truth.is_scored)]


@dataclass(frozen=True)
class HeldOutReader:
    """Sets a study's files of scores beside the truth."""

    folds: Folds
    test_files: Sequence[str]  # each fold's `TestPart`

    @cached_property
    def _parts(self) -> list[Record]:
        return [load_record(path, ["classes", "training", "tested"]) for path in self.test_files]

    @property
    def trained_classes(self) -> list[list[str]]:
        """For each fold, the classes of its training part."""
        return [part["classes"] for part in self._parts]

    @property
    def training(self) -> list[Integers]:
        """For each fold, the places of its training documents in `folds`."""
        return [part["training"] for part in self._parts]

    @property
    def tested(self) -> list[Integers]:
        """For each fold, the places of its test documents in `folds`."""
        return [part["tested"] for part in self._parts]

    def drawing(self, seed: int) -> Drawing:
        """For the test documents, fold after fold."""
        tested, trained = (np.array(list(map(len, own))) for own in (self.tested, self.training))
        units = self.folds.units[np.concatenate(self.tested)]
        fold_of = np.repeat(np.arange(len(tested)), tested)
        return Drawing(units, fold_of, seed, float(tested.sum() / trained.sum()))

    @cached_property
    def _truths(self) -> list[Truth]:
        classes = list(self.folds.statuses)
        labels = sparse_labels(self.folds.labels, classes)
        is_scored = np.array([status == SCORED for status in self.folds.statuses.values()])
        parts = zip(self.tested, self.training, strict=True)
        return [Truth(classes, labels[t], is_scored, labels[u].sum(axis=0)) for t, u in parts]

    @cached_property
    def _trained_columns(self) -> list[Integers]:
        return list(map(Truth.columns_of, self._truths, self.trained_classes))

    def read(self, representation: str, learner: str, files: Sequence[str]) -> Iterator[HeldOut]:
        """From each fold's file of `FoldScores`."""
        return (self._read(representation, learner, *each) for each in enumerate(files))

    def _read(self, representation: str, learner: str, fold: int, file: str) -> HeldOut:
        keys = ["scores", "tuned_decisions", "dimensions", "classes", "thresholds"]
        stored = load_scores(file, learner, keys)
        truth, columns = self._truths[fold], self._trained_columns[fold]
        if own := stored["classes"]:
            truth = truth.including(own)
            columns = truth.columns_of(own)
        width, tuned = len(truth.classes), csr_array(stored["tuned_decisions"], dtype=bool)
        tuned.eliminate_zeros()
        scores, tuned = placed(stored["scores"], columns, width), placed(tuned, columns, width)
        withheld = columns[np.flatnonzero(np.isinf(stored["thresholds"]))].tolist()
        dimensions = stored["dimensions"]
        return HeldOut(representation, learner, fold, truth, scores, tuned, dimensions, withheld)


def placed(matrix: Matrix, columns: Integers, width: int) -> Matrix:
    """The matrix's columns at the given places of a wider one."""
    shape = (matrix.shape[0], width)
    if is_sparse(matrix):
        moved = csr_array((matrix.data, columns[matrix.indices], matrix.indptr), shape)
        return moved if moved.has_sorted_indices else moved.sorted_indices()
    wide = np.full(shape, -np.inf, np.float32)
    wide[:, columns] = matrix
    return wide
