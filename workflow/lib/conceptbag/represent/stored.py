"""What is looked up, and not fitted: vectors, and a thesaurus. All folds share their files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from conceptbag.arrays.matrices import Booleans, Floats, Integers
from conceptbag.artifacts import Artifact, Record, load_record
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.errors import InputError
from conceptbag.io import layout
from conceptbag.represent.steps import Fitted, Need, Step
from conceptbag.splitting.documents import Documents


def short_name(model: str, alias: str | None = None) -> str:
    """The alias, or else the end of a model's name or path, fit for a file's name."""
    return re.sub(r"[^A-Za-z0-9.]+", "-", alias or model.rstrip("/").rsplit("/", 1)[-1])[:200]


@dataclass(frozen=True)
class DocumentVectors(Artifact):
    rows: Integers  # as `Documents` numbers them, in rising order
    vectors: Floats
    encoder_spec: Record | None  # of the encoder that made them

    def covers(self, documents: Documents) -> Booleans:
        return np.isin(documents.rows, self.rows)

    def of(self, documents: Documents) -> Floats:
        return self.vectors[np.searchsorted(self.rows, documents.rows)]


class StoredVectors(Need[DocumentVectors]):
    """A file for each corpus, with a row for each document. NaN stands for no vector."""

    result = DocumentVectors

    def load(self, paths: Sequence[str]) -> DocumentVectors:
        records = list(map(load_record, paths))
        if records[0]["encoder_spec"] != records[-1]["encoder_spec"]:
            raise InputError(
                f"{' and '.join(paths)} come from two revisions of the encoder. Remove both, and "
                "run again."
            )
        vectors = np.vstack([record["vectors"] for record in records])
        rows = np.flatnonzero(~np.isnan(vectors[:, 0]))
        return DocumentVectors(rows, vectors[rows], records[0]["encoder_spec"])


@dataclass(frozen=True)
class Embeddings(StoredVectors):
    """An encoder's vectors of documents. Studies share the file, so `Plan` gives its name."""

    rule = "encode_corpus"
    file = layout.EMBEDDINGS

    model: str
    alias: str
    of_prebuild_corpus: bool = False  # as well as of the study's own

    @classmethod
    def for_auto(cls, model: str) -> "Embeddings":
        """The automatic model learns from the unlabelled texts of `prebuild_from` too."""
        return cls(model, short_name(model), of_prebuild_corpus=True)

    @property
    def name(self) -> str:
        return f"{'auto' if self.of_prebuild_corpus else 'encoder'}-{self.alias}"


@dataclass(frozen=True)
class OwnVectors(StoredVectors):
    """The user's file of document vectors, in the corpus's order."""

    rule = "read_own_vectors"
    file = layout.OWN_VECTORS

    path: str
    alias: str

    @property
    def name(self) -> str:
        return f"vectors-{self.alias}"


@dataclass(frozen=True)
class TrainingVectors(Step[DocumentVectors]):
    """The training part's share of the stored vectors, so that no fit holds the test part's."""

    rule = "take_training_vectors"
    file = layout.TRAINING_VECTORS
    result = DocumentVectors
    learns = False

    stored: StoredVectors

    @property
    def name(self) -> str:
        return self.stored.name

    @property
    def needs(self) -> Sequence[StoredVectors]:
        return [self.stored]

    def fit(self, fitted: Fitted) -> DocumentVectors:
        part, whole = fitted.part, fitted[self.stored]
        rows = [each.rows for each in (part.documents, part.unlabelled, part.test_texts)]
        is_kept = np.isin(whole.rows, np.concatenate(rows))
        return DocumentVectors(whole.rows[is_kept], whole.vectors[is_kept], whole.encoder_spec)


@dataclass(frozen=True)
class WordVectors(Artifact):
    """A vector for each word. It says nothing of which documents have the word."""

    words: list[str]  # as they are written, in alphabetical order
    terms: list[str]  # of each word
    vectors: Floats  # words by dimensions
    missing: list[str]  # the terms with no such word, the most frequent first
    missing_note: str | None  # the same for a reader, if there are any


@dataclass(frozen=True)
class WordTable(Need[WordVectors]):
    """The pretrained vectors of a study's words."""

    rule = "find_word_vectors"
    file = layout.WORD_VECTORS
    result = WordVectors

    model: str  # a file of word vectors, or an encoder
    alias: str

    @property
    def name(self) -> str:
        return f"pretrained-{self.alias}"


@dataclass(frozen=True)
class Thesaurus(Need[Vocabulary]):
    """The corpus's `vocabulary`, or else its `mesh_tree`. No document has a part in it."""

    rule = "read_vocabulary"
    file = layout.VOCABULARY
    result = Vocabulary

    @property
    def name(self) -> str:
        return "vocabulary"

    @property
    def artifact(self) -> str:
        return self.file
