"""Corpora with a few labels drawn from them, and the automatic model's figure on such a draw.

The tables need banking77.csv.gz, clinc150.csv.gz, sst2.csv.gz and goemotions.csv.gz in the corpora
folder, with the columns text, label or labels, and split.
"""

from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.shared import harness
from benchmarks.shared.indexing import Labelled, figures, read
from conceptbag.arrays.labels import classes_of, label_matrix
from conceptbag.auto.pool.selection import Unlabelled
from conceptbag.models.model import Model

_TABLE = {"text": "text", "labels": "label", "split": "split"}
SHORT: dict[str, dict[str, Any]] = {
    name: _TABLE | {"path": f"{name}.csv.gz"}
    for name in ("banking77", "clinc150", "sst2", "goemotions")
}
SHORT["goemotions"] |= {"labels": "labels", "label_separator": ";"}


def corpus(name: str, corpora_dir: Path) -> tuple[Labelled, Labelled]:
    """The training and the test documents."""
    long = harness.shipped_config("benchmarks.yaml", corpora_dir)["corpora"]
    return read((SHORT | long)[name], corpora_dir)[:2]


def draw(documents: Labelled, each: int, seed: int) -> tuple[Labelled, Labelled]:
    """So many documents of each class, and the others."""
    rng = np.random.default_rng(seed)
    is_drawn = np.zeros(len(documents.texts), bool)
    for column in label_matrix(documents.labels, classes_of(documents.labels)).T:
        is_drawn[rng.permutation(np.flatnonzero(column))[:each]] = True
    return documents.where(is_drawn), documents.where(~is_drawn)


def fit(labelled: Labelled, pool: list[str], **options: Any) -> Model:
    return labelled.fit(unlabelled=Unlabelled(pool), threads=harness.CORES, **options)


def micro_f1(model: Model, judged: Labelled, embeddings: Any = None) -> float:
    """In per cent. With one label a document, it is the accuracy."""
    scores = model.score_all(judged.texts, embeddings, harness.CORES)
    return figures(judged.truth(model.classes), scores, model.rule(scores))["micro_f1"]
