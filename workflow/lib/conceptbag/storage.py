"""Files and folders that are written whole or not at all."""

import fcntl
import os
import shutil
import socket
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from conceptbag.errors import WriteError

PathLike = str | os.PathLike[str]

_PARTIAL = ".partial-"
_OWN_PREFIX = f"{_PARTIAL}{socket.gethostname()}@"
_FOLDER_MARKS = (".snakemake_timestamp", ".DS_Store")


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

    A reader that holds `folder_lock` sees all the old files or all the new ones.
    """
    target = Path(target).resolve()
    with _scratch_folder(target if target.is_dir() else target.parent, target) as scratch:
        new = scratch / "new"
        new.mkdir()
        yield new
        if not target.exists():
            with suppress(OSError):  # another writer came first
                new.rename(target)
                return
        with folder_lock(target, exclusive=True):
            names = {file.name for file in new.iterdir()}
            for name in names:
                (new / name).replace(target / name)
            for file in target.iterdir():
                if is_own(file.name) and file.name not in names:
                    file.unlink()


def foreign_files(folder: PathLike, is_own: Callable[[str], bool]) -> list[str]:
    """The names in a folder that a person has put there."""
    names = (entry.name for entry in Path(folder).iterdir()) if Path(folder).is_dir() else ()
    return sorted(
        name
        for name in names
        if not (is_own(name) or name in _FOLDER_MARKS or name.startswith(_PARTIAL))
    )


@contextmanager
def folder_lock(folder: PathLike, exclusive: bool = False) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network file systems cannot lock a folder
            fcntl.flock(descriptor, fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH)
        yield
    finally:
        os.close(descriptor)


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
    except WriteError:
        raise
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else error
        raise WriteError(f"Cannot write {target}: {reason}.") from error


def _remove_leftovers(parent: Path) -> None:
    """Those of writers on this machine that were killed."""
    for scratch in parent.glob(f"{_OWN_PREFIX}[0-9]*@*"):
        try:
            os.kill(int(scratch.name.split("@")[1]), 0)
        except ProcessLookupError:
            shutil.rmtree(scratch, ignore_errors=True)
        except PermissionError:  # another user's, and alive
            pass
