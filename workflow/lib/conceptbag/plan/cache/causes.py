"""Why a result is out of date, in the user's terms: this key, this file, this library."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from conceptbag.io.layout import recipe_of
from conceptbag.io.recipes import Recipe, digest_of, stored_recipe

_LONGEST_VALUE = 30  # characters, to be quoted


def causes_of_rerun(result: str, recipe: Recipe, wildcards: Mapping[str, str]) -> Iterator[str]:
    """None if the result was made by this recipe, from its inputs as they are now."""
    old, new = stored_recipe(recipe_of(result)), recipe.as_json()
    if old is None:
        yield "no record says what it was made from"
        return
    for key, before, now in _differences(old["settings"], new["settings"]):
        yield f"the key {_in_config(key, wildcards)} {_change(before, now)}"
    if old["files"] != new["files"]:
        changed = set(map(tuple, old["files"])) ^ set(map(tuple, new["files"]))
        for name in sorted({name for name, _ in changed or new["files"]}):
            yield f"the file {name} has changed"
    for (library,), before, now in _differences(old["libraries"], new["libraries"]):
        yield f"the library {library} {_change(before, now)}"
    if old["code"] != new["code"]:
        yield "the code of conceptbag has changed"
    for path, digest in old["inputs"].items():
        if digest_of(path) != digest:
            yield f"its input {path} has been made again"
    for name in old["contents"] if Path(result).is_dir() else ():
        if not Path(result, name).exists():
            yield f"its file {name} is missing"


def _differences(
    old: Any, new: Any, key: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in sorted(old.keys() | new.keys()):
            yield from _differences(old.get(name), new.get(name), (*key, name))
    elif old != new:
        yield key, old, new


def _in_config(key: tuple[str, ...], wildcards: Mapping[str, str]) -> str:
    """Such as studies.s.evaluation.folds. Any other key of a recipe is one of the study's."""
    first, *rest = key
    if first == "corpora":
        return ".".join(key)
    study = ["studies", wildcards["study"]] if "study" in wildcards else []
    return ".".join([*study, *(rest if first == "study" else key)])


def _change(before: Any, now: Any) -> str:
    values = [own if isinstance(own, str) else json.dumps(own) for own in (before, now)]
    is_short = max(map(len, values)) <= _LONGEST_VALUE
    return "was {} and is now {}".format(*values) if is_short else "has changed"
