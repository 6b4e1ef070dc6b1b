"""Files and folders that are written whole or not at all."""

import os
import shutil
import socket
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import psutil

from conceptbag.errors import WriteError
from conceptbag.io.edits import CHECKSUMS, edited_files, note_folder

PathLike = str | os.PathLike[str]

_PARTIAL = ".partial-"
_OWN_PREFIX = f"{_PARTIAL}{socket.gethostname()}@"
_FOLDER_MARKS = (".snakemake_timestamp", ".DS_Store", CHECKSUMS)


@contextmanager
def atomic_path(target: PathLike) -> Iterator[Path]:
    """Yield a scratch path for a file, which takes the target's place once the block succeeds."""
    target = Path(target)
    with _scratch_folder(target.parent, target) as scratch:
        yield scratch / target.name
        (scratch / target.name).replace(target)


@contextmanager
def atomic_folder(target: PathLike, is_own: Callable[[str], bool]) -> Iterator[Path]:
    """Yield a scratch folder, whose files take the place of the target's own on success.

    A reader that holds `folder_lock` sees all the old files or all the new ones. Their checksums
    go with them, so that an edit can be told later.
    """
    target = Path(target).resolve()
    with _scratch_folder(target if target.is_dir() else target.parent, target) as scratch:
        new = scratch / "new"
        new.mkdir()
        yield new
        note_folder(new)
        if not target.exists():
            with suppress(OSError):  # another writer came first
                new.rename(target)
                return
        with folder_lock(target, exclusive=True):
            names = {file.name for file in new.iterdir()}
            for name in names:
                (new / name).replace(target / name)
            for file in target.iterdir():
                if (is_own(file.name) or file.name == CHECKSUMS) and file.name not in names:
                    file.unlink()


def foreign_files(folder: PathLike, is_own: Callable[[str], bool]) -> list[str]:
    """The names in a folder that a person has put there, or has edited."""
    folder = Path(folder)
    if not folder.is_dir():
        return []
    with folder_lock(folder):
        names, edited = [entry.name for entry in folder.iterdir()], edited_files(folder, is_own)
    return edited + sorted(
        name
        for name in names
        if not (is_own(name) or name in _FOLDER_MARKS or name.startswith(_PARTIAL))
    )


@contextmanager
def folder_lock(folder: PathLike, exclusive: bool = False) -> Iterator[None]:
    """Windows and some network file systems cannot lock a folder, and go without.

    A library's lock file would not do: it would lie among a model's files, which may be read-only.
    """
    with ExitStack() as held:
        with suppress(ImportError, OSError):
            import fcntl

            descriptor = os.open(folder, os.O_RDONLY)
            held.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH)
        yield


@contextmanager
def standard_output() -> Iterator[BinaryIO]:
    try:
        yield sys.stdout.buffer
        sys.stdout.flush()
    except OSError as error:
        # Or Python would try once more at exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # a reader such as `head` has had enough
            raise WriteError(f"Cannot write standard output: {error.strerror}.") from error


def write_text(path: PathLike, text: str) -> None:
    with atomic_path(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


@contextmanager
def _scratch_folder(parent: Path, target: Path) -> Iterator[Path]:
    """A folder that no other writer has. A failed write is reported by the target's name."""
    try:
        parent.mkdir(parents=True, exist_ok=True)
        _remove_leftovers(parent)
        prefix = f"{_OWN_PREFIX}{os.getpid()}@"
        with tempfile.TemporaryDirectory(prefix=prefix, dir=parent) as scratch:
            yield Path(scratch)
    except OSError as error:
        if isinstance(error, WriteError) and _PARTIAL not in str(error):
            raise
        # A file inside a scratch folder has a name that would mean nothing to the user.
        cause = error.__cause__ if isinstance(error, WriteError) else error
        number = getattr(cause, "errno", None)
        reason = os.strerror(number) if number else cause
        raise WriteError(f"Cannot write {target}: {reason}.") from cause


def _remove_leftovers(parent: Path) -> None:
    """Those of writers on this machine that were killed."""
    for scratch in parent.glob(f"{_OWN_PREFIX}[0-9]*@*"):
        if not psutil.pid_exists(int(scratch.name.split("@")[1])):
            shutil.rmtree(scratch, ignore_errors=True)
