"""A result's recipe: the settings and source that made it, and the recipes of its inputs.

Recipes are kept inside results/, so they go wherever the results are copied.
"""

import csv
import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from conceptbag.io.edits import checksum
from conceptbag.io.layout import recipe_of
from conceptbag.io.storage import write_text


def forget_recipes(outputs: Iterable[str]) -> None:
    """Before a job writes, so that no new file is ever found beside an old recipe."""
    for output in outputs:
        Path(recipe_of(output)).unlink(missing_ok=True)


def write_recipes(outputs: Iterable[str], settings: str, inputs: Iterable[str]) -> None:
    digests = {path: digest for path in inputs if (digest := _digest(path))}
    recipe = json.dumps({"settings": json.loads(settings), "inputs": digests}, sort_keys=True)
    for output in outputs:
        write_text(recipe_of(output), recipe)


def follows_recipe(output: str, settings: str) -> bool:
    """Whether a result was made with these settings, from its inputs as they are now."""
    try:
        recipe = json.loads(Path(recipe_of(output)).read_bytes())
        return recipe["settings"] == json.loads(settings) and all(
            _digest(path) == digest for path, digest in recipe["inputs"].items()
        )
    except (OSError, ValueError, KeyError):
        return False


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


def _digest(path: str) -> str | None:
    """None for a file that the workflow has not made."""
    try:
        return hashlib.sha256(Path(recipe_of(path)).read_bytes()).hexdigest()[:16]
    except (OSError, ValueError):
        return None
