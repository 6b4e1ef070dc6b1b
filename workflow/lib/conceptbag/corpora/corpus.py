"""The stored corpus: one parquet file, the same for every format."""

import json
import os
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq

METADATA_KEY = b"conceptbag"
SCHEMA = pa.schema(
    [
        ("id", pa.string()),
        ("title", pa.string()),
        ("text", pa.string()),
        ("labels", pa.list_(pa.string())),
        ("split", pa.string()),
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

    def __len__(self) -> int:
        return len(self.ids)

    def full_texts(self) -> list[str]:
        """Each document with its title as the first line, which is empty if it has none."""
        return [f"{title}\n{text}" for title, text in zip(self.titles, self.texts, strict=True)]


def read_corpus(target: str | os.PathLike[str]) -> Corpus:
    with pq.ParquetFile(target) as file:
        metadata = json.loads(file.metadata.metadata[METADATA_KEY])
        ids, titles, texts, labels, splits = (column.to_pylist() for column in file.read().columns)
    return Corpus(ids, titles, texts, labels, splits, metadata["notes"], metadata["sha256"])
