"""The tokens artifact: a study's documents as lists of stems."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from conceptbag.arrays.matrices import Integers
from conceptbag.corpora.ties import NO_TIES, Ties
from conceptbag.io.storage import PathLike, atomic_path
from conceptbag.text.terms import Sequences

_METADATA_KEY = b"conceptbag"
_METADATA_FIELDS = ("counts", "class_sizes", "tokenizer")


@dataclass(frozen=True)
class Tokens:
    rows: Integers  # each document's row in the corpus
    ids: list[str]
    labels: list[list[str] | None]
    splits: list[str | None]
    groups: Integers  # texts that the models cannot tell apart share a number
    sequences: Sequences
    counts: dict[str, int]
    class_sizes: dict[str, int]
    tokenizer: dict[str, Any]
    ties: Ties = NO_TIES

    @property
    def unlabelled(self) -> Integers:
        """The rows of the unlabelled documents to learn from, without any test documents."""
        marks = zip(self.labels, self.splits, strict=True)
        return np.flatnonzero([labels is None and split != "test" for labels, split in marks])

    def save(self, path: PathLike) -> None:
        words = pa.array(self.sequences.words, pa.large_string()).take(self.sequences.ids)
        columns = {
            "row": self.rows,
            "id": pa.array(self.ids, pa.string()),
            "labels": pa.array(self.labels, pa.list_(pa.string())),
            "split": pa.array(self.splits, pa.string()),
            "group": self.groups,
            "tokens": pa.LargeListArray.from_arrays(self.sequences.offsets, words),
        }
        columns |= self.ties.columns()
        metadata = json.dumps({name: getattr(self, name) for name in _METADATA_FIELDS})
        with atomic_path(path) as scratch:
            pq.write_table(pa.table(columns, metadata={_METADATA_KEY: metadata}), scratch)

    @classmethod
    def load(cls, path: PathLike) -> "Tokens":
        table = pq.ParquetFile(path).read()
        tokens = table["tokens"].combine_chunks()
        words = tokens.flatten().dictionary_encode()
        # Going through DLPack spares the import of pandas that `to_numpy` makes.
        ids = np.asarray(np.from_dlpack(words.indices), np.int32)
        offsets = np.asarray(np.from_dlpack(tokens.offsets), np.int64)
        return cls(
            rows=np.array(table["row"].to_pylist()),
            ids=table["id"].to_pylist(),
            labels=table["labels"].to_pylist(),
            splits=table["split"].to_pylist(),
            groups=np.array(table["group"].to_pylist()),
            sequences=Sequences(words.dictionary.to_pylist(), ids, offsets),
            ties=Ties.in_table(table),
            **read_description(path),
        )


def read_corpus_rows(path: PathLike) -> Integers:
    """Each document's row in the corpus."""
    return np.array(pq.ParquetFile(path).read(["row"])["row"].to_pylist())


def read_description(path: PathLike) -> dict[str, Any]:
    """The counts, class sizes and tokenizer, without reading the documents."""
    return json.loads(pq.read_schema(path).metadata[_METADATA_KEY])
