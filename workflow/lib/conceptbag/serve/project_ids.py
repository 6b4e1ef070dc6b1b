"""Each model's id in the API: its folder's name, or one that the user gives."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from conceptbag.errors import ConfigError

# Annif's clients put an id into a URL as it is, where these would end it or be read as others.
_NOT_IN_URLS = re.compile(r"[/\\?#%\x00-\x1f\x7f\ud800-\udfff]|^\.+$")


def folders_by_id(arguments: Sequence[str]) -> dict[str, Path]:
    """An argument is FOLDER or ID=FOLDER. Folders of one name take their parents' names too."""
    given = [_id_and_folder(argument) for argument in arguments]
    ids = [name or _last_names(folder, 1) for name, folder in given]
    depths = [1] * len(given)
    for _ in range(max(len(_parts(folder)) for _, folder in given)):
        uses = Counter(ids)
        for place, (name, folder) in enumerate(given):
            if not name and uses[ids[place]] > 1:
                depths[place] += 1
                ids[place] = _last_names(folder, depths[place])
    folders: dict[str, Path] = {}
    for own, (_, folder) in zip(ids, given, strict=True):
        if own in folders:
            raise ConfigError(
                f"{folders[own]} and {folder} would have the same id. Name each model once, "
                "or give it an id of its own as ID=FOLDER."
            )
        folders[own] = folder
    return folders


def _id_and_folder(argument: str) -> tuple[str | None, Path]:
    name, _, folder = argument.partition("=")
    if not (name and folder) or "/" in name or Path(argument).exists():
        return None, Path(argument)
    if _NOT_IN_URLS.search(name):
        raise ConfigError(
            f"{name!r} cannot be a model's id, since a URL cannot hold it. Use letters, digits "
            "and hyphens."
        )
    return name, Path(folder)


def _last_names(folder: Path, count: int) -> str:
    return _NOT_IN_URLS.sub("-", "-".join(_parts(folder)[-count:]))


def _parts(folder: Path) -> tuple[str, ...]:
    """Links are not followed: a link keeps its name when it is pointed at a newer model."""
    return Path(os.path.normpath(folder.absolute())).parts[1:]
