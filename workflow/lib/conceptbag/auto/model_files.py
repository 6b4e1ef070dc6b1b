"""A saved model: a folder with versioned JSON and arrays, and no pickle. See docs/models.md."""

import csv
import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np

from conceptbag.artifacts import Record, join_record, split_record
from conceptbag.auto.candidate import Candidate
from conceptbag.auto.ensemble import Ensemble
from conceptbag.errors import ModelError
from conceptbag.spreadsheets import as_text
from conceptbag.storage import PathLike, atomic_folder

Model = Ensemble | Candidate

FORMAT = "conceptbag-model"
VERSION = 1

_KINDS: dict[str, type[Model]] = {"auto": Ensemble, "candidate": Candidate}
_DESCRIPTION, _ARRAYS, _MEMBERS = "model.json", "arrays.npz", "members.csv"


def check_replaceable(folder: PathLike) -> None:
    """Saving replaces the whole folder, so it must hold nothing but a model."""
    folder = Path(folder)
    own = {_DESCRIPTION, _ARRAYS, _MEMBERS, ".snakemake_timestamp", ".DS_Store"}
    if folder.is_file() or (folder.is_dir() and {entry.name for entry in folder.iterdir()} - own):
        raise ModelError(
            f"{folder} holds something other than a model. Choose a new folder's name."
        )


def save_model(folder: PathLike, model: Model, estimator: Record | None = None) -> None:
    """`estimator` is what an AutoClassifier needs to come back as it was."""
    check_replaceable(folder)
    arrays: dict[str, Any] = {}
    kind = next(name for name, kind in _KINDS.items() if isinstance(model, kind))
    contents = {"kind": kind, "estimator": estimator, "model": split_record(model.record(), arrays)}
    with atomic_folder(folder) as scratch:
        np.savez_compressed(scratch / _ARRAYS, allow_pickle=False, **arrays)
        head = {"format": FORMAT, "version": VERSION, "sha256": _checksum(contents, scratch)}
        (scratch / _DESCRIPTION).write_text(json.dumps(head | {"contents": contents}))
        if isinstance(model, Ensemble):
            with (scratch / _MEMBERS).open("w", encoding="utf-8", newline="") as file:
                rows = [("class", "member", "weight"), *model.member_weights()]
                csv.writer(file).writerows(map(as_text, row) for row in rows)


def load_model(folder: PathLike) -> tuple[Model, Record | None]:
    folder = Path(folder)
    if not (folder / _DESCRIPTION).is_file():
        raise ModelError(f"{folder} is not a saved model: it is no folder with a {_DESCRIPTION}.")

    def damaged(how: str) -> str:
        return f"The model in {folder} is damaged: {how}. Copy or train it again."

    try:
        description = json.loads((folder / _DESCRIPTION).read_bytes())
        if description["format"] != FORMAT:
            raise KeyError(FORMAT)
        is_newer = description["version"] > VERSION
        is_whole = is_newer or description["sha256"] == _checksum(description["contents"], folder)
    except (ValueError, KeyError, TypeError):
        raise ModelError(damaged(f"{_DESCRIPTION} is not as conceptbag writes it")) from None
    except FileNotFoundError:
        raise ModelError(damaged(f"{_ARRAYS} is missing")) from None
    if is_newer:
        raise ModelError(
            f"The model in {folder} has format version {description['version']}, which is "
            f"newer than this release's {VERSION}. Upgrade conceptbag."
        )
    if not is_whole:
        raise ModelError(damaged("its files do not match their checksum"))
    contents = description["contents"]
    with np.load(folder / _ARRAYS, allow_pickle=False) as arrays:
        record = join_record(contents["model"], arrays)
    return _KINDS[contents["kind"]].from_record(record), contents["estimator"]


def _checksum(contents: Record, folder: Path) -> str:
    with (folder / _ARRAYS).open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    digest.update(json.dumps(contents).encode())
    return digest.hexdigest()
