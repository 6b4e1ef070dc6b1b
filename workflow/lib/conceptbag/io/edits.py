"""Tell our own untouched output from a person's work, by a checksum noted as it is written.

A folder of ours keeps its files' checksums inside it. A file among the user's own has its checksum
in the user's state folder, which serves for copies too, and in an extended attribute, which serves
where the home folder does not last, as in a container.
"""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path

CHECKSUMS = ".checksums.json"

_EDITABLE = (".csv", ".txt", ".html")
_ATTRIBUTE = "user.conceptbag.sha256"
_MOST_NOTED = 10_000


def checksum(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def note_file(file: Path) -> None:
    """Note a file as our own. If that fails, it will count as a person's, which loses nothing."""
    digest = checksum(file)
    with suppress(OSError, AttributeError):  # only Linux has the call
        os.setxattr(file, _ATTRIBUTE, digest.encode())
    with suppress(OSError, RuntimeError):  # there may be no home folder
        notes = _notes_folder()
        notes.mkdir(parents=True, exist_ok=True)
        (notes / digest).touch()
        if len(noted := list(notes.iterdir())) > 2 * _MOST_NOTED:
            for note in sorted(noted, key=os.path.getmtime)[:-_MOST_NOTED]:
                note.unlink()


def holds_work(file: Path) -> bool:
    """Whether the file may hold a person's work: it has content that we have not noted."""
    if not (file.is_file() and file.stat().st_size):
        return False
    digest = checksum(file)
    with suppress(OSError, AttributeError):
        if os.getxattr(file, _ATTRIBUTE) == digest.encode():
            return False
    with suppress(OSError, RuntimeError):
        return not (_notes_folder() / digest).exists()
    return True


def free_name(file: Path, word: str) -> Path:
    """A name beside the file that is not taken, such as sheet.new.csv or sheet.new-2.csv."""
    words = (f"{word}-{number}" if number > 1 else word for number in count(1))
    names = (file.with_stem(f"{file.stem}.{each}") for each in words)
    return next(name for name in names if not os.path.lexists(name))


def note_folder(folder: Path) -> None:
    files = sorted(file for file in folder.iterdir() if file.suffix in _EDITABLE)
    if files:
        (folder / CHECKSUMS).write_text(json.dumps({file.name: checksum(file) for file in files}))


def noted_in(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / CHECKSUMS).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def edited_files(folder: Path, is_own: Callable[[str], bool]) -> list[str]:
    """The names of our own files in a folder that differ from what `note_folder` noted."""
    own, noted = [file for file in folder.iterdir() if is_own(file.name)], noted_in(folder)
    editable = [file for file in own if file.suffix in _EDITABLE]
    if not noted and editable != own:  # a model with no checksums, as after `cp model/*`
        return []
    return sorted(
        file.name
        for file in editable
        if not (file.is_file() and noted.get(file.name) == checksum(file))
    )


def _notes_folder() -> Path:
    state = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state"
    return Path(state, "conceptbag", "written")
