"""Some of a study's documents, without their labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from conceptbag.arrays.matrices import Integers
from conceptbag.artifacts import Record, load_record
from conceptbag.io.storage import PathLike
from conceptbag.text.terms import Sequences


@dataclass(frozen=True)
class Documents:
    rows: Integers  # in the study's corpus; the rows of a `prebuild_from` corpus follow its own
    stems: Sequences
    read_texts: Callable[[], list[str]]  # most jobs need only the stems

    @cached_property
    def texts(self) -> list[str]:
        return self.read_texts()

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, places: Integers) -> "Documents":
        return Documents(
            self.rows[places], self.stems.take(places), lambda: [self.texts[at] for at in places]
        )

    @classmethod
    def joined(cls, *parts: "Documents") -> "Documents":
        first, *others = [part for part in parts if len(part)] or parts[:1]
        if not others:
            return first
        return cls(
            np.concatenate([part.rows for part in parts]),
            Sequences.joined([part.stems for part in parts]),
            lambda: list(chain.from_iterable(part.texts for part in parts)),
        )

    def records(self, name: str) -> Record:
        """The entries that `load` finds by this name.

        The stems are numbered anew, so the bytes do not depend on any other document.
        """
        stems = self.stems.compacted()
        stems = stems.restricted_to(sorted(stems.words))
        numbers = {"rows": self.rows, "ids": stems.ids, "offsets": stems.offsets}
        return {
            name: numbers | {"words": _packed(stems.words)},
            f"{name}_texts": _packed(self.texts),
        }

    @classmethod
    def load(cls, path: PathLike, name: str) -> "Documents":
        def read(key: str) -> Record:
            return load_record(path, [key])[key]

        own = read(name)
        stems = Sequences(_unpacked(own["words"]), own["ids"], own["offsets"])
        return cls(own["rows"], stems, lambda: _unpacked(read(f"{name}_texts")))


NO_DOCUMENTS = Documents(np.zeros(0, int), Sequences.of([]), list)


def _packed(texts: Sequence[str]) -> Record:
    """As arrays, which are read only when asked for. A record's other values are read always."""
    encoded = [text.encode() for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)])
    return {"bytes": np.frombuffer(b"".join(encoded), np.uint8), "offsets": offsets}


def _unpacked(record: Record) -> list[str]:
    data = record["bytes"].data
    return [str(data[start:end], "utf-8") for start, end in pairwise(record["offsets"].tolist())]
