"""The bag of words of one fold: its vocabulary, counts and weights."""

from dataclasses import dataclass

import numpy as np

from conceptbag.arrays.matrices import Floats, Integers, Matrix
from conceptbag.artifacts import Artifact
from conceptbag.errors import InputError
from conceptbag.represent.weighting import inverse_document_frequency, tf_idf
from conceptbag.settings.representation import Terms
from conceptbag.splitting.stratified import Split
from conceptbag.text.terms import Sequences, count_terms, document_frequencies


@dataclass(frozen=True)
class Bag(Artifact):
    """Rows are the training documents, the test documents, then any unlabelled ones."""

    vocabulary: list[str]
    idf: Floats
    counts: Matrix
    weights: Matrix
    fitted: Integers  # the rows that the vocabulary, idf and concept vectors come from
    labelled: int  # how many rows are training or test documents
    token_ids: Integers  # the fitted rows as runs of terms, when terms are single words
    token_offsets: Integers

    def rows(self, weighting: str | None) -> Matrix:
        """The training and test documents."""
        return self.all_rows(weighting)[: self.labelled]

    def all_rows(self, weighting: str | None) -> Matrix:
        return self.counts if weighting == "counts" else self.weights

    @property
    def sequences(self) -> Sequences:
        return Sequences(self.vocabulary, self.token_ids, self.token_offsets)


def fit_bag(
    documents: Sequences,
    terms: Terms,
    min_documents: int,
    fitted: Integers | None = None,
    labelled: int | None = None,
) -> Bag:
    """Keep the terms that enough of the fitted documents have, in alphabetical order."""
    fitted = np.arange(len(documents)) if fitted is None else fitted
    names, counts = count_terms(documents, terms, min_documents)
    frequencies = document_frequencies(counts[fitted])
    frequent = np.flatnonzero(frequencies >= min_documents)
    if not len(documents.ids):
        raise InputError("The texts have only numbers, signs or stop words, so there are no terms.")
    if not len(frequent):
        raise InputError(
            f"No term occurs in {min_documents} or more of the {len(fitted):,} training documents. "
            "Lower min_documents, or use char_ngrams for a script with no spaces."
        )
    columns = sorted(frequent.tolist(), key=names.__getitem__)
    vocabulary = [names[column] for column in columns]
    counts = counts[:, columns].sorted_indices()
    idf = inverse_document_frequency(frequencies[columns], len(fitted))
    runs = documents.take(fitted if terms == Terms() else fitted[:0]).restricted_to(vocabulary)
    labelled = len(documents) if labelled is None else labelled
    return Bag(
        vocabulary, idf, counts, tf_idf(counts, idf), fitted, labelled, runs.ids, runs.offsets
    )


def fold_rows(split: Split, prebuild_rows: Integers | None) -> Integers:
    """Which of the study's documents the rows of a fold's bag are."""
    extra = split.test[:0] if prebuild_rows is None else split.may_see(prebuild_rows)
    return np.concatenate([split.train, split.test, extra])


def fit_fold_bag(
    documents: Sequences,
    split: Split,
    prebuild_rows: Integers | None,
    terms: Terms,
    min_documents: int,
    fit_on: str,
) -> Bag:
    """Fit on the training part, with the pre-building texts if there are any."""
    if prebuild_rows is not None and not len(prebuild_rows):
        raise InputError(
            "prebuild: true needs unlabelled texts, and there are none. Add rows with no label to "
            "the corpus, or name another corpus in the study's prebuild_from."
        )
    rows = fold_rows(split, prebuild_rows)
    labelled = len(split.train) + len(split.test)
    fitted = np.arange(len(rows))
    if fit_on != "corpus":
        fitted = np.delete(fitted, np.s_[len(split.train) : labelled])
    return fit_bag(documents.take(rows), terms, min_documents, fitted, labelled)
