"""A saved model: a folder with versioned JSON and arrays, and no pickle.

The arrays are not compressed, so that a model opens quickly. They are read into memory and not
mapped from disk, since copying another model over the file would then break a running server.
"""

import csv
import hashlib
import json
import zipfile
import zlib
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from conceptbag.artifacts import Record, join_record, save_arrays, split_record
from conceptbag.errors import ModelError
from conceptbag.io.layout import (
    MODEL_ARRAYS,
    MODEL_DESCRIPTION,
    MODEL_MEMBERS,
    MODEL_NOTES,
    is_model_file,
)
from conceptbag.io.spreadsheets import as_text
from conceptbag.io.storage import PathLike, atomic_folder, folder_lock, foreign_files
from conceptbag.limits import MAX_DENSE_CLASSES
from conceptbag.models.model import Model
from conceptbag.models.saving.migrations import MIGRATIONS

FORMAT = "conceptbag-model"
VERSION = 5

_UNFITTING = (ValueError, LookupError, TypeError, AttributeError, zipfile.BadZipFile, zlib.error)


def check_replaceable(folder: PathLike) -> None:
    """A model gets a folder of its own, so that a mistyped name overwrites nothing."""
    names = foreign_files(folder, is_model_file)
    if names and is_model_file(names[0]):
        raise ModelError(
            f"{Path(folder, names[0])} has been edited, and would be lost. Move it, or choose a "
            "new folder's name."
        )
    if names or Path(folder).is_file():
        such_as = f", such as {names[0]}" if names else ""
        raise ModelError(
            f"{folder} holds something other than a model{such_as}. Choose a new folder's name."
        )


def save_model(folder: PathLike, model: Model, estimator: Record | None = None) -> None:
    """`estimator` is what an AutoClassifier needs to come back as it was."""
    check_replaceable(folder)
    arrays: dict[str, Any] = {}
    contents = {"estimator": estimator, "model": split_record(model.record(), arrays)}
    with atomic_folder(folder, is_model_file) as scratch:
        save_arrays(scratch / MODEL_ARRAYS, arrays)
        with (scratch / MODEL_ARRAYS).open("rb") as file:
            head = {"format": FORMAT, "version": VERSION, "sha256": _checksum(contents, file)}
        (scratch / MODEL_DESCRIPTION).write_text(json.dumps(head | {"contents": contents}))
        if model.notes:
            (scratch / MODEL_NOTES).write_text("\n".join([*model.notes, ""]), encoding="utf-8")
        if len(model.classes) <= MAX_DENSE_CLASSES and (weights := model.member_weights()):
            with (scratch / MODEL_MEMBERS).open("w", encoding="utf-8", newline="") as table:
                rows = [("class", "member", "weight"), *weights]
                csv.writer(table).writerows(map(as_text, row) for row in rows)


def load_model(folder: PathLike) -> tuple[Model, Record | None]:
    """The model, and the `estimator` that was saved with it."""
    folder = Path(folder)
    if not (folder / MODEL_DESCRIPTION).is_file():
        raise ModelError(
            f"{folder} is not a saved model: it is no folder with a {MODEL_DESCRIPTION}."
        )
    with folder_lock(folder):
        description = _read_description(folder)
        if not (folder / MODEL_ARRAYS).is_file():
            raise _damaged(folder, f"{MODEL_ARRAYS} is missing")
        file = (folder / MODEL_ARRAYS).open("rb")
    with file:  # stays the same file, even if a save now replaces it
        if description["sha256"] != _checksum(description["contents"], file):
            raise _damaged(folder, "its files do not match their checksum")
        file.seek(0)
        try:
            return _assemble(description, file)
        except _UNFITTING as error:
            raise _damaged(folder, "its parts do not fit each other") from error


def _read_description(folder: Path) -> Record:
    try:
        description = json.loads((folder / MODEL_DESCRIPTION).read_bytes())
        version = description["version"]
        is_newer = description["format"] == FORMAT and version > VERSION
        is_known = description["format"] == FORMAT and version in (*MIGRATIONS, VERSION)
        if not is_newer and not (is_known and {"sha256", "contents"} <= set(description)):
            raise KeyError(FORMAT)
    except (ValueError, KeyError, TypeError):
        raise _damaged(folder, f"{MODEL_DESCRIPTION} is not as conceptbag writes it") from None
    if is_newer:
        raise ModelError(
            f"The model in {folder} has format version {version}, which is newer than this "
            f"release's {VERSION}. Upgrade conceptbag."
        )
    return description


def _assemble(description: Record, file: BinaryIO) -> tuple[Model, Record | None]:
    with np.load(file, allow_pickle=False) as stored:
        arrays = dict(stored)
    for array in arrays.values():
        # Whole numbers are indices, and a negative one would count from the end without a fault.
        if array.size and not array.min() >= (0 if array.dtype.kind == "i" else -1e38):
            raise ValueError("an array holds a negative index, or is not a number")
    contents = join_record(description["contents"], arrays)
    for version in range(description["version"], VERSION):
        contents = MIGRATIONS[version](contents)
    model = Model.from_record(contents["model"])
    shapes = {model.scorer.score_empty_row().shape[1:], model.rule.thresholds.shape}
    shapes.add((len(model.names or model.classes),))
    if model.glossary:
        shapes.add((model.glossary.size,))
    if model.origin:
        shapes.add(model.origin.class_sizes.shape)
    if shapes != {(len(model.classes),)}:
        raise ValueError("the scores do not fit the classes")
    if model.held_out and not model.held_out.fits(len(model.classes)):
        raise ValueError("the held-out scores do not fit their labels")
    if model.familiarity and not model.familiarity.fits(len(model.classes), model.held_out):
        raise ValueError("the profiles do not fit the model")
    return model, contents["estimator"]


def _damaged(folder: Path, how: str) -> ModelError:
    return ModelError(f"The model in {folder} is damaged: {how}. Copy or train it again.")


def _checksum(contents: Record, arrays: Any) -> str:
    digest = hashlib.file_digest(arrays, "sha256")
    digest.update(json.dumps(contents).encode())
    return digest.hexdigest()
