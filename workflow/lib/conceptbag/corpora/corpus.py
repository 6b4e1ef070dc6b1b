"""The stored corpus: one parquet file, the same for every format."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import pyarrow as pa
import pyarrow.parquet as pq

from conceptbag.corpora.coders.votes import Votes

METADATA_KEY = b"conceptbag"
_NAMES = pa.list_(pa.string())
SCHEMA = pa.schema(
    [
        ("id", pa.string()),
        ("title", pa.string()),
        ("text", pa.string()),
        ("labels", _NAMES),
        ("split", pa.string()),
        ("group", pa.string()),
        ("date", pa.string()),
        ("reviewed", pa.bool_()),
        (
            "votes",
            pa.struct({"coders": _NAMES, "labels": pa.list_(_NAMES), "outcome": pa.string()}),
        ),
    ]
)


@dataclass
class Corpus:
    """Parallel lists. Labels are None when unknown, and empty for a document in no class."""

    ids: list[str]
    titles: list[str]
    texts: list[str]
    labels: list[list[str] | None]
    splits: list[str | None]
    notes: list[str]
    sha256: str
    groups: list[str | None] | None = None  # None unless the corpus has that key
    dates: list[str | None] | None = None  # likewise; in ISO 8601
    reviewed: list[bool] | None = None  # None unless some are; see `Document`
    votes: list[Votes | None] | None = None  # None unless it has coders

    @classmethod
    def of(cls, columns: Mapping[str, Any], notes: list[str], sha256: str) -> Self:
        ids, titles, texts, labels, splits = (columns[name] for name in SCHEMA.names[:5])
        groups, dates, reviewed, votes = map(columns.get, SCHEMA.names[5:])
        # If every document has been through review, none was picked.
        if not any(reviewed or ()) or (all(reviewed or ()) and None not in labels):
            reviewed = None
        votes = votes if any(votes or ()) else None
        return cls(
            ids, titles, texts, labels, splits, notes, sha256, groups, dates, reviewed, votes
        )

    def __len__(self) -> int:
        return len(self.ids)

    def full_texts(self) -> list[str]:
        """Each document with its title as the first line, which is empty if it has none."""
        return [f"{title}\n{text}" for title, text in zip(self.titles, self.texts, strict=True)]


def read_corpus(target: str | os.PathLike[str]) -> Corpus:
    with pq.ParquetFile(target) as file:
        metadata = json.loads(file.metadata.metadata[METADATA_KEY])
        columns = file.read().to_pydict()
    columns["votes"] = [own and Votes(**own) for own in columns.get("votes", ())]
    return Corpus.of(columns, metadata["notes"], metadata["sha256"])
