"""A corpus's file and settings as a reader gets them, with a tally of what it leaves out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Self

from conceptbag.corpora.kept import KeptCells
from conceptbag.corpora.raw.pipe import Pipe
from conceptbag.settings.corpus import ARCHIVE_FORMATS, CorpusSettings

_MOST_LISTED = 30


@dataclass
class ReaderInput:
    settings: CorpusSettings
    path: Path | None  # None is standard input. Of several, the first.
    name: str | None = None  # The corpus's key in the config; None on the command line.
    mesh_tree: Path | None = None
    keep_all: bool = False  # For prediction: every record is a document, and needs no labels.
    records: int = 0  # Before any filter, to check a public archive by.
    tally: Counter[str] = field(default_factory=Counter)
    remarks: list[str] = field(default_factory=list)
    vocabulary: Path | None = None
    has_keys: bool = True  # False for a vocabulary's file, which the corpus's keys do not concern.
    pipe: Pipe | None = None  # Standard input, if it is to be answered as it comes.
    kept: KeptCells = field(default_factory=KeptCells)
    corrections: Sequence[Path] = ()
    may_lack_classes: bool = False  # So `rename` and `exclude` may name one that is not there.
    has_id_column: bool = False  # Known once a table's header is read.
    may_have_guesses: bool = False  # Likewise: a table may be a sheet of `predict`.
    may_have_coders: bool = False  # Known once the first document is read.
    is_glance: bool = False  # The first records are wanted at once, even if later ones revise them.
    more_paths: Sequence[Path] = ()
    member: IO[bytes] | None = None  # The open file, if `path` is inside a folder or an archive.
    shown_as: str | None = None  # What messages call it, if its name would not tell it apart.
    first_number: int = 1  # The id of the first document, if they have no ids of their own.
    spellings: dict[str, str] = field(default_factory=dict)  # Each class's, for all its files.
    file_coders: set[str] = field(default_factory=set)  # The files that stand in for a coder.

    @property
    def source(self) -> str:
        """What messages call the input."""
        if self.path is None:
            return "Standard input"
        return self.shown_as or and_more(self.path.name or str(self.path), len(self.more_paths))

    @property
    def can_be_reread(self) -> bool:
        """A pipe cannot."""
        return self.member is not None or (self.path is not None and self.path.is_file())

    def each_path(self) -> Iterator[Self]:
        """One for each of several paths. They share the tally and the remarks."""
        if not self.more_paths:
            yield self
            return
        for path in (self.file, *self.more_paths):
            yield replace(self, path=path, more_paths=(), shown_as=str(path))

    def unnoted(self) -> Self:
        """For another pass over the same files, which must not be counted twice."""
        return replace(self, tally=Counter(), remarks=[])

    @property
    def file(self) -> Path:
        assert self.path is not None, "only tables come from standard input"
        return self.path

    @property
    def encoding(self) -> str:
        name = self.path.name if self.path else None
        is_public = name in ARCHIVE_FORMATS or self.settings.format == "reuters"
        return self.settings.encoding or ("latin-1" if is_public else "utf-8")

    def key(self, key: str) -> str:
        """A setting as the user would write it."""
        return setting_name(self.name, key)

    def or_set(self, key: str, value: str) -> str:
        """The end of a sentence of advice, where a setting can help."""
        return f", or set {self.key(key)} to {value}" if self.has_keys else ""

    def count(self, what: str, number: int = 1) -> None:
        self.tally[what] += number

    def notes(self) -> list[str]:
        counts = [f"{what}: {number:,}." for what, number in self.tally.items() if number]
        return counts + self.remarks


def and_more(first: object, others: int) -> str:
    """What messages call several files."""
    return f"{first} and {others:,} more" if others else str(first)


def setting_name(corpus: str | None, key: str) -> str:
    """A corpus's key as it is written in a config, or as a flag if the corpus has no name."""
    return f"corpora.{corpus}.{key}" if corpus else "--" + key.replace("_", "-")


def listing(names: Iterable[str], separator: str = ", ", most: int = _MOST_LISTED) -> str:
    """Names for a message, cut short if they are many or long."""
    names = list(names)
    shown = separator.join(shortened(name) for name in names[:most])
    hidden = len(names) - most
    return f"{shown} and {hidden:,} more" if hidden > 0 else shown


def shortened(text: str) -> str:
    return text if len(text) <= 60 else text[:57] + "..."
