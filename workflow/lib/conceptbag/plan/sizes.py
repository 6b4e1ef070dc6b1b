"""How large a study's matrices are, and so what its jobs need and whether they are allowed."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self

from conceptbag.arrays.matrices import is_sparse
from conceptbag.limits import MAX_DENSE_CLASSES, MAX_GRAM_DOCUMENTS, MAX_UNLABELLED_TEXTS
from conceptbag.plan.class_limit import ClassLimit
from conceptbag.settings.learner import Learner
from conceptbag.settings.representation import Representation

BASE_BYTES = 400e6  # Python and the libraries
_BATCH_BYTES = 400e6  # of the dense blocks that a job works through
_EMBEDDING_SIZE = 384
_SHORTLIST = 100  # classes a document
_TREE_WEIGHTS_A_LABEL = 50  # that a label tree keeps on sparse features


class FoldSize(NamedTuple):
    """Terms and occurrences are those of single words, in all labelled documents."""

    documents: int
    training: int
    unlabelled: int
    terms: int
    occurrences: int
    classes: int
    inner_folds: int
    labels: int = 0  # given to all documents together

    @classmethod
    def of(cls, split: Mapping[str, Any]) -> Self:
        """From the record of a `Split`."""
        training, inner_folds = len(split["train"]), int(split["inner_fold"].max()) + 1
        documents, counts = training + len(split["test"]), _counted(split.get("counts", {}))
        labels = sum(int(split[part].sum()) for part in ("train_labels", "test_labels"))
        # Sparse labels mean that the corpus has many classes, even if this part has fewer.
        least = is_sparse(split["train_labels"]) * (MAX_DENSE_CLASSES + 1)
        classes = max(len(split["classes"]), least)
        return cls(documents, training, *counts, classes, inner_folds, labels)

    @classmethod
    def largest(cls, folds: Any, inner_folds: int = 1) -> Self:
        """From a study's `Folds`, before any is split."""
        training = max(int(folds.training(fold).sum()) for fold in range(folds.fold_of.max() + 1))
        counts, labels = _counted(folds.counts), sum(map(len, folds.labels))
        return cls(len(folds.rows), training, *counts, len(folds.statuses), inner_folds, labels)

    @property
    def has_many_classes(self) -> bool:
        return self.classes > MAX_DENSE_CLASSES

    @property
    def _label_bytes(self) -> float:
        """The labels and the classes as Python's texts."""
        return 100 * self.labels + 500 * self.classes

    def bag_bytes(self, r: Representation) -> float:
        texts = 1 + r.prebuild * self.unlabelled / self.documents
        return 8 * texts * self.occurrences * (10 if r.char_ngrams else r.word_ngrams)

    def columns(self, r: Representation) -> tuple[float, float, float]:
        """Those before any reduction, those that are stored, and those that one class sees."""
        contexts = self.training + r.prebuild * self.unlabelled
        by_kind = {
            **dict.fromkeys(("encoder", "vectors"), _EMBEDDING_SIZE),
            "boc": {"dor": contexts, "pretrained": _EMBEDDING_SIZE}.get(r.context, self.terms),
        }
        whole = max(1, by_kind.get(r.kind, self.terms))
        each = r.k or (r.xi or 1) * whole
        if not r.selects or r.scope != "local":
            return whole, each, each
        return whole, whole * (1 - (1 - min(1, each / whole)) ** self.classes), each

    def vectors_bytes(self, r: Representation) -> float:
        """A pretrained vector for each term."""
        return 4 * self.terms * _EMBEDDING_SIZE * r.is_pretrained

    def features_bytes(self, r: Representation) -> float:
        if _stays_sparse(r):
            return self.bag_bytes(r)
        projects = r.reduce in ("random", "lsi")
        return 4 * (self.documents + self.terms * projects) * self.columns(r)[1]

    @property
    def scores_bytes(self) -> float:
        """One candidate's scores and decisions."""
        if self.has_many_classes:
            return 15 * (self.documents * _SHORTLIST + self.labels)
        return 10 * self.documents * self.classes

    def model_bytes(self, r: Representation, learner: Learner) -> float:
        if not learner.takes_many_classes:
            return 4 * self.classes * self.columns(r)[2]
        weights = self.classes * self.columns(r)[2]
        if _stays_sparse(r):
            weights = min(weights, _TREE_WEIGHTS_A_LABEL * self.labels)
        return 8 * weights

    @property
    def auto_model_bytes(self) -> float:
        if self.has_many_classes:
            return 600 * self.labels + 20 * self.occurrences + 500 * self.classes
        return min(150 * self.terms * max(self.classes, 20), 1.5e9)

    def representing_memory(self, r: Representation) -> float:
        """The most that any job on the way from tokens to features holds."""
        rankings = 30 * self.classes * self.columns(r)[0] * (r.selects or r.kind == "ib")
        dense = _BATCH_BYTES * (r.kind == "boc") + 3 * self.features_bytes(r)
        dense += 8 * self.vectors_bytes(r)  # a term has several spellings
        return BASE_BYTES + 12 * self.bag_bytes(r) + rankings + dense + self._label_bytes

    def learning_memory(self, r: Representation, learner: Learner | None = None) -> float:
        if learner and learner.takes_many_classes:
            held = 4 * self.features_bytes(r) + 4 * self.model_bytes(r, learner)
            return BASE_BYTES + held + 3 * self.scores_bytes
        # Word clusters have a matrix of their own for each inner fold.
        copies = 1 + self.inner_folds * (r.kind == "ib")
        gram = 8 * self.training**2 * (self.training <= MAX_GRAM_DOCUMENTS)
        return BASE_BYTES + copies * (5 * self.features_bytes(r) + gram) + 3 * self.scores_bytes

    @property
    def auto_memory(self) -> float:
        vocabularies = 400 * min(self.occurrences, 2e6)
        pool = min(self.unlabelled, MAX_UNLABELLED_TEXTS)
        rows = 250.0 * self.occurrences * (1 + pool / self.documents) + _BATCH_BYTES * bool(pool)
        if self.has_many_classes:  # the ranker holds many figures for each shortlisted class
            rows += 25 * self.scores_bytes
        return BASE_BYTES + vocabularies + rows + 3 * self.auto_model_bytes + 4 * self.scores_bytes

    @property
    def table_memory(self) -> float:
        """A table's job, or the report's, holds a few of its many inputs at a time."""
        names = 4 * self._label_bytes
        return BASE_BYTES + _BATCH_BYTES + 60 * self.occurrences + 10 * self.scores_bytes + names

    def check_limits(
        self, representations: Iterable[Representation], learners: Iterable[Learner]
    ) -> None:
        """Refuse what is sure to be past a limit, before anything is fitted."""
        from conceptbag.learn.svm.trainer import check_gram_size
        from conceptbag.represent.features import check_features_size

        representations, learners = list(representations), list(learners)
        ClassLimit.of(representations, learners).check(self.classes)
        for learner in learners:
            check_gram_size(learner, self.training)
        for r in representations:
            is_whole_dor = (r.kind, r.context, r.reduce) == ("boc", "dor", "none")
            if is_whole_dor or r.reduce in ("random", "lsi"):  # whose columns are known already
                check_features_size(r, self.documents, round(self.columns(r)[1]))


def _stays_sparse(r: Representation) -> bool:
    return r.kind in ("bow", "ib") and r.reduce not in ("random", "lsi")


def _counted(counts: Mapping[str, int]) -> tuple[int, int, int]:
    """Zeros for a stale split with no counts, which is about to be made again."""
    return (
        counts.get("unlabelled", 0),
        counts.get("terms_after_threshold", 0),
        counts.get("occurrences_kept", 0),
    )
