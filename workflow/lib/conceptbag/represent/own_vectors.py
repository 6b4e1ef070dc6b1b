"""Document vectors that were made elsewhere, matched to a corpus by their ids."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from conceptbag.arrays.matrices import Floats, check_dense_size
from conceptbag.corpora.raw.reader_input import ReaderInput, listing, shortened
from conceptbag.corpora.readers.table import data_rows
from conceptbag.corpora.tables.formats import open_table
from conceptbag.corpora.tables.table import cell_text, column_key
from conceptbag.errors import InputError
from conceptbag.io.spreadsheets import as_written
from conceptbag.settings.corpus import CorpusSettings

# An index that pandas has left, and columns that would give the class away.
_NO_DIMENSIONS = {"", "id", "index", "unnamed: 0", "index level 0", "text", "title", "split"}
_NO_DIMENSIONS |= {"label", "labels", "class", "target"}
_LIST = re.compile(r"\s*[\[({]?([^\[\](){}]*)[\])}]?\s*")


class MatchedVectors(NamedTuple):
    vectors: Floats  # a row for each document of the corpus; NaN where the file has none
    unused: int  # of the file's vectors


def read_own_vectors(path: Path, ids: Sequence[str], needed: Sequence[str]) -> MatchedVectors:
    """`ids` are the corpus's, and `needed` those that a study scores."""
    row_of, uses = {name: row for row, name in enumerate(ids)}, Counter[str]()
    vectors: Any = None
    for name, cells in _arrays(path) if path.suffix.lower() == ".npz" else _table_rows(path):
        vector = _numbers(cells, name, path.name)
        if vectors is None:
            check_dense_size(len(ids), len(vector), f"Give {path.name} shorter vectors.")
            vectors = np.full((len(ids), len(vector)), np.nan, np.float32)
        if len(vector) != vectors.shape[1]:
            raise InputError(
                f'The vector of "{shortened(name)}" in {path.name} has {len(vector):,} numbers, '
                f"but the first has {vectors.shape[1]:,}."
            )
        name = name if name in row_of else as_written(name)
        uses[name] += 1
        if name in row_of:
            vectors[row_of[name]] = vector
    faults = []
    if repeated := [name for name, count in uses.items() if count > 1]:
        faults.append(f"Ids that it has more than once ({len(repeated):,}): {_some(repeated)}.")
    if missing := [name for name in needed if name not in uses]:
        faults.append(f"Ids that it lacks ({len(missing):,} of {len(needed):,}): {_some(missing)}.")
    unused = [name for name in uses if name not in row_of]
    if missing and unused:
        faults.append(f"Its ids that the corpus lacks ({len(unused):,}): {_some(unused)}.")
    if faults:
        lead = f"{path.name} needs one vector for each labelled document."
        raise InputError(" ".join([lead, *faults]))
    return MatchedVectors(vectors, len(unused))


def _some(ids: Sequence[str]) -> str:
    return listing(ids, most=10)


def _arrays(path: Path) -> Iterator[tuple[str, Any]]:
    try:
        with np.load(path, allow_pickle=False) as stored:
            ids, vectors = stored["ids"].tolist(), stored["vectors"]
        yield from zip(map(cell_text, ids), vectors, strict=True)
    except (ValueError, KeyError, TypeError, EOFError, BadZipFile):
        raise InputError(
            f"{path.name} needs the arrays ids and vectors, equally long and with no objects."
        ) from None


def _table_rows(path: Path) -> Iterator[tuple[str, Any]]:
    """The vector is the column of that name, or the one column of lists, or all other columns."""
    # Wanting a column that no file has makes every column be read, and the id finds the header.
    settings = CorpusSettings.model_validate({"text": ["id", "\0"]})
    reader_input = ReaderInput(settings, path, has_keys=False)
    with open_table(reader_input) as table:
        keys = [column_key(name).strip() for name in table.columns]
        if "id" not in keys or len(keys) < 2:
            raise InputError(
                f'{path.name} needs a column "id", and the vectors in one column or in a column '
                f"for each number. Its columns are: {listing(table.columns, most=10)}."
            )
        own = [at for at, key in enumerate(keys) if key not in _NO_DIMENSIONS]
        named = [at for at in own if keys[at] in ("vector", "vectors", "embedding", "embeddings")]
        for _, cells in data_rows(table, reader_input):
            named = named or [at for at in own if isinstance(cells[at], list)]
            own = named if len(named) == 1 else own
            vector = cells[own[0]] if len(own) == 1 else [cells[at] for at in own]
            yield cell_text(cells[keys.index("id")]).strip(), vector


def _numbers(cells: Any, name: str, source: str) -> Floats:
    if isinstance(cells, str) and (printed := _LIST.fullmatch(cells)):
        cells = printed[1].replace(",", " ").split()
    elif isinstance(cells, list) and cells and isinstance(cells[0], str):
        cells = [cell_text(cell).replace(",", ".") for cell in cells]  # a decimal comma
    where = f'The vector of "{shortened(name)}" in {source}'
    try:
        with np.errstate(over="ignore"):
            vector = np.array(cells, np.float32, ndmin=1)
    except (ValueError, TypeError) as error:
        raise InputError(f"{where} is no list of numbers: {str(error)[:100]}.") from None
    if vector.ndim > 1 or not len(vector) or not np.isfinite(vector).all():
        raise InputError(f"{where} is empty or nested, or has a missing or infinite number.")
    return vector
