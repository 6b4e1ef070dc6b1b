"""Every document's held-out score for every scored class and candidate, as one parquet file."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from conceptbag.evaluate.folds import Folds
from conceptbag.evaluate.held_out import HeldOut
from conceptbag.matrices import Integers
from conceptbag.storage import PathLike, atomic_path

_SCHEMA = pa.schema(
    {
        "representation": pa.string(),
        "learner": pa.string(),
        "fold": pa.int16(),
        "id": pa.string(),
        "class": pa.string(),
        "truth": pa.bool_(),
        "score": pa.float32(),
        "predicted_zero": pa.bool_(),
        "predicted_tuned": pa.bool_(),
        "predicted_top": pa.bool_(),
    }
)


def write_predictions(path: PathLike, results: Iterable[HeldOut], folds: Folds) -> None:
    """A row group holds one candidate and fold, so a filter on those reads little."""
    with (
        atomic_path(path) as scratch,
        pq.ParquetWriter(scratch, _SCHEMA, compression="zstd") as writer,
    ):
        for result in results:
            decisions = map(result.decisions, ("zero", "tuned", "top"))
            cells = [result.scored(m) for m in (result.truth.labels, result.scores, *decisions)]
            documents, classes = (index.ravel() for index in np.indices(cells[0].shape))
            ids = [folds.ids[row] for row in np.flatnonzero(folds.fold_of == result.fold)]
            first = np.zeros_like(documents)
            columns = [
                _strings([result.representation], first),
                _strings([result.learner], first),
                np.full(len(first), result.fold, np.int16),
                _strings(ids, documents),
                _strings(result.truth.scored_classes, classes),
                *(matrix.ravel() for matrix in cells),
            ]
            writer.write_table(pa.table(columns, schema=_SCHEMA))


def _strings(names: list[str], places: Integers) -> pa.Array:
    return pa.array(names, pa.string()).take(places)
