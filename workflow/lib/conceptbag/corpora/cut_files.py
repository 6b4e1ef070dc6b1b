"""A large file's documents, stored so that a job can read its own piece and no other.

No job could begin in the middle of the file itself. A line break may be inside a CSV cell, gzip has
no index, and a document with no id is numbered by those before it. So one job reads all of it.
"""

from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from conceptbag.corpora.document import Document
from conceptbag.io.storage import PathLike, atomic_path

_SCHEMA = pa.schema(dict.fromkeys(("id", "title", "text"), pa.string()))


def write_cut_file(path: PathLike, batches: Iterable[list[Document]]) -> None:
    """Each batch becomes a row group, which can be read by itself."""
    options = {"compression": "zstd", "use_dictionary": False, "write_statistics": False}
    with atomic_path(path) as scratch, pq.ParquetWriter(scratch, _SCHEMA, **options) as writer:
        for batch in batches:
            columns = {name: [getattr(each, name) for each in batch] for name in _SCHEMA.names}
            writer.write_table(pa.table(columns, _SCHEMA))


def read_piece(path: PathLike, number: int, count: int) -> Iterator[Document]:
    """The `number`th, from 1, of `count` runs of documents of equal length."""
    with pq.ParquetFile(path) as file:
        start, stop = (file.metadata.num_rows * own // count for own in (number - 1, number))
        first = 0  # the row group's first row
        for group in range(file.num_row_groups):
            end = first + file.metadata.row_group(group).num_rows
            if first < stop and start < end:
                rows = file.read_row_group(group, use_threads=False)
                columns = rows[max(0, start - first) : stop - first].to_pydict()
                yield from map(Document, *columns.values())
            first = end
