"""Every document's held-out scores for every candidate, as one parquet file."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import Integers, Matrix, batches, is_sparse, with_values
from conceptbag.arrays.shortlists import row_numbers, values_at
from conceptbag.evaluate.held_out import HeldOut
from conceptbag.evaluate.study.results import Results
from conceptbag.evaluate.study.writing import Writer
from conceptbag.io.storage import PathLike, atomic_path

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
_CELLS_A_ROW = 32  # what a row takes in memory


def predictions_table(results: Results) -> Writer:
    return partial(_write, results)


def _write(results: Results, path: PathLike) -> None:
    """A row group holds one candidate and fold, so a filter on those reads little."""
    with (
        atomic_path(path) as scratch,
        pq.ParquetWriter(scratch, _SCHEMA, compression="zstd") as writer,
    ):
        reader = results.reader
        for result in results.all_held_out():
            ids = [reader.folds.ids[row] for row in reader.tested[result.fold]]
            for table in _tables(result, ids):
                writer.write_table(table)


def _tables(result: HeldOut, ids: list[str]) -> Iterator[pa.Table]:
    marked = [result.truth.labels, *map(result.decisions, ("zero", "tuned", "top"))]
    documents, classes, scores, (truth, *decisions) = _cells(result, marked)
    for part in batches(len(documents), _CELLS_A_ROW):
        first = np.zeros(part.stop - part.start, np.int32)
        columns = [
            _strings([result.representation], first),
            _strings([result.learner], first),
            np.full(len(first), result.fold, np.int16),
            _strings(ids, documents[part]),
            _strings(result.truth.classes, classes[part]),
            *(values[part] for values in (truth, scores, *decisions)),
        ]
        yield pa.table(columns, schema=_SCHEMA)


def _cells(
    result: HeldOut, marked: list[Matrix]
) -> tuple[Integers, Integers, Matrix, list[Matrix]]:
    """Of a shortlist, the listed classes and the true ones. Of dense scores, all scored classes."""
    if is_sparse(result.scores):
        listed = with_values(result.scores, np.ones(result.scores.nnz, bool))
        cells = csr_array(listed + result.truth.labels)
        marks = [values_at(matrix, cells) for matrix in marked]
        return row_numbers(cells), cells.indices, result.scores_at(cells), marks
    scores, columns = result.scored(result.scores), np.flatnonzero(result.truth.is_scored)
    documents, places = (index.ravel() for index in np.indices(scores.shape, np.int32))
    marks = [matrix.toarray()[:, columns].ravel() for matrix in marked]
    return documents, columns[places], scores.ravel(), marks


def _strings(names: list[str], places: Integers) -> pa.Array:
    return pa.array(names, pa.string()).take(places)
