"""Records of arrays as npz files, with no pickle.

A record is a dict of arrays, sparse matrices, JSON values, and lists and dicts of those. Each array
is stored under its path in the record; the rest is one JSON text, which refers to the arrays.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from typing import Any, Self, get_args, get_origin
from zipfile import ZipFile

import numpy as np

from conceptbag.io.storage import PathLike, atomic_path

Record = dict[str, Any]

_CONTENTS = "contents.json"
_SPARSE_PARTS = ("data", "indices", "indptr")


def split_record(value: Any, arrays: dict[str, Any], path: str = "") -> Any:
    """Move a record's arrays into `arrays`, and return the rest as JSON values."""
    if isinstance(value, np.ndarray):
        if value.dtype.hasobject:
            raise TypeError(f"{path} holds objects, which numpy would pickle")
        arrays[path] = value
        return {"$array": path}
    if hasattr(value, "tocsr"):
        matrix = value.tocsr()
        arrays.update({f"{path}.{part}": getattr(matrix, part) for part in _SPARSE_PARTS})
        return {"$sparse": path, "shape": [int(size) for size in matrix.shape]}
    prefix = f"{path}." if path else ""
    if isinstance(value, dict):
        return {key: split_record(item, arrays, prefix + key) for key, item in value.items()}
    if isinstance(value, list | tuple) and not (value and isinstance(value[0], str)):
        return [split_record(item, arrays, f"{prefix}{i}") for i, item in enumerate(value)]
    return value.item() if isinstance(value, np.generic) else value


def join_record(value: Any, arrays: Mapping[str, Any]) -> Any:
    """Undo `split_record`."""
    if isinstance(value, dict):
        if "$array" in value:
            return arrays[value["$array"]]
        if "$sparse" in value:
            from scipy.sparse import csr_array

            parts = tuple(arrays[f"{value['$sparse']}.{part}"] for part in _SPARSE_PARTS)
            matrix = csr_array(parts, shape=tuple(value["shape"]))
            matrix.check_format()  # scipy's products trust the indices
            if (np.diff(matrix.indptr) < 0).any():  # which that check skips with no entries
                raise ValueError("a sparse matrix's rows overlap")
            return matrix
        return {key: join_record(item, arrays) for key, item in value.items()}
    if isinstance(value, list) and not (value and isinstance(value[0], str)):
        return [join_record(item, arrays) for item in value]
    return value


def save_record(path: PathLike, record: Record) -> None:
    arrays: dict[str, Any] = {}
    contents = json.dumps(split_record(record, arrays)).encode()
    arrays[_CONTENTS] = np.frombuffer(contents, np.uint8)
    with atomic_path(path) as scratch:
        save_arrays(scratch, arrays)


def save_arrays(path: PathLike, arrays: Mapping[str, Any]) -> None:
    """As `np.savez`, which in numpy 2.0 prints a traceback when the disk is full."""
    with ZipFile(path, "w") as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
                np.save(file, array, allow_pickle=False)


def load_record(
    path: PathLike, only: Iterable[str] | None = None, optional: Iterable[str] = ()
) -> Record:
    with np.load(path, allow_pickle=False) as arrays:
        contents = json.loads(arrays[_CONTENTS].tobytes())
        keys = [*(only or contents), *(key for key in optional if key in contents)]
        return {key: join_record(contents[key], arrays) for key in keys}


class Artifact:
    """Lets a dataclass whose fields make a record be saved and loaded.

    A field may also be typed as another artifact, an optional one, or a list or dict of them.
    """

    def record(self: Any) -> Record:
        return {
            field.name: _converted(getattr(self, field.name), field.type, lambda _, a: a.record())
            for field in fields(self)
        }

    @classmethod
    def from_record(cls: Any, record: Record) -> Any:
        types = {field.name: field.type for field in fields(cls)}
        parts = {
            name: _converted(value, types[name], lambda kind, own: kind.from_record(own))
            for name, value in record.items()
        }
        return cls(**parts)

    def save(self, path: PathLike) -> None:
        save_record(path, self.record())

    @classmethod
    def load(cls, path: PathLike) -> Self:
        return cls.from_record(load_record(path))

    def __getstate__(self: Any) -> Record:
        """A copy gets the fields alone, without what is cached beside them."""
        return {field.name: getattr(self, field.name) for field in fields(self)}


def _converted(value: Any, kind: Any, convert: Callable[[Any, Any], Any]) -> Any:
    """A field's value, with `convert(type, part)` in place of each artifact that its type names."""
    inner = next(filter(_is_artifact, [kind, *get_args(kind)]), None)
    if inner is None or value is None:
        return value
    if get_origin(kind) is list:
        return [convert(inner, part) for part in value]
    if get_origin(kind) is dict:
        return {key: convert(inner, part) for key, part in value.items()}
    return convert(inner, value)


def _is_artifact(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Artifact)
