"""A result's recipe: the settings, files, libraries and code that made it, and its inputs' recipes.

Recipes are kept inside results/, so they go wherever the results are copied.
"""

import csv
import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any

from conceptbag.io.edits import checksum
from conceptbag.io.layout import recipe_of
from conceptbag.io.storage import write_text


@dataclass(frozen=True)
class Recipe:
    """What a job is given. Its results are current for as long as this stays the same."""

    settings: Mapping[str, Any]  # typed, by their keys in the config
    # The name of each of the user's own, and what hashes it. A new one is first read by its job.
    files: Sequence[tuple[str, Callable[[], str | None]]]
    libraries: Mapping[str, str | None]  # their versions
    code: str  # a hash of the script and of the modules that it uses

    def as_json(self) -> dict[str, Any]:
        hashes = [(name, content_hash()) for name, content_hash in self.files]
        return json.loads(json.dumps(vars(self) | {"files": hashes}, default=_plain))


def _plain(value: Any) -> Any:
    """A step or a learner comes with its name, by which a dry run speaks of it."""
    if is_dataclass(value) and not isinstance(value, type):
        keys = [field.name for field in fields(value)] + ["name"] * hasattr(value, "name")
        return {key: getattr(value, key) for key in keys}
    return value.model_dump(mode="json") if hasattr(value, "model_dump") else str(value)


def forget_recipes(outputs: Iterable[str]) -> None:
    """Before a job writes, so that no new file is ever found beside an old recipe."""
    for output in outputs:
        Path(recipe_of(output)).unlink(missing_ok=True)


def write_recipes(
    outputs: Iterable[str], recipe: dict[str, Any], rule: str, inputs: Iterable[str]
) -> None:
    """With the job's rule and inputs, from which a study's graph can be drawn."""
    digests = {path: digest for path in inputs if (digest := digest_of(path))}
    stored = recipe | {"rule": rule, "inputs": digests}
    for output in outputs:
        contents = sorted(file.name for file in Path(output).glob("[!.]*"))  # if it is a folder
        write_text(recipe_of(output), json.dumps(stored | {"contents": contents}, sort_keys=True))


def stored_recipe(file: str | Path) -> dict[str, Any] | None:
    """None if the file is missing, or is not as `write_recipes` writes it."""
    try:
        stored = json.loads(Path(file).read_bytes())
    except (OSError, ValueError):
        return None
    return stored if isinstance(stored, dict) and "contents" in stored else None


def digest_of(result: str) -> str | None:
    """That of its recipe. None for a file that the workflow has not made."""
    try:
        return hashlib.sha256(Path(recipe_of(result)).read_bytes()).hexdigest()[:16]
    except (OSError, ValueError):
        return None


def note_content(output: str) -> None:
    """For a result that a person may edit."""
    write_text(_content_note(output), checksum(Path(output)))


def was_edited(output: str) -> bool:
    """If a sheet's note is lost, as by `cp -r study/*`, its labels must tell."""
    note, sheet = _content_note(output), Path(output)
    if not sheet.is_file():
        return False
    if note.exists():
        return note.read_text() != checksum(sheet)
    if sheet.suffix != ".csv":
        return False
    with sheet.open(newline="", encoding="utf-8", errors="replace") as file:
        try:
            return any(row.get("labels") != "" for row in csv.DictReader(file))
        except csv.Error:
            return True


def _content_note(output: str) -> Path:
    return Path(recipe_of(output)).with_suffix(".sha256")
