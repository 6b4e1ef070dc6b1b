"""How large a study's matrices are, and so what its jobs need and whether they are allowed."""

from collections.abc import Iterable

from conceptbag.limits import MAX_DENSE_CLASSES, MAX_GRAM_DOCUMENTS, MAX_UNLABELLED_TEXTS
from conceptbag.plan.class_limit import ClassLimit
from conceptbag.represent.representation import BATCH_BYTES, Representation
from conceptbag.settings.learner import Learner
from conceptbag.splitting.parts import Size

BASE_BYTES = 400e6  # Python and the libraries
_SHORTLIST = 100  # classes a document
_TREE_WEIGHTS_A_LABEL = 50  # that a label tree keeps on sparse features


class FoldSize(Size):
    """The counts of a fold, with the bytes on disk and in memory that follow from them."""

    @property
    def has_many_classes(self) -> bool:
        return self.classes > MAX_DENSE_CLASSES

    @property
    def _label_bytes(self) -> float:
        """The labels and the classes as Python's texts."""
        return 100 * self.labels + 500 * self.classes

    @property
    def parts_bytes(self) -> float:
        """A fold's training and test parts, which hold the texts and their stems."""
        return 20 * self.occurrences * (1 + self.unlabelled / max(1, self.documents))

    @property
    def scores_bytes(self) -> float:
        """One candidate's scores and decisions."""
        if self.has_many_classes:
            return 15 * (self.documents * _SHORTLIST + self.labels)
        return 10 * self.documents * self.classes

    def model_bytes(self, r: Representation, learner: Learner) -> float:
        own = r.footprint(self)
        weights = self.classes * own.columns
        if not learner.takes_many_classes:
            return 4 * weights
        return 8 * (min(weights, _TREE_WEIGHTS_A_LABEL * self.labels) if own.is_sparse else weights)

    @property
    def auto_model_bytes(self) -> float:
        if self.has_many_classes:
            return 600 * self.labels + 20 * self.occurrences + 500 * self.classes
        return min(150 * self.terms * max(self.classes, 20), 1.5e9)

    def representing_memory(self, r: Representation) -> float:
        """The most that any job on the way from tokens to features holds."""
        own = r.footprint(self)
        return BASE_BYTES + own.working_bytes + 3 * own.features_bytes + self._label_bytes

    def learning_memory(self, r: Representation, learner: Learner) -> float:
        own = r.footprint(self)
        if learner.takes_many_classes:
            held = 4 * own.features_bytes + 4 * self.model_bytes(r, learner)
        else:
            gram = 8 * self.training**2 * (self.training <= MAX_GRAM_DOCUMENTS)
            held = own.matrices * (5 * own.features_bytes + gram)
        return BASE_BYTES + held + 3 * self.scores_bytes

    def candidate_memory(self, r: Representation, learners: Iterable[Learner]) -> float:
        """Enough for any job of a representation with these learners."""
        return max(self.representing_memory(r), *(self.learning_memory(r, own) for own in learners))

    @property
    def auto_memory(self) -> float:
        vocabularies = 400 * min(self.occurrences, 2e6)
        pool = min(self.unlabelled, MAX_UNLABELLED_TEXTS)
        length = self.unlabelled_length or self.occurrences / max(1, self.documents)
        rows = 250.0 * (self.occurrences + pool * length) + BATCH_BYTES * bool(pool)
        if self.has_many_classes:  # the ranker holds many figures for each shortlisted class
            rows += 25 * self.scores_bytes
        return BASE_BYTES + vocabularies + rows + 3 * self.auto_model_bytes + 4 * self.scores_bytes

    @property
    def table_memory(self) -> float:
        """A table's job, or the report's, holds a few of its many inputs at a time."""
        names = 4 * self._label_bytes
        return BASE_BYTES + BATCH_BYTES + 60 * self.occurrences + 10 * self.scores_bytes + names

    def check_limits(
        self, representations: Iterable[Representation], learners: Iterable[Learner]
    ) -> None:
        """Refuse what is sure to be past a limit, before anything is fitted."""
        from conceptbag.learn.svm.trainer import check_gram_size

        representations, learners = list(representations), list(learners)
        ClassLimit.of(representations, learners).check(self.classes)
        for learner in learners:
            check_gram_size(learner, self.training)
        for r in representations:
            r.check_size(self)
