"""The two parts of a fold. What fits gets the training part, and only scoring gets the other."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from typing import NamedTuple

from conceptbag.arrays.matrices import Integers, Matrix
from conceptbag.artifacts import Record, load_record, save_record
from conceptbag.corpora.ties import NO_TIES, Ties
from conceptbag.io.storage import PathLike
from conceptbag.splitting.documents import NO_DOCUMENTS, Documents

DOCUMENT_SETS = ("labelled", "unlabelled", "test_texts")


class Size(NamedTuple):
    """The counts by which a job's memory is foreseen."""

    documents: int  # labelled ones
    training: int  # those of them that are learned from
    unlabelled: int
    terms: int  # single words that are frequent enough
    occurrences: int  # of those terms
    classes: int
    labels: int  # given to all documents together
    inner_folds: int = 1
    unlabelled_length: int = 0  # the mean occurrences in such a document; 0 if it was not counted


@dataclass(frozen=True)
class TrainingPart:
    """All that may be learned from. Each array has an entry for each labelled document."""

    classes: list[str]  # those that its documents have
    labels: Matrix  # documents by classes; sparse if the corpus has more than MAX_DENSE_CLASSES
    inner_fold: Integers  # the inner fold that holds the document out, or NEVER_HELD_OUT
    inner_by_time: bool = False  # an inner fold then learns from earlier documents only
    ties: Ties = NO_TIES
    copies: Integers | None = None  # shared by texts with the same terms
    related: Integers | None = None  # shared by copies, and within a thread or the like
    units: Integers | None = None  # shared by what stays together: related texts, and a group
    withheld: int = 0  # unlabelled documents of the test part's groups or time, which it lacks
    seed: int = 0
    tokenizer: Record = field(default_factory=dict)
    language: str = "none"
    min_documents: int = 1
    # The corpus's name and hash, if this is all of it. A model of it is then handed over.
    whole_corpus: list[str] | None = None
    read: Callable[[str], Documents] = lambda name: NO_DOCUMENTS  # each of DOCUMENT_SETS

    @cached_property
    def documents(self) -> Documents:
        return self.read("labelled")

    @cached_property
    def unlabelled(self) -> Documents:
        return self.read("unlabelled")

    @cached_property
    def test_texts(self) -> Documents:
        """Empty unless the study asks for `fit_on: corpus`."""
        return self.read("test_texts")

    @property
    def inner_dates(self) -> Integers | None:
        return self.ties.dates if self.inner_by_time else None

    def save(self, path: PathLike, size: Size) -> None:
        record = {name: getattr(self, name) for name in _STORED} | {"size": size}
        for name in DOCUMENT_SETS:
            record |= self.read(name).records(name)
        save_record(path, record)

    @classmethod
    def load(cls, path: PathLike) -> "TrainingPart":
        """The documents are read when they are first used."""
        record = load_record(path, _STORED)
        record["ties"] = Ties(*record["ties"])
        return cls(**record, read=partial(Documents.load, path))


_STORED = [each.name for each in fields(TrainingPart) if each.name != "read"]


@dataclass(frozen=True)
class TestPart:
    """The documents that a fold's models are scored on."""

    documents: Documents
    classes: list[str]  # those of the training part
    labels: Matrix  # documents by those classes
    tested: Integers  # its documents' places in the study's `Folds`
    training: Integers  # the places there of the training part's documents

    def save(self, path: PathLike, size: Size) -> None:
        record = {each.name: getattr(self, each.name) for each in fields(self)}
        save_record(path, record | self.documents.records("documents") | {"size": size})

    @classmethod
    def load(cls, path: PathLike) -> "TestPart":
        record = load_record(path, ["classes", "labels", "tested", "training"])
        return cls(Documents.load(path, "documents"), **record)
