"""Part a study's documents into each fold's training part and test part."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np

from conceptbag.arrays.labels import classes_of, sparse_labels
from conceptbag.arrays.matrices import Booleans, Integers, Matrix, by_first_appearance, is_sparse
from conceptbag.corpora.corpus import Corpus, read_corpus
from conceptbag.io.layout import ALL
from conceptbag.io.storage import PathLike
from conceptbag.limits import MAX_DENSE_CLASSES
from conceptbag.settings.study import EvaluationSettings, Preprocessing
from conceptbag.splitting.documents import NO_DOCUMENTS, Documents
from conceptbag.splitting.folds import Folds
from conceptbag.splitting.inner_folds import inner_folds
from conceptbag.splitting.parts import Size, TestPart, TrainingPart
from conceptbag.text.chosen_preprocessing import chosen_min_documents
from conceptbag.text.grouping.duplicates import text_groups
from conceptbag.text.grouping.related import find_related
from conceptbag.text.terms import document_frequencies
from conceptbag.text.tokenizer import Tokenizer
from conceptbag.text.tokens import Tokens


@dataclass(frozen=True)
class Parting:
    tokens: Tokens
    folds: Folds
    evaluation: EvaluationSettings
    seed: int
    corpora: Sequence[Corpus]  # the study's own, and then any `prebuild_from`
    name: str = ""  # of the first

    @classmethod
    def load(
        cls,
        corpus_files: Sequence[PathLike],
        tokens: PathLike,
        folds: PathLike,
        evaluation: EvaluationSettings,
        seed: int,
    ) -> "Parting":
        corpora, name = list(map(read_corpus, corpus_files)), Path(corpus_files[0]).stem
        return cls(Tokens.load(tokens), Folds.load(folds), evaluation, seed, corpora, name)

    @cached_property
    def documents(self) -> Documents:
        """One for each row of the tokens."""

        def read_texts() -> list[str]:
            texts = [text for corpus in self.corpora for text in corpus.full_texts()]
            return [texts[row] for row in self.tokens.rows]

        return Documents(self.tokens.rows, self.tokens.sequences, read_texts)

    def test_part(self, fold: str) -> TestPart:
        used, tested, _ = self.folds.sides(fold, self.evaluation, self.seed)
        classes, labels = self._labels(used)
        return TestPart(
            documents=self.documents.take(self.folds.rows[tested]),
            classes=classes,
            labels=labels[tested],
            tested=np.flatnonzero(tested),
            training=np.flatnonzero(used),
        )

    def training_part(
        self, fold: str, preprocessing: Preprocessing, test_texts: Documents = NO_DOCUMENTS
    ) -> TrainingPart:
        """`preprocessing` has the language that was chosen. `test_texts` are for fit_on: corpus."""
        folds = self.folds
        used, tested, fold_seed = folds.sides(fold, self.evaluation, self.seed)
        classes, labels = self._labels(used)
        labelled, ties = self.documents.take(folds.rows[used]), folds.ties.take(used)
        copies, related = map(by_first_appearance, self._copies_and_related(used, labelled))
        inner_fold, by_time = inner_folds(labels[used], ties, related, self.evaluation, fold_seed)
        # Folds are dealt by units. Under any other split, no test text may join two of them.
        is_dealt = self.evaluation.split in ("folds", "holdout")
        units = folds.units[used] if is_dealt else ties.units(related)
        unlabelled = self._unlabelled_beside(tested)
        documents = {
            "labelled": labelled,
            "unlabelled": self.documents.take(unlabelled),
            "test_texts": test_texts,
        }
        return TrainingPart(
            classes=classes,
            labels=labels[used],
            inner_fold=inner_fold,
            inner_by_time=by_time,
            ties=ties,
            copies=copies,
            related=related,
            units=by_first_appearance(units),
            withheld=len(self.tokens.unlabelled) - len(unlabelled),
            seed=self.seed,
            tokenizer=self.tokens.tokenizer,
            language=preprocessing.language,
            min_documents=chosen_min_documents(preprocessing.min_documents, labelled.stems),
            whole_corpus=[self.name, self.corpora[0].sha256] if fold == ALL else None,
            read=documents.__getitem__,
        )

    def _copies_and_related(self, used: Booleans, own: Documents) -> tuple[Integers, Integers]:
        """Those of the training part. By time they are found anew, so that no later text has a say.

        Drawn folds are made of these groups, and a given test part had no say in them.
        """
        if self.evaluation.split != "time" or used.all():
            return self.folds.copies[used], self.folds.kin[used]
        copies = text_groups(own.texts, Tokenizer(**self.tokens.tokenizer))
        if not self.evaluation.keep_related:
            return copies, copies
        labels = list(compress(self.folds.labels, used))
        return copies, find_related(own.texts, copies, sparse_labels(labels, classes_of(labels)))[0]

    def _labels(self, used: Booleans) -> tuple[list[str], Matrix]:
        """The classes of the training part, and every labelled document's labels among those."""
        classes = classes_of(compress(self.folds.labels, used))
        labels = sparse_labels(self.folds.labels, classes)
        return classes, labels if self.folds.has_many_classes else labels.toarray()

    def _unlabelled_beside(self, tested: Booleans) -> Integers:
        """The unlabelled rows, less those of the tested groups and those that are not earlier."""
        rows, labelled = self.tokens.unlabelled, self.folds.ties
        own, is_withheld = self.tokens.ties.take(rows), np.zeros(len(rows), bool)
        if own.groups is not None and labelled.groups is not None:
            is_withheld |= np.isin(own.groups, labelled.groups[tested])
        if own.dates is not None and labelled.dates is not None and tested.any():
            is_withheld |= own.dates >= labelled.dates[tested].min()
        return rows[~is_withheld]


def size_of(part: TrainingPart) -> Size:
    stems = part.documents.stems
    is_frequent = document_frequencies(stems.word_counts()) >= part.min_documents
    # Sparse labels mean that the corpus has many classes, even if this part has fewer.
    least_classes = is_sparse(part.labels) * (MAX_DENSE_CLASSES + 1)
    return Size(
        documents=len(stems),
        training=len(stems),
        unlabelled=len(part.unlabelled) + len(part.test_texts),
        terms=int(is_frequent.sum()),
        occurrences=int(is_frequent[stems.ids].sum()),
        classes=max(len(part.classes), least_classes),
        labels=int(part.labels.sum()),
        inner_folds=int(part.inner_fold.max(initial=0)) + 1,
        unlabelled_length=len(part.unlabelled.stems.ids) // max(1, len(part.unlabelled)),
    )
