"""The bag of terms of a training part: its vocabulary, counts and weights."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Floats, Integers, Matrix
from conceptbag.artifacts import Artifact
from conceptbag.errors import InputError
from conceptbag.io import layout
from conceptbag.represent.steps import Fitted, Step
from conceptbag.represent.weighting import inverse_document_frequency, tf_idf
from conceptbag.settings.terms import Terms
from conceptbag.splitting.documents import NO_DOCUMENTS, Documents
from conceptbag.splitting.parts import Size, TrainingPart
from conceptbag.text.terms import (
    Sequences,
    count_terms,
    document_frequencies,
    index_of,
    places_in,
)


@dataclass(frozen=True)
class Bag(Artifact):
    """Terms, with a row for each document that they were fitted on. Labelled ones come first."""

    vocabulary: list[str]
    idf: Floats
    counts: Matrix
    weights: Matrix
    labelled: int
    token_ids: Integers  # the rows as runs of terms, when terms are single words
    token_offsets: Integers

    def rows(self, weighting: str) -> Matrix:
        """The labelled documents' counts or weights."""
        return self.all_rows(weighting)[: self.labelled]

    def all_rows(self, weighting: str) -> Matrix:
        return self.counts if weighting == "counts" else self.weights

    def rows_of(self, documents: Sequences, terms: Terms, weighting: str) -> Matrix:
        """Other documents' counts or weights. Terms outside the vocabulary are passed over."""
        names, counts = count_terms(documents, terms)
        columns = places_in(index_of(self.vocabulary), names)
        known = np.flatnonzero(columns >= 0)
        counts = counts[:, known]
        entries = (counts.data, columns[known][counts.indices], counts.indptr)
        counts = csr_array(entries, (len(documents), len(self.vocabulary))).sorted_indices()
        return counts if weighting == "counts" else tf_idf(counts, self.idf)

    @property
    def sequences(self) -> Sequences:
        return Sequences(self.vocabulary, self.token_ids, self.token_offsets)


def fit_bag(
    documents: Sequences, terms: Terms, min_documents: int, labelled: int | None = None
) -> Bag:
    """Keep the terms that enough of the documents have, in alphabetical order."""
    names, counts = count_terms(documents, terms, min_documents)
    frequencies = document_frequencies(counts)
    frequent = np.flatnonzero(frequencies >= min_documents)
    if not len(documents.ids):
        raise InputError("The texts have only numbers, signs or stop words, so there are no terms.")
    if not len(frequent):
        raise InputError(
            f"No term occurs in {min_documents} or more of the {len(documents):,} training "
            "documents. Lower min_documents, or use char_ngrams for a script with no spaces."
        )
    columns = sorted(frequent.tolist(), key=names.__getitem__)
    vocabulary = [names[column] for column in columns]
    counts = counts[:, columns].sorted_indices()
    idf = inverse_document_frequency(frequencies[columns], len(documents))
    runs = (documents if terms == Terms() else Sequences.of([])).restricted_to(vocabulary)
    labelled = len(documents) if labelled is None else labelled
    return Bag(vocabulary, idf, counts, tf_idf(counts, idf), labelled, runs.ids, runs.offsets)


@dataclass(frozen=True)
class BagStep(Step[Bag]):
    """Fit a fold's vocabulary and idf, and weight its training documents."""

    rule = "weight_words"
    file = layout.BAG
    result = Bag

    terms: Terms = Terms()
    prebuild: bool = False  # learn from the unlabelled documents too

    @property
    def name(self) -> str:
        return "bow" + self.suffix

    @property
    def suffix(self) -> str:
        words = f"-w{self.terms.word_ngrams}" if self.terms.word_ngrams > 1 else ""
        characters = f"-c{self.terms.char_ngrams}" if self.terms.char_ngrams else ""
        return words + characters + ("-pre" if self.prebuild else "")

    def documents(self, part: TrainingPart) -> Documents:
        """The documents that the bag is fitted on, in the order of its rows."""
        if self.prebuild and not (len(part.unlabelled) or part.withheld):
            raise InputError(
                "prebuild: true needs unlabelled texts, and there are none. Add rows with no "
                "label to the corpus, or name another corpus in the study's prebuild_from."
            )
        unlabelled = part.unlabelled if self.prebuild else NO_DOCUMENTS
        return Documents.joined(part.documents, part.test_texts, unlabelled)

    def fit(self, fitted: Fitted) -> Bag:
        part = fitted.part
        stems = self.documents(part).stems
        return fit_bag(stems, self.terms, part.min_documents, len(part.documents))

    def stored_bytes(self, size: Size) -> float:
        texts = 1 + self.prebuild * size.unlabelled / size.documents
        terms_a_word = 10 if self.terms.char_ngrams else self.terms.word_ngrams
        return 8 * texts * size.occurrences * terms_a_word
