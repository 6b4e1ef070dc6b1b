"""Hashes of the user's own files, so that their content decides what reruns, and not their time."""

import hashlib
from contextlib import suppress
from pathlib import Path

from conceptbag.corpora.raw.files import folder_files, reporting_damage
from conceptbag.io.storage import write_text

_KNOWN_HASHES = Path(".snakemake", "content-hashes")


def content_hash(path: Path | None) -> str | None:
    """Of a file, or of the names and contents in a folder. None if there is nothing there."""
    if path is None or not path.exists():
        return None
    with reporting_damage(path):
        files = list(folder_files(path)) if path.is_dir() else [path]
        # Reading is spared while no file has changed. No program can set a file's ctime back.
        state = _hash(
            [(f, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for f in files for s in [f.stat()]]
        )
        # In subfolders, since each write looks through its folder for what killed writers left.
        name = _hash(path.resolve())
        known = _KNOWN_HASHES / name[:2] / name
        with suppress(OSError):
            known_state, _, digest = known.read_text().partition(" ")
            if known_state == state:
                return digest
        digest = _hash([(file.relative_to(path).as_posix(), _file_hash(file)) for file in files])
    with suppress(OSError):
        write_text(known, f"{state} {digest}")
    return digest


def _file_hash(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _hash(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]
