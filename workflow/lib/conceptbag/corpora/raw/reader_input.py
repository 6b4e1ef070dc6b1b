"""A corpus's file and settings as a reader gets them, with a tally of what it leaves out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from conceptbag.corpora.kept import KeptCells
from conceptbag.corpora.raw.pipe import Pipe
from conceptbag.settings.corpus import ARCHIVE_FORMATS, CorpusSettings

_MOST_LISTED = 30


@dataclass
class ReaderInput:
    settings: CorpusSettings
    path: Path | None  # None is standard input.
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
    has_id_column: bool = False  # Known once a table's header is read.
    has_guesses: bool = False  # Likewise: the table is a sheet of `predict`.
    is_glance: bool = False  # The first records are wanted at once, even if later ones revise them.

    @property
    def source(self) -> str:
        """What messages call the input."""
        return "Standard input" if self.path is None else self.path.name or str(self.path)

    @property
    def file(self) -> Path:
        assert self.path is not None, "only tables come from standard input"
        return self.path

    @property
    def encoding(self) -> str:
        is_public = self.source in ARCHIVE_FORMATS or self.settings.format == "reuters"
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
