"""Why a result is out of date, in the user's terms: this key, this file, this library."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from conceptbag.io.layout import fill, recipe_of
from conceptbag.io.recipes import Recipe, digest_of, stored_recipe

_LONGEST_VALUE = 40  # characters, to be quoted
# Where the config has each of a recipe's settings. Any other is the study's key of that name.
_KEYS_IN_CONFIG = {
    "corpora": "corpora",
    "studies": "studies",
    "study": "studies.{study}",
    "step": "studies.{study}.representations[{name}]",
    "representation": "studies.{study}.representations[{name}]",
    "learner": "studies.{study}.learners[{name}]",
    **{
        key: "studies.{study}.representations[{vectors}]." + key
        for key in ("path", "model", "prebuild")
    },
    **{
        key: "corpora.{corpus}." + key
        for key in ("label_separator", "vocabulary", "mesh_tree", "group")
    },
}
_NO_KEYS = {"config", "estimators", "function"}


def causes_of_rerun(result: str, recipe: Recipe, names: Mapping[str, str]) -> list[str]:
    """Empty if the result was made by this recipe, from its inputs as they are now.

    `names` are the job's wildcards, with its corpus.
    """
    old = stored_recipe(recipe_of(result))
    if old is None and Path(result).exists():
        return ["it is from an earlier release or has lost its recipe"]
    if old is None:
        return ["it has not been made yet"]
    new = recipe.as_json()
    causes = [*_changed_keys(old["settings"], new["settings"], names), *_others(result, old, new)]
    return causes or ["the config has changed"] * (old["settings"] != new["settings"])


def _changed_keys(
    old: dict[str, Any], new: dict[str, Any], names: Mapping[str, str]
) -> Iterator[str]:
    for setting in sorted(old.keys() & new.keys() - _NO_KEYS):
        before, now = old[setting], new[setting]
        key = fill(_KEYS_IN_CONFIG.get(setting, "studies.{study}." + setting), **names)
        if setting == "step":
            before, now = _flat(before), _flat(now)
        yield from _differences(fill(key, name=_name(now)), before, now)


def _differences(key: str, before: Any, now: Any) -> Iterator[str]:
    if before == now:
        return
    if isinstance(before, dict) and isinstance(now, dict):
        for part in sorted(before.keys() | now.keys()):
            yield from _differences(f"{key}.{part}", before.get(part), now.get(part))
    elif (old := _by_name(before)) != (new := _by_name(now)):
        # A job sees only some of a study's representations and learners, so these are its own.
        yield from (f"it now uses {key}[{name}]" for name in new if name not in old)
        yield from (f"it no longer uses {key}[{name}]" for name in old if name not in new)
        for name in filter(old.__contains__, new):
            yield from _differences(f"{key}[{name}]", old[name], new[name])
    else:
        yield f"the key {key} {_change(before, now)}"


def _name(value: Any) -> str | None:
    return value.get("name") if isinstance(value, dict) else None


def _by_name(value: Any) -> dict[str, Any]:
    """A list of representations or learners. Empty for any other value."""
    items = value if isinstance(value, list) else []
    return {name: item for item in items if (name := _name(item))}


def _flat(step: dict[str, Any]) -> dict[str, Any]:
    """A step holds the steps that it needs, but a config has all their keys side by side."""
    inner = (_flat(value) for value in step.values() if isinstance(value, dict))
    own = {key: value for key, value in step.items() if not isinstance(value, dict)}
    return {key: value for each in (*inner, own) for key, value in each.items()}


def _others(result: str, old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
    if old["files"] != new["files"]:
        changed = set(map(tuple, old["files"])) ^ set(map(tuple, new["files"]))
        for name in sorted({name for name, _ in changed or new["files"]}):
            was_read, is_read = (name in dict(own["files"]) for own in (old, new))
            state = "has changed" if was_read else "is new"
            yield f"the file {name} {state if is_read else 'is no longer read'}"
    for library in sorted(old["libraries"].keys() | new["libraries"].keys()):
        before, now = old["libraries"].get(library), new["libraries"].get(library)
        if before != now:
            yield f"the library {library} {_change(before or 'not in use', now or 'not in use')}"
    if old["code"] != new["code"]:
        yield "the code of conceptbag has changed"
    for path, digest in old["inputs"].items():
        if digest_of(path) != digest:
            yield f"its input {path} has been made again"
    for name in old["contents"] if Path(result).is_dir() else ():
        if not Path(result, name).exists():
            yield f"its file {name} is missing"


def _change(before: Any, now: Any) -> str:
    values = [own if isinstance(own, str) else json.dumps(own) for own in (before, now)]
    is_short = max(map(len, values)) <= _LONGEST_VALUE
    return "was {} and is now {}".format(*values) if is_short else "has changed"
