"""The corpus hashes and the library versions of a study."""

import json
import platform
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path

import pyarrow.parquet as pq

from conceptbag.corpora.corpus import METADATA_KEY

_PACKAGES = (
    "conceptbag",
    "snakemake",
    "numpy",
    "scipy",
    "scikit-learn",
    "numba",
    "nltk",
    "pandas",
    "pyarrow",
    "matplotlib",
    "onnxruntime",
    "sentence-transformers",
)


@dataclass(frozen=True)
class CorpusRecord:
    name: str
    documents: int
    sha256: str
    notes: list[str]  # what the reader left out or changed


def corpus_record(path: Path) -> CorpusRecord:
    metadata = pq.read_metadata(path)
    stored = json.loads(metadata.metadata[METADATA_KEY])
    return CorpusRecord(path.stem, metadata.num_rows, stored["sha256"], stored["notes"])


def versions() -> dict[str, str]:
    installed = {name: found.version for name in _PACKAGES for found in distributions(name=name)}
    return {"Python": platform.python_version()} | installed
